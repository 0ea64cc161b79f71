// The options behind the public kr_options.
#ifndef KR_BATCH_OPTIONS_H
#define KR_BATCH_OPTIONS_H

#include "anim/factor.h"
#include "base/log.h"
#include "base/text.h"
#include "format/override.h"
#include "format/values.h"
#include "snapshot/settings.h"

#include <keyrender/keyrender.h>

typedef enum { KR_RENDERER_RAY, KR_RENDERER_GL } kr_renderer_kind;

typedef enum { KR_PRESET_NORMAL, KR_PRESET_DRAFT, KR_PRESET_GOOD, KR_PRESET_FINAL } kr_preset;

typedef KR_ARRAY(kr_override) kr_overrides;

typedef struct {
    int items[8]; // no choice has more
    size_t count;
} kr_choices;

typedef struct {
    const kr_option_info *info;
    char *value;
} kr_given_option;

struct kr_options {
    KR_ARRAY(kr_given_option) history; // to be played again over a shot file's options
    char *scene_path, *shot_path;
    kr_overrides overrides;
    kr_text_list key_paths, output_paths;
    char *root, *key_map_path;
    char *cues_path, *save_cues_path, *bake_path;
    bool strict, particles;

    kr_motion_settings motion;
    kr_rate rate;
    double duration;        // seconds; NAN until the last clip ends
    double time;            // seconds; NAN for a film
    kr_frame_ranges frames; // none for all

    kr_renderer_kind renderer;
    kr_draw_settings draw;
    char *camera, *camera_path, *look_at;
    bool half_angle;
    kr_vec3 background; // NAN for the scene's
    kr_vec3 zenith;     // NAN for a plain background
    char *sky_path;
    double shutter_degrees, soft_degrees;
    double aperture, focus; // a focus of 0 is on the target
    int threads;            // 0 for all that the process may use

    kr_preset preset;
    kr_shard shard;
    bool resume;

    char *sheet_path, *audio_path, *encoder;
    kr_text_list encoder_options;
    int quality;

    int tolerance, allowed_pixels;
    kr_choices factors, splines;
    kr_text_list track_names;
    double from, to, flatness; // the last two are NAN unless given
};

// Whether the option was set, under any of its names.
bool kr_options_has(const kr_options *options, const char *name);
// Sets all that was set in `given`.
void kr_options_replay(kr_options *options, const kr_options *given);
// A preset yields to what is said beside it or above it: flags, and for a shot's preset, the shot.
void kr_options_apply_preset(kr_options *options, const kr_options *stronger);
size_t kr_options_threads(const kr_options *options);

// How one option's value is read.
typedef struct kr_option kr_option;

typedef bool kr_option_reader(const kr_option *option, const char *value, void *field, kr_log *log);

struct kr_option {
    kr_option_info info;
    kr_option_reader *read;
    size_t field; // its offset in kr_options
    double least, most;
    const char *const *names; // of a choice, by enum; ends with NULL
    const int *numbering;     // the originals' numbers for those, from 1; ends with -1
};

// NULL if there is none of that name.
const kr_option *kr_option_find(const char *name);
// As kr_suggest.
char *kr_option_suggest(const char *name, const char *prefix);

// option_values.c
kr_option_reader kr_option_read_text, kr_option_add_text, kr_option_read_integer,
    kr_option_read_number, kr_option_read_choice, kr_option_turn_on, kr_option_turn_off,
    kr_option_read_rate, kr_option_read_frames, kr_option_read_colour, kr_option_read_choices,
    kr_option_add_override, kr_option_read_shard;

#endif
