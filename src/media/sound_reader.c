#include "media/sound_reader.h"

#include "base/file.h"
#include "media/libav.h"
#include "media/sound.h"

#include <libswresample/swresample.h>
#include <string.h>

// Playlists and their kin are left out, since they would have libav open other files or hosts.
#define SOUND_FORMATS                                                                              \
    "aac,ac3,aiff,ape,asf,au,avi,caf,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,tta,voc,w64,"  \
    "wav,wv"

enum {
    LONGEST_LEAD_SECONDS = 600,
    // Bytes that are no sound can pass for a packet by chance, but not for this many in a row.
    PACKETS_OF_REAL_SOUND = 4,
    MOST_QUIET_TAIL_BYTES = 16384 // more than this, with no tag in it, is warned of
};

// Packets that could not be decoded, since the last real sound. At a file's start or end, or
// around a tag or a second file's header, they are harmless. Anywhere else they are damage.
typedef struct {
    size_t bytes; // those that are not 0
    int64_t position;
    bool is_open, is_excused;
    int good_packets_since;
} gap;

typedef struct {
    kr_sound_sink sink;
    void *context;
    AVFormatContext *input;
    AVStream *stream;
    AVCodecContext *decoder;
    SwrContext *resampler;
    AVPacket *packet;
    AVFrame *decoded, *converted;
    int64_t position;  // of the next sample
    int64_t next_time; // at which the next packet should start, in the stream's time base
    gap gap;
    bool has_sound, is_sated, is_damaged;
} reader;

static int open_decoder(reader *r) {
    const AVCodec *codec = NULL;
    int index = kr_libav.av_find_best_stream(r->input, AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0);
    if (index < 0) {
        return index;
    }
    r->stream = r->input->streams[index];
    r->decoder = kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    int result = kr_libav.avcodec_parameters_to_context(r->decoder, r->stream->codecpar);
    if (codec->id == AV_CODEC_ID_FLAC) { // whose checksums, unlike MP3's, are written correctly
        r->decoder->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    }
    return result < 0 ? result : kr_libav.avcodec_open2(r->decoder, codec, NULL);
}

static int open_input(reader *r, const char *path) {
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", SOUND_FORMATS, 0);
    char *url = kr_text_format("file:%s", path);
    int result = kr_libav.avformat_open_input(&r->input, url, NULL, &options);
    free(url);
    av_dict_free(&options);
    if (result >= 0) {
        result = kr_libav.avformat_find_stream_info(r->input, NULL);
    }
    return result < 0 ? result : open_decoder(r);
}

static void deliver(reader *r, const kr_sound_sample *samples, size_t count) {
    if (!r->is_sated && count > 0) {
        r->is_sated = !r->sink(samples, count, r->position, r->context);
    }
    r->position += (int64_t)count;
}

// In a video, the sound may start after the pictures do.
static void deliver_lead(reader *r) {
    if (r->stream->start_time == AV_NOPTS_VALUE || r->input->start_time == AV_NOPTS_VALUE) {
        return;
    }
    double seconds = (double)r->stream->start_time * av_q2d(r->stream->time_base) -
                     (double)r->input->start_time / AV_TIME_BASE;
    int64_t end = llround(av_clipd(seconds, 0, LONGEST_LEAD_SECONDS) * KR_SAMPLE_RATE);
    static const kr_sound_sample silence[1024];
    while (r->position < end) {
        deliver(r, silence, FFMIN(KR_COUNT(silence), (size_t)(end - r->position)));
    }
}

// A NULL frame drains the resampler.
static int resample(reader *r, const AVFrame *frame) {
    AVFrame *converted = r->converted;
    av_frame_unref(converted);
    converted->sample_rate = KR_SAMPLE_RATE;
    converted->format = AV_SAMPLE_FMT_FLT;
    av_channel_layout_default(&converted->ch_layout, KR_CHANNELS);
    int result = swr_convert_frame(r->resampler, converted, frame);
    if (result >= 0) {
        float *values = (float *)converted->data[0];
        for (int i = 0; i < KR_CHANNELS * converted->nb_samples; i++) {
            values[i] = isfinite(values[i]) ? values[i] : 0;
        }
        deliver(r, (const kr_sound_sample *)values, (size_t)converted->nb_samples);
    }
    return result;
}

static int take_frame(reader *r, AVFrame *frame) {
    if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
    }
    int result = resample(r, frame);
    if (result == AVERROR_INPUT_CHANGED) {
        (void)resample(r, NULL);
        swr_close(r->resampler); // closed, it takes its settings from the next frame
        result = resample(r, frame);
    }
    r->has_sound |= result >= 0;
    return result;
}

// A NULL packet drains the decoder. Returns whether all of it was sound.
static bool decode(reader *r, const AVPacket *packet) {
    enum { MOST_FAULTS = 100 }; // in case a decoder never gets past one
    int faults = kr_libav.avcodec_send_packet(r->decoder, packet) < 0;
    while (faults < MOST_FAULTS) {
        int result = kr_libav.avcodec_receive_frame(r->decoder, r->decoded);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) {
            break;
        }
        faults += result < 0 || take_frame(r, r->decoded) < 0;
    }
    return faults == 0;
}

static bool holds_tag_or_header(const AVPacket *packet) {
    static const char *const marks[] = {"ID3",  "TAG",    "LYRICSBEGIN", "Xing",    "Info",
                                        "fLaC", "vorbis", "OpusHead",    "OpusTags"};
    for (size_t i = 0; i < KR_COUNT(marks) && packet->size > 0; i++) {
        if (memmem(packet->data, (size_t)packet->size, marks[i], strlen(marks[i]))) {
            return true;
        }
    }
    return false;
}

static void widen_gap(reader *r, const AVPacket *packet) {
    gap *g = &r->gap;
    if (!g->is_open) {
        *g = (gap){.position = r->position, .is_open = true, .is_excused = !r->has_sound};
    }
    g->is_excused |= holds_tag_or_header(packet);
    g->good_packets_since = 0;
    for (int i = 0; i < packet->size; i++) {
        g->bytes += packet->data[i] != 0;
    }
}

// Ogg's reader drops a damaged page in silence, so only the times tell.
static bool follows_lost_page(reader *r, const AVPacket *packet) {
    if (strcmp(r->input->iformat->name, "ogg") != 0 || packet->pts == AV_NOPTS_VALUE) {
        return false;
    }
    // Vorbis's packets overlap, which makes their times wander by up to a block.
    const double slack_seconds = 0.1;
    double jump = ((double)packet->pts - (double)r->next_time) * av_q2d(r->stream->time_base);
    bool starts_chained_stream = packet->side_data_elems > 0 || holds_tag_or_header(packet);
    bool was_known = r->next_time != AV_NOPTS_VALUE;
    r->next_time =
        starts_chained_stream ? AV_NOPTS_VALUE : av_sat_add64(packet->pts, packet->duration);
    return was_known && !starts_chained_stream && jump > slack_seconds;
}

static void take_packet(reader *r, const AVPacket *packet) {
    bool is_after_loss = follows_lost_page(r, packet);
    if (!decode(r, packet) || is_after_loss) {
        widen_gap(r, packet);
    } else if (r->gap.is_open && ++r->gap.good_packets_since == PACKETS_OF_REAL_SOUND) {
        r->gap.is_open = false;
        r->is_damaged = !r->gap.is_excused;
    }
}

static bool is_too_long(const reader *r) {
    return r->position > (int64_t)KR_MAX_SOUND_SECONDS * KR_SAMPLE_RATE;
}

// Returns the demuxer's last result.
static int read_packets(reader *r) {
    int result = 0;
    while (!r->is_damaged && !is_too_long(r) && (!r->is_sated || r->gap.is_open) &&
           (result = kr_libav.av_read_frame(r->input, r->packet)) >= 0) {
        if (r->packet->stream_index == r->stream->index && r->packet->size > 0) {
            take_packet(r, r->packet);
        }
        kr_libav.av_packet_unref(r->packet);
    }
    (void)decode(r, NULL);
    if (swr_is_initialized(r->resampler)) {
        (void)resample(r, NULL);
    }
    return result;
}

static bool judge(const reader *r, int last_result, const char *path, kr_place place, kr_log *log) {
    double seconds =
        (double)(r->gap.is_open || r->is_damaged ? r->gap.position : r->position) / KR_SAMPLE_RATE;
    if (!r->has_sound) {
        kr_log_error(log, "bad-sound", place,
                     "'%s' holds no sound that can be read; WAV, MP3, FLAC, Ogg and AAC can", path);
        return false;
    }
    if (r->is_damaged) {
        kr_log_error(log, "bad-sound", place, "the sound in '%s' is damaged at %.2f s", path,
                     seconds);
        return false;
    }
    if (is_too_long(r)) {
        kr_log_error(log, "limit", place, "the sound in '%s' passes the limit of %d hours", path,
                     KR_MAX_SOUND_SECONDS / 3600);
        return false;
    }
    bool has_long_tail =
        r->gap.is_open && !r->gap.is_excused && r->gap.bytes > MOST_QUIET_TAIL_BYTES;
    if (has_long_tail || (last_result < 0 && last_result != AVERROR_EOF)) {
        kr_log_warning(log, "sound-ends-early", place,
                       "the sound in '%s' ends at %.2f s; the rest of the file cannot be played",
                       path, seconds);
    }
    return true;
}

bool kr_sound_read(const char *path, kr_place named_at, kr_log *log, kr_sound_sink sink,
                   void *context) {
    if (!kr_file_check(path, named_at, log) || !kr_libav_start(log)) {
        return false;
    }
    reader r = {sink,
                context,
                .resampler = kr_require_memory(swr_alloc()),
                .packet = kr_require_memory(kr_libav.av_packet_alloc()),
                .decoded = kr_require_memory(av_frame_alloc()),
                .converted = kr_require_memory(av_frame_alloc()),
                .next_time = AV_NOPTS_VALUE};
    int result = open_input(&r, path);
    if (result >= 0) {
        deliver_lead(&r);
        result = read_packets(&r);
    }
    bool is_sound = judge(&r, result, path, named_at, log);
    kr_libav.avformat_close_input(&r.input);
    kr_libav.avcodec_free_context(&r.decoder);
    swr_free(&r.resampler);
    kr_libav.av_packet_free(&r.packet);
    av_frame_free(&r.decoded);
    av_frame_free(&r.converted);
    return is_sound;
}
