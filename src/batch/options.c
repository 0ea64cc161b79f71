#include "batch/options.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "base/threads.h"

#include <string.h>

static const char *const renderer_names[] = {"ray", "gl", NULL};
static const char *const preset_names[] = {"normal", "draft", "good", "final", NULL};
static const char *const simd_names[] = {"auto", "baseline", NULL};
static const char *const gl_context_names[] = {"auto", "osmesa", "egl", NULL};

static const int factors_of_2018[] = {KR_FACTOR_MATRIX, KR_FACTOR_EULER,      KR_FACTOR_CLOSEST,
                                      KR_FACTOR_LOG,    KR_FACTOR_QUATERNION, -1};
static const int factors_of_2020[] = {KR_FACTOR_MATRIX, KR_FACTOR_CLOSEST,    KR_FACTOR_EULER,
                                      KR_FACTOR_LOG,    KR_FACTOR_QUATERNION, -1};
static const int interpolants[] = {KR_SPLINE_NEAREST, KR_SPLINE_LINEAR, KR_SPLINE_CATMULL_ROM,
                                   KR_SPLINE_BSPLINE, -1};

#define INTO(member) .field = offsetof(kr_options, member)
#define INTEGER(member, low, high)                                                                 \
    kr_option_read_integer, INTO(member), .least = (low), .most = (high)
#define NUMBER(member, low, high)                                                                  \
    kr_option_read_number, INTO(member), .least = (low), .most = (high)
#define CHOICE(member, choices) kr_option_read_choice, INTO(member), .names = (choices)

static const char input[] = "Input";
static const char motion[] = "Motion";
static const char frames[] = "Frames";
static const char picture[] = "Picture";
static const char effects[] = "Effects";
static const char output[] = "Output";
static const char courses[] = "The courses' flags";

// clang-format off
static const kr_option table[] = {
    {{"in", "FILE", "a .ray scene, a mesh or a BVH file", input, NULL, false}, kr_option_read_text, INTO(scene_path)},
    {{"key", "FILE", "keys in place of the scene's; a later one plays over the joints it names",
      input, NULL, true}, kr_option_add_text, INTO(key_paths)},
    {{"key-map", "FILE", "renames the keys' joints: a key's name and a scene's on each line",
      input, NULL, false}, kr_option_read_text, INTO(key_map_path)},
    {{"shot", "FILE", "a JSON shot file; flags override its options", input, NULL, false},
     kr_option_read_text, INTO(shot_path)},
    {{"set", "NAME=V", "hold a variable, JOINT.PROPERTY or camera.PROPERTY, and print it as a key",
      input, NULL, true}, kr_option_add_override, INTO(overrides)},
    {{"root", "DIR", "confine the files that a scene or shot names to this folder",
      input, NULL, false},
     kr_option_read_text, INTO(root)},
    {{"strict", NULL, "make warnings fail", input, NULL, false}, kr_option_turn_on, INTO(strict)},

    {{"factor", "NAME", "matrix (default), euler, closest, quaternion, log or slerp",
      motion, NULL, false}, CHOICE(motion.factor, kr_factor_names), .numbering = factors_of_2018},
    {{"spline", "NAME", "nearest, linear (default), catmull-rom, bspline, bezier or monotone",
      motion, NULL, false}, CHOICE(motion.spline, kr_spline_names)},
    {{"wrap", "NAME", "loop (default), or clamp to play once and hold", motion, NULL, false},
     CHOICE(motion.wrap, kr_wrap_names)},
    {{"euler-order", "AXES", "the axes as they are applied (default xyz)", motion, NULL, false},
     CHOICE(motion.euler_order, kr_euler_order_names)},
    {{"cues", "FILE", "cues for the shot's actors; - takes them live from standard input",
      motion, NULL, false}, kr_option_read_text, INTO(cues_path)},
    {{"save-cues", "FILE", "keep the live cues with their times, for --cues to replay",
      motion, NULL, false}, kr_option_read_text, INTO(save_cues_path)},
    {{"no-particles", NULL, "neither simulate nor draw particles and springs", motion, NULL, false},
     kr_option_turn_off, INTO(particles)},
    {{"bake", "FILE", "keep the simulation in this .bake file, and reuse it while it is current",
      motion, NULL, false}, kr_option_read_text, INTO(bake_path)},

    {{"fps", "RATE", "frames a second: 24, 29.97 or 30000/1001 (default 30)", frames, NULL, false},
     kr_option_read_rate, INTO(rate)},
    {{"duration", "SECONDS", "the film's length (default: until the last clip ends)",
      frames, NULL, false}, NUMBER(duration, 0, 1e9)},
    {{"frames", "LIST", "only these frames, as in 0-99x2,150", frames, NULL, false},
     kr_option_read_frames, INTO(frames)},
    {{"shard", "I/N", "only every Nth of those, from the Ith; I counts from 0", frames, NULL, false},
     kr_option_read_shard, INTO(shard)},
    {{"resume", NULL, "keep PNG frames that are whole and from these inputs and options",
      frames, NULL, false}, kr_option_turn_on, INTO(resume)},
    {{"time", "SECONDS", "one picture or pose, at this time", frames, NULL, false},
     NUMBER(time, -1e9, 1e9)},

    {{"preset", "NAME", "draft (half the size, one sample), normal (default), good or final",
      picture, NULL, false}, CHOICE(preset, preset_names)},
    {{"renderer", "NAME", "ray (default) or gl", picture, NULL, false},
     CHOICE(renderer, renderer_names)},
    {{"width", "PIXELS", "default 1280", picture, NULL, false},
     INTEGER(draw.width, 1, KR_MAX_PICTURE_SIDE)},
    {{"height", "PIXELS", "default 720", picture, NULL, false},
     INTEGER(draw.height, 1, KR_MAX_PICTURE_SIDE)},
    {{"samples", "N", "samples a pixel; 1 is its centre alone (default: adaptive, 4 in gl)",
      picture, NULL, false}, INTEGER(draw.samples, 1, KR_MAX_SAMPLES)},
    {{"depth", "N", "mirror and refraction bounces (default 5)", picture, NULL, false},
     INTEGER(draw.depth, 0, KR_MAX_DEPTH)},
    {{"cutoff", "WEIGHT", "follow no bounce this faint (default 0.001)", picture, NULL, false},
     NUMBER(draw.cutoff, 0, 1)},
    {{"no-shadows", NULL, "cast no shadows", picture, NULL, false},
     kr_option_turn_off, INTO(draw.shadows)},
    {{"light-samples", "N", "rays from a pixel to each soft light (default 32)", picture, NULL, false},
     INTEGER(draw.light_samples, 1, KR_MAX_SAMPLES)},
    {{"cull", NULL, "hide opaque back faces, as the courses' viewer does", picture, NULL, false},
     kr_option_turn_on, INTO(draw.cull_back_faces)},
    {{"camera", "NAME", "scene, fit, follow, orbit, or one of the shot's", picture, NULL, false},
     kr_option_read_text, INTO(camera)},
    {{"camera-path", "FILE", "fly through the points of a text file, x y z a line",
      picture, NULL, false}, kr_option_read_text, INTO(camera_path)},
    {{"look-at", "WHAT", "turn the camera to a point, x,y,z, or to a joint", picture, NULL, false},
     kr_option_read_text, INTO(look_at)},
    {{"half-angle", NULL, "the scene's camera angle is half the view, as old pages say",
      picture, NULL, false}, kr_option_turn_on, INTO(half_angle)},
    {{"background", "COLOUR", "white, black, '#ff8000' or 1,0.5,0 (default: the scene's)",
      picture, NULL, false}, kr_option_read_colour, INTO(background)},
    {{"cplx", "N", "gl: the most segments around a curved shape (default 96)", picture, NULL, false},
     INTEGER(draw.complexity, 3, KR_MAX_COMPLEXITY)},
    {{"gl-context", "NAME", "gl: auto (default), osmesa or egl", picture, NULL, false},
     CHOICE(draw.gl_context, gl_context_names)},

    {{"shutter", "DEGREES", "motion blur: 360 is open for the whole frame (default 0)",
      effects, NULL, false}, NUMBER(shutter_degrees, 0, 360)},
    {{"moments", "N", "instants drawn while the shutter is open (default 8)", effects, NULL, false},
     INTEGER(draw.moments, 1, KR_MAX_MOMENTS)},
    {{"aperture", "SIZE", "depth of field: the lens's diameter, in the scene's units (default 0)",
      effects, NULL, false}, NUMBER(aperture, 0, 1e15)},
    {{"focus", "DISTANCE", "what is sharp (default: the camera's target, or the action)",
      effects, NULL, false}, NUMBER(focus, 1e-9, 1e15)},
    {{"soft-shadows", "DEGREES", "the apparent radius of lights that have none (default 0)",
      effects, NULL, false}, NUMBER(soft_degrees, 0, 45)},
    {{"occlusion", "DISTANCE", "surfaces this near shade each other from ambient light (default 0)",
      effects, NULL, false}, NUMBER(draw.occlusion, 0, 1e15)},
    {{"sky", "COLOUR", "the zenith's colour, which fades to the background at the horizon",
      effects, NULL, false}, kr_option_read_colour, INTO(zenith)},
    {{"sky-picture", "FILE", "a panorama, twice as wide as high, in place of the background",
      effects, NULL, false}, kr_option_read_text, INTO(sky_path)},
    {{"glow", "AMOUNT", "bright pixels bleed into their neighbours; try 0.5 (default 0)",
      effects, NULL, false}, NUMBER(draw.glow, 0, 10)},

    {{"out", "PATH", ".mp4 .mov .mkv .webm .gif .y4m or -; .png .jpg .bmp, numbered as f_%04d.png",
      output, NULL, true}, kr_option_add_text, INTO(output_paths)},
    {{"sheet", "PATH", "a contact sheet of up to 30 frames", output, NULL, false},
     kr_option_read_text, INTO(sheet_path)},
    {{"alpha", NULL, "make the background of PNG files transparent", output, NULL, false},
     kr_option_turn_on, INTO(draw.alpha)},
    {{"audio", "FILE", "a sound track, cut or padded to the film", output, NULL, false},
     kr_option_read_text, INTO(audio_path)},
    {{"quality", "N", "of video and JPEG, from 0 to 100 (default 80)", output, NULL, false},
     INTEGER(quality, 0, 100)},
    {{"encoder", "NAME", "FFmpeg's name for another video encoder", output, NULL, false},
     kr_option_read_text, INTO(encoder)},
    {{"encoder-option", "K=V", "passed to the video encoder, as in preset=slow", output, NULL, true},
     kr_option_add_text, INTO(encoder_options)},
    {{"threads", "N", "default: the CPUs that the process may use", output, NULL, false},
     INTEGER(threads, 1, KR_MAX_THREADS)},
    {{"simd", "NAME", "auto (default) or baseline; the pixels are the same", output, NULL, false},
     CHOICE(draw.simd, simd_names)},

    {{"factors", "A,B", "the factors to show (default: all, unless --splines is given)",
      "compare", NULL, false}, kr_option_read_choices, INTO(factors), .names = kr_factor_names},
    {{"splines", "A,B", "the splines to show", "compare", NULL, false},
     kr_option_read_choices, INTO(splines), .names = kr_spline_names},

    {{"track", "NAME", "what to plot: Head, Head.rotate, a variable... (default: the root joint)",
      "curves", NULL, true}, kr_option_add_text, INTO(track_names)},
    {{"from", "SECONDS", "default 0", "curves", NULL, false}, NUMBER(from, -1e9, 1e9)},
    {{"to", "SECONDS", "default: the film's end", "curves", NULL, false}, NUMBER(to, -1e9, 1e9)},
    {{"flatness", "ERROR", "how far the lines may stray (default: 0.1% of each track's range)",
      "curves", NULL, false}, NUMBER(flatness, 1e-9, 1e9)},

    {{"tolerance", "LEVELS", "how far a channel may differ, of 255 (default 0)", "diff", NULL, false},
     INTEGER(tolerance, 0, 255)},
    {{"allow", "PIXELS", "how many in a frame may differ by more (default 0)", "diff", NULL, false},
     INTEGER(allowed_pixels, 0, KR_MAX_PICTURE_PIXELS)},

    {{"rLimit", "N", "--depth", courses, "depth", false}, INTEGER(draw.depth, 0, KR_MAX_DEPTH)},
    {{"cLimit", "WEIGHT", "--cutoff", courses, "cutoff", false}, NUMBER(draw.cutoff, 0, 1e9)},
    {{"cutOff", "WEIGHT", "--cutoff", courses, "cutoff", false}, NUMBER(draw.cutoff, 0, 1e9)},
    {{"lSamples", "N", "--light-samples", courses, "light-samples", false},
     INTEGER(draw.light_samples, 1, KR_MAX_SAMPLES)},
    {{"parameter", "N", "1 matrix, 2 closest, 3 euler, 4 log, 5 quaternion (--factor N swaps 2, 3)",
      courses, "factor", false}, CHOICE(motion.factor, kr_factor_names),
     .numbering = factors_of_2020},
    {{"interpolant", "N", "1 nearest, 2 linear, 3 catmull-rom, 4 bspline", courses, "spline", false},
     CHOICE(motion.spline, kr_spline_names), .numbering = interpolants},
};
// clang-format on

const char *kr_version(void) {
    return KR_VERSION;
}

const kr_option_info *kr_option_at(size_t index) {
    return index < KR_COUNT(table) ? &table[index].info : NULL;
}

kr_options *kr_options_create(void) {
    kr_options *options = KR_NEW(kr_options, 1);
    *options = (kr_options){.motion.spline = KR_SPLINE_LINEAR,
                            .particles = true,
                            .rate = {30, 1},
                            .duration = NAN,
                            .time = NAN,
                            .to = NAN,
                            .quality = 80,
                            .flatness = NAN,
                            .background = kr_vec3_make(NAN, NAN, NAN),
                            .zenith = {.at = {NAN, NAN, NAN}},
                            .draw = {.width = 1280,
                                     .height = 720,
                                     .samples = KR_ADAPTIVE_SAMPLES,
                                     .depth = 5,
                                     .cutoff = 0.001,
                                     .light_samples = 32,
                                     .complexity = 96,
                                     .moments = 8,
                                     .shadows = true}};
    return options;
}

void kr_options_destroy(kr_options *options) {
    if (options) {
        kr_text_list_release(&options->key_paths);
        kr_text_list_release(&options->output_paths);
        kr_text_list_release(&options->track_names);
        for (size_t i = 0; i < options->history.count; i++) {
            free(options->history.items[i].value);
        }
        for (size_t i = 0; i < options->overrides.count; i++) {
            free(options->overrides.items[i].name);
        }
        free(options->history.items);
        free(options->overrides.items);
        free(options->scene_path);
        free(options->shot_path);
        free(options->camera);
        free(options->camera_path);
        free(options->look_at);
        free(options->sheet_path);
        free(options->audio_path);
        free(options->encoder);
        kr_text_list_release(&options->encoder_options);
        free(options->root);
        free(options->cues_path);
        free(options->save_cues_path);
        free(options->bake_path);
        free(options->key_map_path);
        free(options->sky_path);
        free(options->frames.items);
        free(options);
    }
}

const kr_option *kr_option_find(const char *name) {
    for (size_t i = 0; i < KR_COUNT(table); i++) {
        if (strcmp(name, table[i].info.name) == 0) {
            return &table[i];
        }
    }
    return NULL;
}

char *kr_option_suggest(const char *name, const char *prefix) {
    const char *names[KR_COUNT(table) + 1] = {0};
    for (size_t i = 0; i < KR_COUNT(table); i++) {
        names[i] = table[i].info.name;
    }
    return kr_suggest(name, names, prefix);
}

bool kr_options_has(const kr_options *options, const char *name) {
    for (size_t i = 0; i < options->history.count; i++) {
        const kr_option_info *info = options->history.items[i].info;
        if (strcmp(info->same_as ? info->same_as : info->name, name) == 0) {
            return true;
        }
    }
    return false;
}

void kr_options_replay(kr_options *options, const kr_options *given) {
    for (size_t i = 0; i < given->history.count; i++) {
        kr_options_set(options, given->history.items[i].info->name, given->history.items[i].value,
                       (kr_reporter){0});
    }
}

size_t kr_options_threads(const kr_options *options) {
    return options->threads > 0 ? (size_t)options->threads : kr_threads_available();
}

static bool set_option(kr_options *options, const char *name, const char *value, kr_log *log) {
    const kr_option *option = kr_option_find(name);
    if (!option) {
        char *hint = kr_option_suggest(name, "--");
        kr_log_error(log, "unknown-word", KR_NOWHERE, "unknown option '--%s'%s", name, hint);
        free(hint);
        return false;
    }
    if (!value != !option->info.value) {
        kr_log_error(log, "usage", KR_NOWHERE, "--%s %s value", name,
                     value ? "takes no" : "needs a");
        return false;
    }
    if (!option->read(option, value, (char *)options + option->field, log)) {
        return false;
    }
    KR_PUSH(options->history,
            (kr_given_option){&option->info, value ? kr_text_format("%s", value) : NULL});
    return true;
}

kr_status kr_options_set(kr_options *options, const char *name, const char *value,
                         kr_reporter reporter) {
    kr_log log;
    kr_log_open(&log, reporter);
    bool set = set_option(options, name, value, &log);
    kr_log_close(&log);
    return set ? KR_OK : KR_ERROR_USAGE;
}
