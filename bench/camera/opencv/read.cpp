// A bare OpenCV read loop. It prints the CPU seconds of its whole process for so many frames.
//
//   read SOURCE WARM_UP FRAMES

#include <cstdio>
#include <ctime>
#include <string>

#include <opencv2/videoio.hpp>

int main(int, char **arguments) {
	cv::VideoCapture capture(arguments[1]);
	const int warmUp = std::stoi(arguments[2]), frames = std::stoi(arguments[3]);

	cv::Mat frame;
	std::clock_t began = 0;
	for (int i = 0; i < warmUp + frames; i++) {
		if (i == warmUp) began = std::clock();
		if (!capture.read(frame)) {
			std::fprintf(stderr, "frame %d cannot be read\n", i);
			return 1;
		}
		if (frame.cols != 1280 || frame.rows != 720 || frame.channels() != 3) {
			std::fprintf(stderr, "frame %d is not a colour picture of 1280x720\n", i);
			return 1;
		}
	}
	std::printf("%f\n", double(std::clock() - began) / CLOCKS_PER_SEC);
}
