#include "media/mixer.h"

#include "base/memory.h"
#include "base/name_index.h"
#include "media/spool.h"

#include <errno.h>
#include <libavutil/common.h>
#include <libavutil/error.h>
#include <string.h>
#include <unistd.h>

// All times here are in samples. This one is later than any, and still safe to add to.
#define NEVER (INT64_C(1) << 60)

// A file, of which the part from `first` to `end` is in the spool.
typedef struct {
    const kr_sound *first_user; // only while the mixer is being opened
    int64_t first, end;
    int64_t spooled_at;
} source;

// One playing of a source, from `start` to `end` in the film.
typedef struct {
    size_t source;
    int64_t start, end, offset, fade_in, fade_out;
    double volume;
    bool loops;
    size_t order; // in the list. It settles ties, so that sums are rounded alike everywhere
} voice;

struct kr_mixer {
    FILE *spool;
    int64_t spooled_count;
    KR_ARRAY(source) sources;
    KR_ARRAY(voice) voices; // by their starts
    size_t started_count;
    KR_ARRAY(const voice *) playing;
    int64_t now;
};

// Each time is rounded on its own, so that no error piles up.
static int64_t samples_in(double seconds) {
    return llround(av_clipd(seconds * KR_SAMPLE_RATE, -(double)NEVER, (double)NEVER));
}

static size_t find_source(kr_mixer *mixer, kr_name_index *paths, const kr_sound *sound) {
    int32_t known = kr_name_index_find(paths, sound->path); // in any letter case
    if (known >= 0 && strcmp(mixer->sources.items[known].first_user->path, sound->path) == 0) {
        return (size_t)known;
    }
    kr_name_index_add(paths, sound->path, (int32_t)mixer->sources.count);
    KR_PUSH(mixer->sources, (source){sound, .first = NEVER});
    return mixer->sources.count - 1;
}

// Also widens the source to the part that the voice plays.
static void add_voice(kr_mixer *mixer, const kr_sound *sound, size_t source_index,
                      int64_t film_end) {
    voice v = {source_index,
               .start = samples_in(sound->start),
               .end = film_end,
               .offset = FFMAX(0, samples_in(sound->offset)),
               .fade_in = samples_in(sound->fade_in),
               .fade_out = samples_in(sound->fade_out),
               .volume = sound->volume,
               .loops = sound->loops,
               .order = mixer->voices.count};
    if (sound->length > 0) {
        v.end = FFMIN(film_end, samples_in(sound->start + sound->length));
    }
    if (v.end > FFMAX(v.start, mixer->now)) {
        source *s = &mixer->sources.items[source_index];
        s->first = FFMIN(s->first, v.loops ? 0 : v.offset + FFMAX(0, mixer->now - v.start));
        s->end = FFMAX(s->end, v.offset + v.end - v.start);
        KR_PUSH(mixer->voices, v);
    }
}

typedef struct {
    kr_mixer *mixer;
    const source *source;
    int64_t decoded_count;
    int error; // errno
} spooling;

static bool spool_samples(const kr_sound_sample *samples, size_t count, int64_t position,
                          void *context) {
    spooling *job = context;
    job->decoded_count = position + (int64_t)count;
    int64_t from = FFMAX(position, job->source->first);
    int64_t kept = FFMIN(job->decoded_count, job->source->end) - from;
    if (kept > 0) {
        if (fwrite(samples + (from - position), sizeof *samples, (size_t)kept, job->mixer->spool) !=
            (size_t)kept) {
            job->error = errno;
            return false;
        }
        job->mixer->spooled_count += kept;
    }
    return job->decoded_count < job->source->end;
}

// Cuts the source's end to the file's.
static kr_status spool_source(kr_mixer *mixer, source *s, const char *output_path, kr_log *log) {
    spooling job = {mixer, s, 0, 0};
    s->spooled_at = mixer->spooled_count;
    if (!kr_sound_read(s->first_user->path, s->first_user->named_at, log, spool_samples, &job)) {
        return KR_ERROR_INPUT;
    }
    if (job.error != 0 || fflush(mixer->spool) != 0) {
        kr_log_error(log, "cannot-write", KR_NOWHERE, "cannot write '%s': %s", output_path,
                     strerror(job.error != 0 ? job.error : errno));
        return KR_ERROR_OUTPUT;
    }
    s->end = FFMIN(s->end, job.decoded_count);
    s->first_user = NULL;
    return KR_OK;
}

static int compare_voices(const void *first, const void *second) {
    const voice *a = first;
    const voice *b = second;
    return a->start != b->start ? FFDIFFSIGN(a->start, b->start) : FFDIFFSIGN(a->order, b->order);
}

// Once the files' lengths are known.
static void schedule_voices(kr_mixer *mixer) {
    for (size_t i = 0; i < mixer->voices.count; i++) {
        voice *v = &mixer->voices.items[i];
        int64_t file_end = mixer->sources.items[v->source].end;
        if (!v->loops || file_end == 0) {
            v->end = FFMIN(v->end, v->start + file_end - v->offset);
        }
    }
    if (mixer->voices.count > 0) {
        qsort(mixer->voices.items, mixer->voices.count, sizeof(voice), compare_voices);
    }
}

kr_status kr_mixer_open(const kr_sound_list *sounds, double start, const char *output_path,
                        kr_log *log, kr_mixer **mixer) {
    kr_mixer *m = *mixer = KR_NEW(kr_mixer, 1);
    if (sounds->count > KR_MAX_SOUNDS) {
        kr_log_error(log, "limit", sounds->items[KR_MAX_SOUNDS].named_at,
                     "the film passes the limit of %d sounds", KR_MAX_SOUNDS);
        return KR_ERROR_INPUT;
    }
    m->now = samples_in(start);
    m->spool = kr_spool_open(output_path, log);
    if (!m->spool) {
        return KR_ERROR_OUTPUT;
    }
    int64_t film_end = sounds->film_length > 0 ? samples_in(sounds->film_length) : NEVER;
    kr_name_index paths = {0};
    for (size_t i = 0; i < sounds->count; i++) {
        add_voice(m, &sounds->items[i], find_source(m, &paths, &sounds->items[i]), film_end);
    }
    kr_name_index_release(&paths);
    for (size_t i = 0; i < m->sources.count; i++) {
        kr_status status = spool_source(m, &m->sources.items[i], output_path, log);
        if (status != KR_OK) {
            return status;
        }
    }
    schedule_voices(m);
    return KR_OK;
}

void kr_mixer_destroy(kr_mixer *mixer) {
    if (mixer) {
        if (mixer->spool) {
            (void)fclose(mixer->spool);
        }
        free(mixer->sources.items);
        free(mixer->voices.items);
        free(mixer->playing.items);
        free(mixer);
    }
}

// Fades are linear in amplitude.
static double gain_at(const voice *v, int64_t time) {
    double gain = v->volume;
    if (time - v->start < v->fade_in) {
        gain *= (double)(time - v->start) / (double)v->fade_in;
    }
    if (v->end - time < v->fade_out) {
        gain *= (double)(v->end - time) / (double)v->fade_out;
    }
    return gain;
}

// `sum` starts at the mixer's present time.
static int add_samples(const kr_mixer *mixer, const voice *v, kr_sound_sample *sum, int64_t until) {
    const source *s = &mixer->sources.items[v->source];
    kr_sound_sample piece[1024];
    int64_t end = FFMIN(until, v->end);
    for (int64_t time = FFMAX(mixer->now, v->start); time < end;) {
        int64_t at = (v->offset + time - v->start) % s->end;
        int64_t count = FFMIN3(end - time, s->end - at, (int64_t)KR_COUNT(piece));
        size_t size = (size_t)count * sizeof *piece;
        off_t offset = (s->spooled_at + at - s->first) * (off_t)sizeof *piece;
        if (pread(fileno(mixer->spool), piece, size, offset) != (ssize_t)size) {
            return AVERROR(EIO);
        }
        for (int64_t i = 0; i < count; i++, time++) {
            float gain = (float)gain_at(v, time);
            sum[time - mixer->now].left += gain * piece[i].left;
            sum[time - mixer->now].right += gain * piece[i].right;
        }
    }
    return 0;
}

int kr_mixer_read(kr_mixer *mixer, kr_sound_sample *samples, size_t count) {
    int64_t until = mixer->now + (int64_t)count;
    while (mixer->started_count < mixer->voices.count &&
           mixer->voices.items[mixer->started_count].start < until) {
        KR_PUSH(mixer->playing, &mixer->voices.items[mixer->started_count++]);
    }
    memset(samples, 0, count * sizeof *samples);
    size_t still_playing = 0;
    for (size_t i = 0; i < mixer->playing.count; i++) {
        const voice *v = mixer->playing.items[i];
        int result = add_samples(mixer, v, samples, until);
        if (result < 0) {
            return result;
        }
        if (v->end > until) {
            mixer->playing.items[still_playing++] = v;
        }
    }
    mixer->playing.count = still_playing;
    mixer->now = until;
    return 0;
}
