#include "media/sound_track.h"

#include "base/file.h"

#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
#include <string.h>

enum { SAMPLE_RATE = 48000, CHANNELS = 2, BIT_RATE = 192000, LONGEST_LEAD_SECONDS = 600 };

// Playlists and their kin are left out, since they would have libav open other files or hosts.
#define SOUND_FORMATS "aac,ac3,aiff,au,avi,caf,flac,matroska,mov,mp3,ogg,w64,wav"

struct kr_sound_track {
    kr_log *log;
    char *path;
    AVFormatContext *input, *output;
    int input_stream;
    AVCodecContext *decoder;
    SwrContext *resampler;
    AVAudioFifo *waiting;
    AVPacket *packet;
    AVFrame *decoded, *converted;
    kr_stream stream;
    int64_t to_skip, written; // samples
    bool has_ended, is_damaged;
};

static int open_input(kr_sound_track *s) {
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", SOUND_FORMATS, 0);
    char *url = kr_text_format("file:%s", s->path);
    int result = kr_libav.avformat_open_input(&s->input, url, NULL, &options);
    free(url);
    av_dict_free(&options);
    const AVCodec *codec = NULL;
    result = result < 0 ? result : kr_libav.avformat_find_stream_info(s->input, NULL);
    result = result < 0
                 ? result
                 : kr_libav.av_find_best_stream(s->input, AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0);
    if (result < 0) {
        return result;
    }
    s->input_stream = result;
    s->decoder = kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    result =
        kr_libav.avcodec_parameters_to_context(s->decoder, s->input->streams[result]->codecpar);
    return result < 0 ? result : kr_libav.avcodec_open2(s->decoder, codec, NULL);
}

static int open_output(kr_sound_track *s, const char *name) {
    const AVCodec *codec = kr_libav.avcodec_find_encoder_by_name(name);
    if (!codec) {
        return AVERROR_ENCODER_NOT_FOUND;
    }
    AVCodecContext *encoder = s->stream.encoder =
        kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    encoder->sample_rate = SAMPLE_RATE;
    encoder->time_base = (AVRational){1, SAMPLE_RATE};
    encoder->sample_fmt = strcmp(name, "libopus") == 0 ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
    encoder->bit_rate = BIT_RATE;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av_channel_layout_default(&encoder->ch_layout, CHANNELS);
    s->waiting = kr_require_memory(av_audio_fifo_alloc(encoder->sample_fmt, CHANNELS, SAMPLE_RATE));
    int result = kr_libav.avcodec_open2(encoder, codec, NULL);
    return result < 0 ? result : kr_container_add(s->output, &s->stream);
}

static void reset_converted(kr_sound_track *s) {
    av_frame_unref(s->converted);
    s->converted->sample_rate = SAMPLE_RATE;
    s->converted->format = s->stream.encoder->sample_fmt;
    av_channel_layout_default(&s->converted->ch_layout, CHANNELS);
}

// A NULL frame drains the resampler.
static int enqueue(kr_sound_track *s, AVFrame *frame) {
    if (frame && frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
    }
    reset_converted(s);
    int result = frame || swr_is_initialized(s->resampler)
                     ? swr_convert_frame(s->resampler, s->converted, frame)
                     : AVERROR_INVALIDDATA;
    if (result == AVERROR_INPUT_CHANGED) { // closed, it takes its settings from the frame
        swr_close(s->resampler);
        result = swr_convert_frame(s->resampler, s->converted, frame);
    }
    if (result < 0 || s->converted->nb_samples == 0) {
        return result;
    }
    result = av_audio_fifo_write(s->waiting, (void **)s->converted->data, s->converted->nb_samples);
    int skipped = (int)FFMIN(s->to_skip, av_audio_fifo_size(s->waiting));
    s->to_skip -= skipped;
    return result < 0 ? result : av_audio_fifo_drain(s->waiting, skipped);
}

static int decode_more(kr_sound_track *s) {
    int result = kr_libav.avcodec_receive_frame(s->decoder, s->decoded);
    if (result >= 0 || result == AVERROR_EOF) {
        s->has_ended = result == AVERROR_EOF;
        return enqueue(s, s->has_ended ? NULL : s->decoded);
    }
    result = result == AVERROR(EAGAIN) ? kr_libav.av_read_frame(s->input, s->packet) : result;
    if (result == AVERROR_EOF || (result >= 0 && s->packet->stream_index == s->input_stream)) {
        result = kr_libav.avcodec_send_packet(s->decoder, result < 0 ? NULL : s->packet);
    }
    kr_libav.av_packet_unref(s->packet);
    return result;
}

static int fill(kr_sound_track *s, int samples) {
    int result = 0;
    while (result >= 0 && !s->has_ended && av_audio_fifo_size(s->waiting) < samples) {
        result = decode_more(s);
    }
    if (result < 0) {
        s->is_damaged = true;
        kr_log_error(s->log, "bad-sound", KR_NOWHERE, "the sound in '%s' is damaged: %s", s->path,
                     av_err2str(result));
    }
    return result;
}

// In a video, the sound may start after the pictures do.
static int wait_for_start(kr_sound_track *s) {
    const AVStream *stream = s->input->streams[s->input_stream];
    if (stream->start_time != AV_NOPTS_VALUE && s->input->start_time != AV_NOPTS_VALUE) {
        double lead = (double)stream->start_time * av_q2d(stream->time_base) -
                      (double)s->input->start_time / AV_TIME_BASE;
        s->to_skip -= llround(av_clipd(lead, 0, LONGEST_LEAD_SECONDS) * SAMPLE_RATE);
    }
    if (s->to_skip >= 0) {
        return 0;
    }
    int count = (int)-s->to_skip;
    s->to_skip = 0;
    float *silence = KR_NEW(float, CHANNELS *(size_t)count);
    int result = av_audio_fifo_write(s->waiting, (void *[CHANNELS]){silence, silence}, count);
    free(silence);
    return result;
}

kr_status kr_sound_track_open(const char *path, double start, const char *encoder,
                              AVFormatContext *container, kr_log *log, kr_sound_track **sound) {
    kr_sound_track *s = *sound = KR_NEW(kr_sound_track, 1);
    *s = (kr_sound_track){log,
                          kr_text_format("%s", path),
                          .output = container,
                          .resampler = kr_require_memory(swr_alloc()),
                          .packet = kr_require_memory(kr_libav.av_packet_alloc()),
                          .decoded = kr_require_memory(av_frame_alloc()),
                          .converted = kr_require_memory(av_frame_alloc()),
                          .to_skip = llround(start * SAMPLE_RATE)};
    if (!kr_file_check(path, KR_NOWHERE, log)) {
        return KR_ERROR_INPUT;
    }
    if (open_input(s) < 0) {
        kr_log_error(log, "bad-sound", KR_NOWHERE,
                     "'%s' holds no sound that can be read; WAV, MP3, FLAC, Ogg and AAC can", path);
        return KR_ERROR_INPUT;
    }
    int result = open_output(s, encoder);
    if (result < 0) {
        kr_log_error(log, "bad-sound", KR_NOWHERE, "cannot encode sound with %s: %s", encoder,
                     av_err2str(result));
        return KR_ERROR_OUTPUT;
    }
    return wait_for_start(s) < 0 || fill(s, av_audio_fifo_size(s->waiting) + 1) < 0 ? KR_ERROR_INPUT
                                                                                    : KR_OK;
}

static int write_samples(kr_sound_track *s, int count) {
    int result = fill(s, count);
    reset_converted(s);
    AVFrame *frame = s->converted;
    frame->nb_samples = count;
    frame->pts = s->written;
    s->written += count;
    result = result < 0 ? result : av_frame_get_buffer(frame, 0);
    result = result < 0 ? result
                        : av_samples_set_silence(frame->data, 0, count, CHANNELS,
                                                 s->stream.encoder->sample_fmt);
    result = result < 0 ? result : av_audio_fifo_read(s->waiting, (void **)frame->data, count);
    return result < 0 ? result : kr_container_send(s->output, &s->stream, frame, 0);
}

int kr_sound_track_write_until(kr_sound_track *sound, double seconds, bool is_end) {
    int64_t wanted = llround(seconds * SAMPLE_RATE);
    int size = sound->stream.encoder->frame_size;
    int result = 0;
    while (result >= 0 && wanted - sound->written >= (is_end ? 1 : size)) {
        result = write_samples(sound, (int)FFMIN(size, wanted - sound->written));
    }
    return result >= 0 && is_end ? kr_container_send(sound->output, &sound->stream, NULL, 0)
                                 : result;
}

bool kr_sound_track_is_damaged(const kr_sound_track *sound) {
    return sound->is_damaged;
}

void kr_sound_track_destroy(kr_sound_track *sound) {
    if (sound) {
        kr_libav.avformat_close_input(&sound->input);
        kr_libav.avcodec_free_context(&sound->decoder);
        swr_free(&sound->resampler);
        av_audio_fifo_free(sound->waiting);
        kr_libav.av_packet_free(&sound->packet);
        av_frame_free(&sound->decoded);
        av_frame_free(&sound->converted);
        kr_stream_release(&sound->stream);
        free(sound->path);
        free(sound);
    }
}
