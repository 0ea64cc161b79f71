#include "media/container.h"

#include "base/memory.h"
#include "base/text.h"

int kr_container_open(AVFormatContext **container, const char *format, const char *path) {
    char *url = path ? kr_text_format("file:%s", path) : kr_text_format("pipe:1");
    int result = kr_libav.avformat_alloc_output_context2(container, NULL, format, url);
    if (result >= 0) {
        (*container)->flags |= AVFMT_FLAG_BITEXACT; // no random ids, so that runs can be compared
        result = kr_libav.avio_open(&(*container)->pb, url, AVIO_FLAG_WRITE);
    }
    free(url);
    return result;
}

int kr_container_finish(AVFormatContext *container) {
    int result = kr_libav.av_write_trailer(container);
    return result < 0 ? result : kr_libav.avio_closep(&container->pb);
}

void kr_container_release(AVFormatContext *container) {
    if (container) {
        kr_libav.avio_closep(&container->pb);
        kr_libav.avformat_free_context(container);
    }
}

int kr_container_add(AVFormatContext *container, kr_stream *stream) {
    stream->packet = kr_require_memory(kr_libav.av_packet_alloc());
    stream->stream = kr_require_memory(kr_libav.avformat_new_stream(container, NULL));
    stream->stream->time_base = stream->encoder->time_base;
    stream->stream->avg_frame_rate = stream->encoder->framerate;
    return kr_libav.avcodec_parameters_from_context(stream->stream->codecpar, stream->encoder);
}

static int write_packet(AVFormatContext *container, const kr_stream *stream, int64_t duration) {
    AVPacket *packet = stream->packet;
    if (duration != 0) {
        packet->duration = duration;
    }
    packet->stream_index = stream->stream->index;
    kr_libav.av_packet_rescale_ts(packet, stream->encoder->time_base, stream->stream->time_base);
    int result = stream->amend ? stream->amend(packet) : 0;
    return result < 0 ? result : kr_libav.av_interleaved_write_frame(container, packet);
}

int kr_container_send(AVFormatContext *container, kr_stream *stream, const AVFrame *frame,
                      int64_t duration) {
    int result = kr_libav.avcodec_send_frame(stream->encoder, frame);
    while (result >= 0) {
        result = kr_libav.avcodec_receive_packet(stream->encoder, stream->packet);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) {
            return 0;
        }
        if (result >= 0) {
            result = write_packet(container, stream, duration);
        }
    }
    return result;
}

void kr_stream_release(kr_stream *stream) {
    kr_libav.avcodec_free_context(&stream->encoder);
    kr_libav.av_packet_free(&stream->packet);
}
