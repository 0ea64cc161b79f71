// What follows from the options, taken together.
#include "base/limits.h"
#include "base/threads.h"
#include "options/options.h"

#include <string.h>

// A preset sets how well things are drawn, and turns no effect on. The renderer's row has its
// samples and depth.
static const struct {
    int light_samples, moments, quality;
    double cutoff;
} presets[KR_PRESET_COUNT] = {
    [KR_PRESET_NORMAL] = {32, 8, 80, 0.001},
    [KR_PRESET_DRAFT] = {4, 4, 80, 0.02},
    [KR_PRESET_GOOD] = {64, 16, 88, 0.001},
    [KR_PRESET_FINAL] = {256, 32, 94, 0.001},
};

// Video needs even sizes.
static int halve(int pixels) {
    return (pixels + 3) / 4 * 2;
}

// `stronger` holds the options that the preset must leave alone.
static void apply_preset(kr_options *options, const kr_options *stronger) {
    kr_draw_settings *draw = &options->draw;
    const kr_backend *backend = kr_backends[options->renderer];
    int preset = options->preset;
    if (preset == KR_PRESET_DRAFT && !kr_options_has(stronger, "width")) {
        draw->width = halve(draw->width);
    }
    if (preset == KR_PRESET_DRAFT && !kr_options_has(stronger, "height")) {
        draw->height = halve(draw->height);
    }
    if (!kr_options_has(stronger, "samples")) {
        draw->samples = backend->samples[preset];
    }
    if (!kr_options_has(options, "depth")) {
        draw->depth = backend->depth[preset];
    }
    if (!kr_options_has(stronger, "light-samples")) {
        draw->light_samples = presets[preset].light_samples;
    }
    if (!kr_options_has(stronger, "moments")) {
        draw->moments = presets[preset].moments;
        draw->adds_moments = backend->adds_moments && draw->samples == KR_ADAPTIVE_SAMPLES;
    }
    if (!kr_options_has(stronger, "cutoff")) {
        draw->cutoff = presets[preset].cutoff;
    }
    if (!kr_options_has(stronger, "quality")) {
        options->quality = presets[preset].quality;
    }
}

void kr_options_settle(kr_options *options, const kr_options *flags) {
    bool flags_name_preset = kr_options_has(flags, "preset") && options->preset != KR_PRESET_NORMAL;
    apply_preset(options, flags_name_preset ? flags : options);
    kr_draw_settings *draw = &options->draw;
    if (options->viewer) {
        draw->shadows = false;
        draw->cull_back_faces = true;
        draw->depth = kr_options_has(flags, "depth") ? draw->depth : 0;
    }
    draw->shutter = kr_rate_time_of(options->rate, 1) * options->shutter_degrees / 360;
    draw->softness = kr_radians(options->soft_degrees);
    for (size_t i = 0; i < options->passes.count; i++) {
        draw->passes |= 1U << options->passes.items[i];
    }
}

static void note_television_rate(const kr_options *options, kr_log *log) {
    const kr_given_option *given = kr_options_find_given(options, "fps");
    double rate = kr_rate_frames_in(options->rate, 1);
    double whole = round(rate * 1.001);
    bool is_near = whole >= 24 && fabs(rate - whole / 1.001) < 0.005;
    if (given && is_near && 1001 % options->rate.seconds != 0) {
        kr_log_note(log, "television-rate", KR_NOWHERE,
                    "--fps %s is taken as written; television's rate is %.0f000/1001", given->value,
                    whole);
    }
}

void kr_options_review(const kr_options *options, kr_command command, kr_log *log) {
    for (size_t i = 0; kr_option_row(i); i++) {
        const kr_option *row = kr_option_row(i);
        const kr_given_option *given = kr_options_find_given(options, row->info.name);
        if (given && !given->is_from_file && !(kr_option_commands(row) & command)) {
            kr_log_note(log, "unused-option", KR_NOWHERE, "--%s is not used by this command",
                        given->option->info.name);
        }
    }
    note_television_rate(options, log);
}

size_t kr_options_threads(const kr_options *options) {
    return options->threads > 0 ? (size_t)options->threads : kr_threads_available();
}

bool kr_options_are_live(const kr_options *options) {
    return options->cues_path && strcmp(options->cues_path, "-") == 0;
}

bool kr_options_stream_video(const kr_options *options) {
    for (size_t i = 0; i < options->output_paths.count; i++) {
        if (strcmp(options->output_paths.items[i], "-") == 0) {
            return true;
        }
    }
    return false;
}

bool kr_options_outputs_are_from_file(const kr_options *options) {
    const kr_given_option *out = kr_options_find_given(options, "out");
    const kr_given_option *sheet = kr_options_find_given(options, "sheet");
    return (out && out->is_from_file) || (sheet && sheet->is_from_file);
}

kr_status kr_options_check_size(const kr_options *options, kr_log *log) {
    if (options->draw.width * options->draw.height <= KR_MAX_PICTURE_PIXELS) {
        return KR_OK;
    }
    kr_log_error(log, "limit", KR_NOWHERE, "a picture of %dx%d passes the limit of %d pixels",
                 options->draw.width, options->draw.height, KR_MAX_PICTURE_PIXELS);
    return KR_ERROR_INPUT;
}
