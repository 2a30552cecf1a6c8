// What a subscriber gets, against the truth of rover.yaml.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { ddsName, encode, typeHash } from "./messages.mjs";
import { Peer, Rover, endAll, startBridge, until } from "./rig.mjs";

const types = {
  "/odom": "nav_msgs/Odometry",
  "/tf": "tf2_msgs/TFMessage",
  "/tf_static": "tf2_msgs/TFMessage",
  "/scan": "sensor_msgs/LaserScan",
  "/rear_2/scan": "sensor_msgs/LaserScan",
  "/imu": "sensor_msgs/Imu",
  "/joint_states": "sensor_msgs/JointState",
  "/battery_state": "sensor_msgs/BatteryState",
  "/fix": "sensor_msgs/NavSatFix",
  "/front/image_raw/compressed": "sensor_msgs/CompressedImage",
  "/front/camera_info": "sensor_msgs/CameraInfo",
};
const qos = { "/tf_static": "latched", "/scan": "best", "/imu": "best" };

const near = (got, want, within) => assert.ok(Math.abs(got - want) <= within, `${got} is not ${want} ± ${within}`);
const seconds = ({ stamp }) => stamp.sec + (stamp.nanosec ?? stamp.nsec) / 1e9;
const yawOf = (q) => 2 * Math.atan2(q.z, q.w);

function rotate({ x, y, z, w }, v) {
  const cross = ([a, b, c]) => [y * c - z * b, z * a - x * c, x * b - y * a];
  const once = cross(v), twice = cross(once);
  return v.map((value, i) => value + 2 * w * once[i] + 2 * twice[i]);
}

let rover, bridge, peer;
const topic = {};

before(async () => {
  bridge = startBridge();
  await bridge.says(/waiting for the robot/);
  rover = await Rover.start();
  await bridge.says(/attached/);
  peer = new Peer(); // only now, so that /tf_static reaches it by being latched
  for (const [name, type] of Object.entries(types)) topic[name] = peer.subscribe(name, type, qos[name]);
  await Promise.all(Object.values(topic).map((t) => t.next()));
});
after(endAll);

test("the topics are exactly these, with ROS's type names and hashes", () => {
  const want = Object.entries(types).map(([name, type]) => [`rt${name}`, [ddsName(type), `typehash=${typeHash(type)};`]]);
  assert.deepEqual(peer.writers, new Map(want));
});

test("each message is the bytes that Foxglove's encoder makes of it, and no more", () => {
  for (const [name, type] of Object.entries(types)) {
    const [message] = topic[name].all(), again = encode(type, message);
    assert.deepEqual(message.bytes, Buffer.concat([again, Buffer.alloc(-again.length & 3)]), name);
  }
});

test("/tf_static joins every sensor to the base", async () => {
  const { transforms } = await topic["/tf_static"].next();
  assert.deepEqual(transforms.map((t) => `${t.header.frame_id} ${t.child_frame_id}`).sort(), [
    "base_footprint base_link", "base_link front_link", "base_link gps_link", "base_link lidar_link", "base_link rear_2_link", "front_link front_optical_frame",
  ]);
  const of = Object.fromEntries(transforms.map((t) => [t.child_frame_id, t.transform]));
  assert.deepEqual(of.rear_2_link.translation, { x: -0.1, y: 0.02, z: 0 });
  near(yawOf(of.rear_2_link.rotation), Math.PI, 1e-6);
  assert.deepEqual(of.front_link.translation, { x: 0.1, y: 0, z: 0.2 });

  // The camera looks 0.3 down and 0.2 to the left. Its optical z is that way, and its x to the right.
  const inBody = (v) => rotate(of.front_link.rotation, rotate(of.front_optical_frame.rotation, v));
  const sight = [Math.cos(0.3) * Math.cos(0.2), Math.cos(0.3) * Math.sin(0.2), -Math.sin(0.3)], right = [Math.sin(0.2), -Math.cos(0.2), 0];
  inBody([0, 0, 1]).forEach((value, i) => near(value, sight[i], 1e-9));
  inBody([1, 0, 0]).forEach((value, i) => near(value, right[i], 1e-9));
});

test("each scan shows the four walls where they are, anticlockwise", async () => {
  for (const [name, frame, walls] of [["/scan", "lidar_link", [1.95, 3, 2.55, 1.5]], ["/rear_2/scan", "rear_2_link", [2.4, 1.52, 2.1, 2.98]]]) {
    const quarters = (scan) => walls.map((_, i) => scan.ranges[Math.round(((i * Math.PI) / 2 - scan.angle_min) / scan.angle_increment)]);
    const scan = await topic[name].next((s) => quarters(s).every(Number.isFinite));
    assert.equal(scan.header.frame_id, frame);
    quarters(scan).forEach((range, i) => near(range, walls[i], 0.06));
    assert.ok(scan.range_min < 0.1 && scan.range_max > 3);
    near(scan.scan_time, 0.1, 0.03);
    // This is how slam_toolbox counts the rays.
    for (const s of topic[name].all()) assert.equal(Math.round((s.angle_max - s.angle_min) / s.angle_increment) + 1, scan.ranges.length);
  }
});

test("the IMU at rest feels gravity, and is level", async () => {
  const imu = await topic["/imu"].next((m) => m.orientation_covariance[0] === 0);
  assert.equal(imu.header.frame_id, "base_link");
  near(imu.linear_acceleration.z, 9.81, 0.6);
  near(imu.linear_acceleration.x, 0, 0.6);
  near(Math.abs(imu.orientation.w), 1, 0.01);
});

test("the battery has what is measured, and NaN for the rest", async () => {
  const battery = await topic["/battery_state"].next((m) => Number.isFinite(m.current + m.voltage));
  near(battery.voltage, 11.7, 0.15);
  near(battery.current, -0.4, 0.02);
  near(battery.percentage, (await rover.self()).components["power/battery"].fraction, 0.05);
  assert.deepEqual([battery.temperature, battery.charge, battery.capacity, battery.power_supply_technology, battery.present], [NaN, NaN, NaN, 3, true]);
});

test("the fix is where the rover started, above the ellipsoid", async () => {
  const fix = await topic["/fix"].next((m) => m.status.status >= 0);
  assert.equal(fix.header.frame_id, "gps_link");
  near(fix.latitude, 48.2, 1e-4);
  near(fix.longitude, 16.4, 1e-4);
  const { geoid_separation } = (await rover.call("entities/gps")).components["gnss/fix"];
  near(fix.altitude, 170 + geoid_separation, 10);
});

test("a picture is a whole JPEG, and its info has its stamp and a lens of its size", async () => {
  const image = await topic["/front/image_raw/compressed"].next(), jpeg = Buffer.from(image.data);
  assert.deepEqual([image.format, image.header.frame_id], ["jpeg", "front_optical_frame"]);
  assert.deepEqual([jpeg.readUInt16BE(0), jpeg.readUInt16BE(jpeg.length - 2)], [0xffd8, 0xffd9]);
  const info = await until("its info has come", () => topic["/front/camera_info"].all().find((m) => seconds(m.header) === seconds(image.header)));
  const frameMarker = jpeg.indexOf(Buffer.from([0xff, 0xc0]));
  assert.deepEqual([jpeg.readUInt16BE(frameMarker + 7), jpeg.readUInt16BE(frameMarker + 5), info.width, info.height], [320, 240, 320, 240]);
  assert.deepEqual([...info.k], [250, 0, 159.5, 0, 255, 120.5, 0, 0, 1]);
  assert.deepEqual([info.distortion_model, ...info.d], ["plumb_bob", 0.1, -0.2, 0, 0, 0.05]);
});

test("odometry, the IMU and the joints follow a curve that is driven", async () => {
  const driven = async (name, wanted) => {
    let found;
    const waiting = topic[name].next(wanted).then((message) => (found = message));
    await until(`${name} shows the curve`, async () => (await rover.set("drive/teleop", { linear: 0.2, angular: 0.5 })) && found);
    return waiting;
  };
  const within = (got, want, by) => Math.abs(got - want) < by;
  await driven("/odom", ({ pose, twist: { twist } }) =>
    yawOf(pose.pose.orientation) > 0.5 && within(twist.linear.x, 0.2, 0.02) && within(twist.linear.y, 0, 0.02) && within(twist.angular.z, 0.5, 0.05));
  await driven("/imu", (imu) => within(imu.angular_velocity.z, 0.5, 0.05));
  // Each wheel's speed is (0.2 ∓ 0.5 × 0.09) / 0.035.
  await driven("/joint_states", (m) => `${m.name}` === "left,right" && within(m.velocity[0], 4.43, 0.3) && within(m.velocity[1], 7, 0.3) && m.effort.length === 0);

  await rover.stands();
  const odom = await topic["/odom"].next((m) => Math.abs(m.twist.twist.linear.x) < 1e-3), { position, orientation } = odom.pose.pose;
  const pose = (await rover.self()).components["body/pose"];
  assert.deepEqual([odom.header.frame_id, odom.child_frame_id], ["odom", "base_link"]);
  assert.ok(pose.x > 0.1 && pose.y > 0.01);
  near(position.x, pose.x, 0.01);
  near(position.y, pose.y, 0.01);
  near(yawOf(orientation), pose.heading, 0.05);

  const { transforms } = await until("its transform has come", () => topic["/tf"].all().find((m) => seconds(m.transforms[0].header) === seconds(odom.header)));
  assert.deepEqual(transforms, [{ header: odom.header, child_frame_id: "base_footprint", transform: { translation: position, rotation: orientation } }]);
});

test("stamps are dates by this machine's clock, and none is in the future", () => {
  for (const name of Object.keys(types).filter((n) => !n.startsWith("/tf"))) {
    const ages = topic[name].all().map((m) => m.received - seconds(m.header));
    assert.ok(Math.min(...ages) > -0.02 && Math.min(...ages) < 1, `${name}: the youngest was ${Math.min(...ages)} s old`);
  }
});

test("a robot that has ended is silent, and is found again at another port with its new config", async () => {
  await rover.end("SIGTERM");
  await bridge.says(/the connection ended/);
  const ended = Date.now() / 1000;
  rover = await Rover.start("sensors.lidar.mount.x=0.07", ...["width=1280", "height=960", "preview_width=1280"].map((s) => `cameras.front.${s}`));
  await topic["/tf_static"].next((m) => m.transforms.some((t) => t.transform.translation.x === 0.07));
  const odom = await topic["/odom"].next((m) => seconds(m.header) > ended);
  near(odom.pose.pose.position.x, 0, 0.01);
  const old = topic["/odom"].all().filter((m) => m.pose.pose.position.x > 0.1);
  assert.ok(old.length > 0 && old.every((m) => seconds(m.header) < ended));
});

test("a subscriber that has frozen keeps no picture from another", async () => {
  const name = "/front/image_raw/compressed", frozen = new Peer();
  await frozen.subscribe(name, types[name]).next();
  frozen.process.kill("SIGSTOP");
  for (let i = 0; i < 8; i++) {
    const { data } = await topic[name].next((m) => m.data.length > 16_000); // which takes many fragments
    assert.deepEqual([data.at(-2), data.at(-1)], [0xff, 0xd9]);
  }
  assert.doesNotMatch(bridge.log, /lost a message/);
  assert.equal(await bridge.end("SIGTERM"), 0);
});
