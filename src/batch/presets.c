// What --preset stands for.
#include "batch/options.h"

static void apply_draft(kr_options *options, const kr_options *stronger) {
    kr_draw_settings *draw = &options->draw;
    if (!kr_options_has(stronger, "width") && !kr_options_has(stronger, "height")) {
        draw->width = (draw->width + 3) / 4 * 2;
        draw->height = (draw->height + 3) / 4 * 2;
    }
    draw->samples = kr_options_has(stronger, "samples") ? draw->samples : 1;
    draw->light_samples = kr_options_has(stronger, "light-samples") ? draw->light_samples : 4;
    draw->cutoff = kr_options_has(stronger, "cutoff") ? draw->cutoff : 0.02;
}

void kr_options_apply_preset(kr_options *options, const kr_options *stronger) {
    if (options->preset == KR_PRESET_DRAFT) {
        apply_draft(options, stronger);
    }
}
