// The options behind the public kr_options.
#ifndef KR_BATCH_OPTIONS_H
#define KR_BATCH_OPTIONS_H

#include "anim/factor.h"
#include "base/log.h"
#include "format/values.h"
#include "snapshot/settings.h"

#include <keyrender/keyrender.h>

typedef enum { KR_RENDERER_RAY, KR_RENDERER_GL } kr_renderer_kind;

typedef enum { KR_CAMERA_SCENE, KR_CAMERA_FIT } kr_camera_choice;

typedef KR_ARRAY(char *) kr_text_list;

struct kr_options {
    char *scene_path;
    kr_text_list key_paths, output_paths;
    char *root;
    bool strict;

    kr_motion_settings motion;
    kr_rate rate;
    double duration;        // seconds; NAN until the last clip ends
    double time;            // seconds; NAN for a film
    kr_frame_ranges frames; // none for all

    kr_renderer_kind renderer;
    kr_draw_settings draw;
    kr_camera_choice camera;
    bool half_angle;
    kr_vec3 background; // NAN for the scene's
    int threads;        // 0 for all that the process may use
};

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

// option_values.c
kr_option_reader kr_option_read_path, kr_option_add_path, kr_option_read_integer,
    kr_option_read_number, kr_option_read_choice, kr_option_turn_on, kr_option_turn_off,
    kr_option_read_rate, kr_option_read_frames, kr_option_read_colour;

#endif
