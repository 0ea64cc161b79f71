// A libavformat file that is being written, and its streams. The functions that return an int
// give 0, or one of libav's error codes.
#ifndef KR_MEDIA_CONTAINER_H
#define KR_MEDIA_CONTAINER_H

#include "media/libav.h"

typedef struct {
    AVCodecContext *encoder; // owned
    AVStream *stream;
    AVPacket *packet;
    int (*amend)(AVPacket *packet); // may change each packet before it is written; may be NULL
} kr_stream;

// `path` is a local file whatever it looks like, or NULL for standard output.
int kr_container_open(AVFormatContext **container, const char *format, const char *path);
int kr_container_finish(AVFormatContext *container);
void kr_container_release(AVFormatContext *container);

// Once the stream's encoder is open.
int kr_container_add(AVFormatContext *container, kr_stream *stream);
// A NULL frame drains the encoder. `duration` is each packet's; 0 leaves it to the encoder.
int kr_container_send(AVFormatContext *container, kr_stream *stream, const AVFrame *frame,
                      int64_t duration);
void kr_stream_release(kr_stream *stream);

#endif
