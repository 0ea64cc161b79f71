// Adds a film's sounds up. Each file is decoded once, into a spool, so memory does not grow with
// their lengths. The work goes with the total time that sounds play, not with their number.
#ifndef KR_MEDIA_MIXER_H
#define KR_MEDIA_MIXER_H

#include "media/sound.h"
#include "media/sound_reader.h"

typedef struct kr_mixer kr_mixer;

// Decodes all that plays from `start`, in the film's seconds. The spool lies beside `output_path`.
// Destroy the mixer even on failure.
kr_status kr_mixer_open(const kr_sound_list *sounds, double start, const char *output_path,
                        kr_log *log, kr_mixer **mixer);
void kr_mixer_destroy(kr_mixer *mixer);

// Gives the next samples, which may pass full scale. Silence follows the last sound. Returns 0, or
// one of libav's error codes.
int kr_mixer_read(kr_mixer *mixer, kr_sound_sample *samples, size_t count);

#endif
