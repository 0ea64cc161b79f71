#include "media/sound_track.h"

#include "base/memory.h"
#include "media/filter.h"
#include "media/mixer.h"

#include <libavutil/audio_fifo.h>
#include <string.h>

enum { BIT_RATE = 192000, BLOCK_SAMPLES = 4096 };

// Turns the level down just before a peak would pass -1 dB, which leaves room for the overshoot of
// lossy coding. Quieter sound goes through unchanged, and undelayed.
#define LIMITER                                                                                    \
    "abuffer@in=sample_rate=48000:sample_fmt=flt:channel_layout=stereo:time_base=1/48000,"         \
    "alimiter=limit=0.89:attack=5:release=100:level=0:latency=1,aformat=sample_fmts=flt,"          \
    "abuffersink@out"

struct kr_sound_track {
    AVFormatContext *container;
    kr_stream stream;
    kr_mixer *mixer;
    kr_filter limiter; // has no graph if none is needed
    AVAudioFifo *waiting;
    AVFrame *frame;
    int64_t mixed_count, written_count; // samples
};

// One sound that is not turned up is no louder than its maker made it.
static bool can_clip(const kr_sound_list *sounds) {
    return sounds->count > 1 || fabs(sounds->items[0].volume) > 1;
}

static kr_status open_mix(kr_sound_track *track, const kr_video_request *request, kr_log *log) {
    kr_sound_list sounds = request->sounds;
    kr_sound *all = KR_NEW(kr_sound, sounds.count + 1);
    for (size_t i = 0; i < sounds.count; i++) {
        all[i] = sounds.items[i];
    }
    if (request->audio_path) {
        all[sounds.count++] = (kr_sound){request->audio_path, KR_NOWHERE, .volume = 1};
    }
    sounds.items = all;
    kr_status status =
        kr_mixer_open(&sounds, request->audio_start, request->path, log, &track->mixer);
    bool needs_limiter = status == KR_OK && can_clip(&sounds);
    free(all);
    if (needs_limiter && !kr_filter_load(log)) {
        return KR_ERROR_OUTPUT;
    }
    if (needs_limiter && kr_filter_open(&track->limiter, LIMITER, "abuffersink@out") < 0) {
        kr_log_error(log, "not-installed", KR_NOWHERE,
                     "mixed sound needs the filter alimiter, which this FFmpeg lacks");
        return KR_ERROR_OUTPUT;
    }
    return status;
}

static int open_encoder(kr_sound_track *track, const char *name) {
    const AVCodec *codec = kr_libav.avcodec_find_encoder_by_name(name);
    if (!codec) {
        return AVERROR_ENCODER_NOT_FOUND;
    }
    AVCodecContext *encoder = track->stream.encoder =
        kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    encoder->sample_rate = KR_SAMPLE_RATE;
    encoder->time_base = (AVRational){1, KR_SAMPLE_RATE};
    encoder->sample_fmt = strcmp(name, "libopus") == 0 ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
    encoder->bit_rate = BIT_RATE;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av_channel_layout_default(&encoder->ch_layout, KR_CHANNELS);
    int result = kr_libav.avcodec_open2(encoder, codec, NULL);
    return result < 0 ? result : kr_container_add(track->container, &track->stream);
}

kr_status kr_sound_track_open(const kr_video_request *request, const char *encoder,
                              AVFormatContext *container, kr_log *log, kr_sound_track **track) {
    kr_sound_track *t = *track = KR_NEW(kr_sound_track, 1);
    t->container = container;
    t->frame = kr_require_memory(av_frame_alloc());
    t->waiting =
        kr_require_memory(av_audio_fifo_alloc(AV_SAMPLE_FMT_FLT, KR_CHANNELS, 2 * BLOCK_SAMPLES));
    int result = open_encoder(t, encoder);
    if (result < 0) {
        kr_log_error(log, "cannot-write", KR_NOWHERE, "cannot encode sound with %s: %s", encoder,
                     av_err2str(result));
        return KR_ERROR_OUTPUT;
    }
    return open_mix(t, request, log);
}

static int renew_frame(AVFrame *frame, enum AVSampleFormat format, int count, int64_t position) {
    av_frame_unref(frame);
    frame->sample_rate = KR_SAMPLE_RATE;
    frame->format = format;
    frame->nb_samples = count;
    frame->pts = position;
    av_channel_layout_default(&frame->ch_layout, KR_CHANNELS);
    return av_frame_get_buffer(frame, 0);
}

static int enqueue_frame(kr_sound_track *track) {
    return av_audio_fifo_write(track->waiting, (void **)track->frame->data,
                               track->frame->nb_samples);
}

static int limit_frame(kr_sound_track *track) {
    int result = kr_filter_send(&track->limiter, "abuffer@in", track->frame);
    while (result >= 0 && (result = kr_filter_receive(&track->limiter, track->frame)) >= 0) {
        result = enqueue_frame(track);
    }
    return result == AVERROR(EAGAIN) ? 0 : result;
}

static int mix_block(kr_sound_track *track) {
    int result = renew_frame(track->frame, AV_SAMPLE_FMT_FLT, BLOCK_SAMPLES, track->mixed_count);
    if (result >= 0) {
        result =
            kr_mixer_read(track->mixer, (kr_sound_sample *)track->frame->data[0], BLOCK_SAMPLES);
    }
    if (result < 0) {
        return result;
    }
    track->mixed_count += BLOCK_SAMPLES;
    return track->limiter.graph ? limit_frame(track) : enqueue_frame(track);
}

// Fills the frame, whose channels may be interleaved or in a plane each.
static void dequeue_frame(kr_sound_track *track) {
    AVFrame *frame = track->frame;
    if (frame->format == AV_SAMPLE_FMT_FLT) {
        av_audio_fifo_read(track->waiting, (void **)frame->data, frame->nb_samples);
        return;
    }
    kr_sound_sample *samples = KR_NEW(kr_sound_sample, (size_t)frame->nb_samples);
    av_audio_fifo_read(track->waiting, (void *[]){samples}, frame->nb_samples);
    for (int i = 0; i < frame->nb_samples; i++) {
        ((float *)frame->data[0])[i] = samples[i].left;
        ((float *)frame->data[1])[i] = samples[i].right;
    }
    free(samples);
}

static int write_samples(kr_sound_track *track, int count) {
    int result = 0;
    while (result >= 0 && av_audio_fifo_size(track->waiting) < count) {
        result = mix_block(track);
    }
    if (result >= 0) {
        result = renew_frame(track->frame, track->stream.encoder->sample_fmt, count,
                             track->written_count);
    }
    if (result < 0) {
        return result;
    }
    dequeue_frame(track);
    track->written_count += count;
    return kr_container_send(track->container, &track->stream, track->frame, 0);
}

int kr_sound_track_write_until(kr_sound_track *track, double seconds, bool is_end) {
    int64_t wanted = llround(seconds * KR_SAMPLE_RATE);
    int size = track->stream.encoder->frame_size; // only the last frame may be shorter
    while (wanted - track->written_count >= (is_end ? 1 : size)) {
        int result = write_samples(track, (int)FFMIN(size, wanted - track->written_count));
        if (result < 0) {
            return result;
        }
    }
    return is_end ? kr_container_send(track->container, &track->stream, NULL, 0) : 0;
}

void kr_sound_track_destroy(kr_sound_track *track) {
    if (track) {
        kr_mixer_destroy(track->mixer);
        kr_filter_release(&track->limiter);
        av_audio_fifo_free(track->waiting);
        av_frame_free(&track->frame);
        kr_stream_release(&track->stream);
        free(track);
    }
}
