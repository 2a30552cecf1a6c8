// What Go cannot write itself: callbacks, macros, and calls that differ among FFmpeg 4.4 to 7.

#pragma once

#include <stdint.h>
#include <stdlib.h>

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

enum {
	glue_again = AVERROR(EAGAIN),
	glue_io_error = AVERROR(EIO),
};

// Once glue_interrupt has set the flag, every call on the context gives up.
AVFormatContext *glue_new_context(int *flag);
void glue_interrupt(int *flag);

// glue_reader reads from the Go io.Reader behind a cgo.Handle.
AVIOContext *glue_reader(uintptr_t handle);
void glue_free_reader(AVIOContext *reader);

// glue_probe returns the format that the bytes are likely to start, or NULL.
const AVInputFormat *glue_probe(const uint8_t *data, int size);

// These return a display matrix of nine numbers, or NULL.
const int32_t *glue_stream_matrix(const AVStream *stream);
const int32_t *glue_frame_matrix(const AVFrame *frame);

// glue_to_bgr converts a frame, remaking the scaler and the destination when its size or format changes.
int glue_to_bgr(struct SwsContext **scaler, const AVFrame *from, AVFrame *to);
