// What --preset stands for. A preset sets how well things are drawn, and turns no effect on.
#include "batch/options.h"

typedef struct {
    int samples, light_samples, moments, quality;
    double cutoff;
} preset;

static const preset presets[] = {
    [KR_PRESET_DRAFT] = {1, 4, 4, 80, 0.02},
    [KR_PRESET_GOOD] = {16, 64, 16, 88, 0.001},
    [KR_PRESET_FINAL] = {64, 256, 32, 94, 0.001},
};

void kr_options_apply_preset(kr_options *options, const kr_options *stronger) {
    if (options->preset == KR_PRESET_NORMAL) {
        return;
    }
    kr_draw_settings *draw = &options->draw;
    if (options->preset == KR_PRESET_DRAFT) {
        draw->width = kr_options_has(stronger, "width") ? draw->width : (draw->width + 3) / 4 * 2;
        draw->height =
            kr_options_has(stronger, "height") ? draw->height : (draw->height + 3) / 4 * 2;
    }
    const preset *p = &presets[options->preset];
    draw->samples = kr_options_has(stronger, "samples") ? draw->samples : p->samples;
    draw->light_samples =
        kr_options_has(stronger, "light-samples") ? draw->light_samples : p->light_samples;
    draw->moments = kr_options_has(stronger, "moments") ? draw->moments : p->moments;
    draw->cutoff = kr_options_has(stronger, "cutoff") ? draw->cutoff : p->cutoff;
    options->quality = kr_options_has(stronger, "quality") ? options->quality : p->quality;
}
