// Package ffmpeg decodes video files and streams with FFmpeg's libraries, which
// OpenCV itself loads. It exists only in the build with OpenCV.
//
// OpenCV's own reader of videos will not do for a robot: it opens one source at
// a time in the whole process, cannot be interrupted, misses a change of size,
// turns clips the wrong way, and never says why it failed.
package ffmpeg
