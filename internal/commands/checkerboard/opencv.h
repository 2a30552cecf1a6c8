// The two calls into OpenCV. gocv lacks the one that says how certain a fit is.

#ifdef __cplusplus
extern "C" {
#endif

// checkerboard_find writes x and y of each corner, and returns 0 if the board is not there.
int checkerboard_find(const unsigned char *bgr, int width, int height, int columns, int rows, float *corners);

typedef struct {
	double fx, fy, cx, cy, distortion[5];
	double error, doubt;
} checkerboard_lens;

// checkerboard_solve writes one error and one normal for each view, and returns 0 if there is no fit.
int checkerboard_solve(const float *corners, int views, int width, int height, int columns, int rows, int with_k3,
                       checkerboard_lens *lens, double *errors, double *normals);

#ifdef __cplusplus
}
#endif
