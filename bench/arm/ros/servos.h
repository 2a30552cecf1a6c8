// The six Feetech servos of an SO-101, on one serial port.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sensor_msgs/JointState.h>
#include <termios.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

class Servos {
 public:
  explicit Servos(const std::string& port) : fd_(open(port.c_str(), O_RDWR | O_NOCTTY)) {
    termios settings;
    if (fd_ < 0 || tcgetattr(fd_, &settings) != 0) throw std::runtime_error("cannot open " + port);
    cfmakeraw(&settings);
    cfsetspeed(&settings, B1000000);
    tcsetattr(fd_, TCSANOW, &settings);
  }
  Servos(const Servos&) = delete;
  ~Servos() { close(fd_); }

  void setTorque(bool on) {
    Bytes params{kTorque, 1};
    for (uint8_t id = 1; id <= kCount; id++) params.insert(params.end(), {id, on});
    send(kSyncWrite, params);
  }

  void writeGoals(const std::vector<double>& radians) {
    Bytes params{kGoal, 2};
    for (uint8_t id = 1; id <= kCount; id++) {
      const long count = std::lround(radians.at(id - 1) * kPerRadian) + kMiddle;
      params.insert(params.end(), {id, uint8_t(count), uint8_t(count >> 8)});
    }
    send(kSyncWrite, params);
  }

  // Returns false if a reply is missing or corrupt.
  bool readState(sensor_msgs::JointState& state) {
    tcflush(fd_, TCIFLUSH);
    send(kSyncRead, {kPosition, kStateSize, 1, 2, 3, 4, 5, 6});
    uint8_t replies[kCount][kStateSize + 6];
    if (!receive(&replies[0][0], sizeof replies)) return false;
    state.header.stamp = ros::Time::now();
    state.name = {"shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper"};
    for (const auto& reply : replies) {
      if (uint8_t(std::accumulate(reply + 2, std::end(reply), 0)) != 0xFF) return false;
      const int speed = reply[7] | (reply[8] & 0x7F) << 8;
      state.position.push_back(((reply[5] | reply[6] << 8) - kMiddle) / kPerRadian);
      state.velocity.push_back((reply[8] & 0x80 ? -speed : speed) / kPerRadian);
    }
    return true;
  }

 private:
  using Bytes = std::vector<uint8_t>;
  static constexpr uint8_t kCount = 6, kSyncRead = 0x82, kSyncWrite = 0x83;
  static constexpr uint8_t kTorque = 40, kGoal = 42, kPosition = 56, kStateSize = 4;
  static constexpr int kMiddle = 2048, kTimeoutMs = 50;
  static constexpr double kPerRadian = 4096 / (2 * M_PI);

  void send(uint8_t instruction, const Bytes& params) {
    Bytes frame{0xFF, 0xFF, 0xFE, uint8_t(params.size() + 2), instruction};
    for (uint8_t param : params) frame.push_back(param);
    frame.push_back(~std::accumulate(frame.begin() + 2, frame.end(), 0));
    if (write(fd_, frame.data(), frame.size()) < 0) throw std::runtime_error("the port has failed");
  }

  bool receive(uint8_t* into, size_t size) {
    for (size_t filled = 0; filled < size;) {
      pollfd port{fd_, POLLIN, 0};
      if (poll(&port, 1, kTimeoutMs) <= 0) return false;
      const ssize_t n = read(fd_, into + filled, size - filled);
      if (n <= 0) return false;
      filled += n;
    }
    return true;
  }

  int fd_;
};
