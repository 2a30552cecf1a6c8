//go:build opencv

#include <string.h>

#include "_cgo_export.h"
#include "glue.h"

static int interrupted(void *flag) { return __atomic_load_n((int *)flag, __ATOMIC_RELAXED); }

void glue_interrupt(int *flag) { __atomic_store_n(flag, 1, __ATOMIC_RELAXED); }

AVFormatContext *glue_new_context(int *flag) {
	AVFormatContext *context = avformat_alloc_context();
	if (context) context->interrupt_callback = (AVIOInterruptCB){interrupted, flag};
	return context;
}

static int read_from_go(void *handle, uint8_t *to, int size) { return cognetReadVideo((uintptr_t)handle, to, size); }

AVIOContext *glue_reader(uintptr_t handle) {
	const int size = 32 << 10;
	uint8_t *buffer = av_malloc(size);
	return buffer ? avio_alloc_context(buffer, size, 0, (void *)handle, read_from_go, NULL, NULL) : NULL;
}

void glue_free_reader(AVIOContext *reader) {
	av_freep(&reader->buffer);
	avio_context_free(&reader);
}

const AVInputFormat *glue_probe(const uint8_t *data, int size) {
	AVProbeData probe = {.filename = "", .buf = av_mallocz(size + AVPROBE_PADDING_SIZE), .buf_size = size};
	if (!probe.buf) return NULL;
	memcpy(probe.buf, data, size);
	int least = AVPROBE_SCORE_RETRY;
	const AVInputFormat *format = av_probe_input_format2(&probe, 1, &least);
	av_free(probe.buf);
	return format;
}

enum { matrix_size = 9 * sizeof(int32_t) };

const int32_t *glue_stream_matrix(const AVStream *stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
	const AVPacketSideData *all = stream->codecpar->coded_side_data;
	int count = stream->codecpar->nb_coded_side_data;
#else
	const AVPacketSideData *all = stream->side_data;
	int count = stream->nb_side_data;
#endif
	for (int i = 0; i < count; i++) {
		if (all[i].type == AV_PKT_DATA_DISPLAYMATRIX && all[i].size >= matrix_size) return (const int32_t *)all[i].data;
	}
	return NULL;
}

const int32_t *glue_frame_matrix(const AVFrame *frame) {
	const AVFrameSideData *found = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
	return found && found->size >= matrix_size ? (const int32_t *)found->data : NULL;
}

int glue_to_bgr(struct SwsContext **scaler, const AVFrame *from, AVFrame *to) {
	if (to->width != from->width || to->height != from->height || !to->data[0]) {
		av_frame_unref(to);
		to->width = from->width;
		to->height = from->height;
		to->format = AV_PIX_FMT_BGR24;
		int status = av_frame_get_buffer(to, 0); // padded, since the scaler writes past a row's end
		if (status < 0) return status;
	}
	*scaler = sws_getCachedContext(*scaler, from->width, from->height, from->format, to->width, to->height, to->format, SWS_BICUBIC, NULL, NULL, NULL);
	if (!*scaler) return AVERROR(EINVAL);
	const int *colours = sws_getCoefficients(from->colorspace);
	const int unchanged = 1 << 16;
	sws_setColorspaceDetails(*scaler, colours, from->color_range == AVCOL_RANGE_JPEG, colours, 1, 0, unchanged, unchanged);
	return sws_scale(*scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height, to->data, to->linesize);
}
