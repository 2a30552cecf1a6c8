//go:build opencv

#include "opencv.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

typedef std::vector<cv::Point2f> Corners;

// The search is slow and unsure in a large picture, so it is made in a copy of at most this size.
static const double search_side = 1280;

// spacing is the least distance between neighbouring corners.
static double spacing(const Corners &corners, size_t columns) {
	double least = INFINITY;
	for (size_t i = 0; i < corners.size(); i++) {
		if (i % columns > 0) least = std::min(least, cv::norm(corners[i] - corners[i - 1]));
		if (i >= columns) least = std::min(least, cv::norm(corners[i] - corners[i - columns]));
	}
	return least;
}

int checkerboard_find(const unsigned char *bgr, int width, int height, int columns, int rows, float *corners) try {
	cv::Mat grey, small;
	cv::cvtColor(cv::Mat(height, width, CV_8UC3, const_cast<unsigned char *>(bgr)), grey, cv::COLOR_BGR2GRAY);
	double scale = std::min(1.0, search_side / std::max(width, height));
	cv::resize(grey, small, cv::Size(), scale, scale, cv::INTER_AREA);
	Corners found;
	int flags = cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_NORMALIZE_IMAGE | cv::CALIB_CB_FAST_CHECK;
	if (!cv::findChessboardCorners(small, cv::Size(columns, rows), found, flags)) return 0;
	const cv::Point2f half(0.5, 0.5);
	for (cv::Point2f &corner : found) corner = (corner + half) / scale - half;

	// The window reaches 11 pixels, as in OpenCV's own tool, but never half way to the next corner.
	int reach = std::max(2, cvRound(std::min(11 / scale, spacing(found, columns) / 2)));
	cv::TermCriteria enough(cv::TermCriteria::EPS | cv::TermCriteria::COUNT, 30, 0.001);
	cv::cornerSubPix(grey, found, cv::Size(reach, reach), cv::Size(-1, -1), enough);
	std::copy(found.begin(), found.end(), reinterpret_cast<cv::Point2f *>(corners));
	return 1;
} catch (const std::exception &) {
	return 0;
}

int checkerboard_solve(const float *corners, int views, int width, int height, int columns, int rows, int with_k3,
                       checkerboard_lens *lens, double *errors, double *normals) try {
	const int count = columns * rows;
	std::vector<cv::Point3f> board;
	for (int i = 0; i < count; i++) board.emplace_back(i % columns, i / columns, 0);
	std::vector<Corners> seen;
	const cv::Point2f *points = reinterpret_cast<const cv::Point2f *>(corners);
	for (int i = 0; i < views; i++) seen.emplace_back(points + i * count, points + (i + 1) * count);

	cv::Mat matrix, distortion, deviations, view_errors;
	std::vector<cv::Mat> turns, places;
	lens->error = cv::calibrateCamera(std::vector<std::vector<cv::Point3f>>(views, board), seen, cv::Size(width, height), matrix, distortion,
	                                  turns, places, deviations, cv::noArray(), view_errors, cv::CALIB_USE_LU | (with_k3 ? 0 : cv::CALIB_FIX_K3));
	lens->fx = matrix.at<double>(0, 0);
	lens->fy = matrix.at<double>(1, 1);
	lens->cx = matrix.at<double>(0, 2);
	lens->cy = matrix.at<double>(1, 2);
	std::copy_n(distortion.ptr<double>(), 5, lens->distortion);
	lens->doubt = *std::max_element(deviations.ptr<double>(), deviations.ptr<double>() + 4);
	for (int i = 0; i < views; i++) {
		errors[i] = view_errors.at<double>(i);
		cv::Mat rotation;
		cv::Rodrigues(turns[i], rotation);
		for (int axis = 0; axis < 3; axis++) normals[3 * i + axis] = rotation.at<double>(axis, 2);
	}
	return 1;
} catch (const std::exception &) {
	return 0;
}
