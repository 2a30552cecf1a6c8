// A bare OpenCV read loop. It prints the CPU seconds of its whole process for so many frames.
//
//   read SOURCE DECODER WARM_UP FRAMES
//
// With the decoder "capture" it is VideoCapture::read, which decodes a file or a stream with FFmpeg. With
// "imdecode" it takes each JPEG as it is and calls imdecode, which is what read does for a USB camera.

#include <cstdio>
#include <ctime>
#include <string>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

int main(int, char **arguments) {
	cv::VideoCapture capture(arguments[1]);
	const bool raw = std::string(arguments[2]) == "imdecode";
	const int warmUp = std::stoi(arguments[3]), frames = std::stoi(arguments[4]);
	if (raw) capture.set(cv::CAP_PROP_FORMAT, -1);

	cv::Mat jpeg, frame;
	std::clock_t began = 0;
	for (int i = 0; i < warmUp + frames; i++) {
		if (i == warmUp) began = std::clock();
		if (!capture.read(raw ? jpeg : frame)) {
			std::fprintf(stderr, "frame %d cannot be read\n", i);
			return 1;
		}
		if (raw) cv::imdecode(jpeg, cv::IMREAD_COLOR, &frame);
		if (frame.cols != 1280 || frame.rows != 720 || frame.channels() != 3) {
			std::fprintf(stderr, "frame %d is not a colour picture of 1280x720\n", i);
			return 1;
		}
	}
	std::printf("%f\n", double(std::clock() - began) / CLOCKS_PER_SEC);
}
