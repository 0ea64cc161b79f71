#include "media/sound.h"

#include "media/sound_reader.h"

static bool measure(KR_UNUSED const kr_sound_sample *samples, size_t count, int64_t position,
                    void *seconds) {
    *(double *)seconds = (double)(position + (int64_t)count) / KR_SAMPLE_RATE;
    return true;
}

bool kr_sound_check(const char *path, kr_place named_at, kr_log *log, double *seconds) {
    *seconds = 0;
    return kr_sound_read(path, named_at, log, measure, seconds);
}
