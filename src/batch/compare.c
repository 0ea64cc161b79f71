// One animation under several factors or splines, side by side.
#include "actors/planner.h"
#include "anim/analysis/deviation.h"
#include "batch/direction.h"
#include "batch/layout.h"
#include "batch/outputs.h"
#include "batch/simulation.h"
#include "media/lettering.h"

enum { SHEET_MOMENTS = 5, MOST_SHEET_MOMENTS = 12, GAP = 2, SMALLEST_PANEL = 8 };

typedef struct {
    char *name;
    kr_rig rig;
    kr_bake bake;
    kr_evaluator shot;
    kr_deviation deviation;
} variant;

typedef struct {
    kr_project *project;
    KR_ARRAY(variant) variants;
    KR_ARRAY(double) moments; // of a contact sheet; none for a film
    KR_ARRAY(kr_label) labels;
    kr_layout layout;
} comparison;

static void make_variants(comparison *c) {
    const kr_options *options = c->project->options;
    const kr_choices all_factors = {{KR_FACTOR_MATRIX, KR_FACTOR_EULER, KR_FACTOR_CLOSEST,
                                     KR_FACTOR_LOG, KR_FACTOR_QUATERNION, KR_FACTOR_SLERP},
                                    6};
    bool by_spline = options->splines.count > 0;
    bool by_factor = options->factors.count > 0 || !by_spline;
    kr_choices factors = options->factors.count > 0 ? options->factors : all_factors;
    factors = by_factor ? factors : (kr_choices){{(int)options->motion.factor}, 1};
    kr_choices splines =
        by_spline ? options->splines : (kr_choices){{(int)options->motion.spline}, 1};

    if (factors.count > 1 && c->project->scene.clips.count == 0) {
        kr_log_note(&c->project->log, "no-keys", KR_NOWHERE,
                    "factors blend only .key files, and there is none here; try --splines");
    }
    kr_motion_settings settings = options->motion;
    settings.factor = KR_FACTOR_SLERP;
    kr_rig reference = kr_rig_create(&c->project->scene, &c->project->script, settings);
    kr_rig_place_actors(&reference);
    kr_project_direct_rig(c->project, &reference, &c->project->log);
    for (size_t i = 0; i < factors.count * splines.count; i++) {
        settings.factor = (kr_factor)factors.items[i % factors.count];
        settings.spline = (kr_spline)splines.items[i / factors.count];
        variant v = {kr_text_format("%s%s%s", by_factor ? kr_factor_names[settings.factor] : "",
                                    by_factor && by_spline ? ", " : "",
                                    by_spline ? kr_spline_names[settings.spline] : ""),
                     kr_rig_create(&c->project->scene, &c->project->script, settings),
                     .shot = c->project->shot};
        kr_rig_place_actors(&v.rig);
        kr_project_direct_rig(c->project, &v.rig, &c->project->log);
        v.deviation =
            kr_rig_measure_deviation(&v.rig, &reference, c->project->shot.defaults.film_seconds);
        KR_PUSH(c->variants, v);
    }
    for (size_t i = 0; i < c->variants.count; i++) { // they no longer move
        c->variants.items[i].shot.rig = &c->variants.items[i].rig;
    }
    kr_rig_release(&reference);
}

// Particles follow the motion, so each variant has its own.
static kr_status simulate(comparison *c, kr_observer observer) {
    kr_status status = c->project->log.errors == 0 ? KR_OK : KR_ERROR_INPUT;
    for (size_t i = 0; status == KR_OK && c->project->bake.count > 0 && i < c->variants.count;
         i++) {
        variant *v = &c->variants.items[i];
        v->bake = kr_bake_create(&v->rig);
        v->shot.bake = &v->bake;
        status = kr_project_extend_bake(c->project, &v->bake, kr_project_last_seconds(c->project),
                                        observer);
    }
    return status;
}

// The frames asked for, or else the way from key to key where the variants differ most.
static void choose_moments(comparison *c) {
    const kr_timeline *timeline = &c->project->timeline;
    if (timeline->chosen) {
        size_t count = (size_t)kr_min(MOST_SHEET_MOMENTS, (double)timeline->chosen_count);
        for (size_t i = 0; i < count; i++) {
            KR_PUSH(c->moments,
                    kr_timeline_seconds(timeline, i * (timeline->chosen_count - 1) / (count - 1)));
        }
        return;
    }
    kr_deviation worst = {.worst_to = kr_timeline_seconds(timeline, timeline->chosen_count - 1)};
    for (size_t i = 0; i < c->variants.count; i++) {
        worst = c->variants.items[i].deviation.worst_size > worst.worst_size
                    ? c->variants.items[i].deviation
                    : worst;
    }
    for (int i = 0; i < SHEET_MOMENTS; i++) {
        KR_PUSH(c->moments,
                worst.worst_from + (worst.worst_to - worst.worst_from) * i / (SHEET_MOMENTS - 1));
    }
}

// A sheet has a column for each variant and a row for each moment. A film has a grid.
static bool lay_out(comparison *c) {
    const kr_draw_settings *draw = &c->project->options->draw;
    int variants = (int)c->variants.count;
    int count = variants * (int)kr_max(1, (double)c->moments.count);
    int columns = c->moments.count > 0 || variants <= 3 ? variants : (int)ceil(sqrt(variants));
    if (columns < 1) {
        return false;
    }
    int rows = (count + columns - 1) / columns;
    int cell_width = draw->width / columns;
    int cell_height = draw->height / rows;
    int strip = (int)kr_clamp(kr_min(cell_width / 9.0, cell_height / 7.0), 8, 64);
    c->layout.draw = *draw;
    c->layout.draw.alpha = false;
    c->layout.draw.width = cell_width - GAP;
    c->layout.draw.height = cell_height - strip;
    if (c->layout.draw.width < SMALLEST_PANEL || c->layout.draw.height < SMALLEST_PANEL) {
        kr_log_error(&c->project->log, "usage", KR_NOWHERE,
                     "%dx%d is too small for %d pictures; raise --width and --height", draw->width,
                     draw->height, count);
        return false;
    }
    for (int i = 0; i < count; i++) {
        const variant *v = &c->variants.items[i % variants];
        kr_rectangle box = {i % columns * cell_width + GAP / 2, i / columns * cell_height,
                            c->layout.draw.width, strip};
        double seconds = c->moments.count > 0 ? c->moments.items[i / variants] : (double)NAN;
        KR_PUSH(c->layout.panels, (kr_panel){&v->shot, seconds, box.x, box.y + strip});
        KR_PUSH(c->labels,
                (kr_label){isnan(seconds) ? kr_text_format("%s", v->name)
                                          : kr_text_format("%s   %.3g s", v->name, seconds),
                           box});
    }
    c->layout.backdrop =
        kr_lettering_draw(draw->width, draw->height, c->labels.items, c->labels.count);
    return true;
}

static char *make_table(const comparison *c) {
    kr_text text = {0};
    kr_text_append(&text, "%-24s %12s %9s %13s %9s\n", "from slerp", "scale error", "degrees",
                   "mean degrees", "shift");
    for (size_t i = 0; i < c->variants.count; i++) {
        const variant *v = &c->variants.items[i];
        kr_text_append(&text, "%-24s %11.2f%% %9.3f %13.3f %9.3f\n", v->name,
                       100 * v->deviation.scale_error, v->deviation.largest_degrees,
                       v->deviation.mean_degrees, v->deviation.largest_shift);
    }
    return kr_text_take(&text);
}

static void release(comparison *c) {
    for (size_t i = 0; i < c->variants.count; i++) {
        free(c->variants.items[i].name);
        kr_bake_release(&c->variants.items[i].bake);
        kr_rig_release(&c->variants.items[i].rig);
    }
    for (size_t i = 0; i < c->labels.count; i++) {
        free(c->labels.items[i].text);
    }
    free(c->variants.items);
    free(c->moments.items);
    free(c->labels.items);
    free(c->layout.panels.items);
    kr_picture_release(&c->layout.backdrop);
}

kr_status kr_project_compare(kr_project *project, kr_observer observer, char **table) {
    if (kr_options_are_live(project->options)) {
        kr_log_error(&project->log, "usage", KR_NOWHERE,
                     "compare takes cues from a file, not live");
        return KR_ERROR_USAGE;
    }
    comparison c = {.project = project};
    kr_timeline film = project->timeline;
    kr_text_list named = project->options->output_paths;
    char *fallback = kr_project_default_output(project, isnan(film.still_time) ? "-compare.mp4"
                                                                               : "-compare.png");
    project->options->output_paths = kr_project_outputs_or(project, &fallback);
    char *sheet_path = project->options->sheet_path;
    project->options->sheet_path = project->shot_names_outputs ? NULL : sheet_path;
    make_variants(&c);
    kr_status status = simulate(&c, observer);
    if (film.chosen_count > 1 && kr_outputs_are_stills(&project->options->output_paths)) {
        choose_moments(&c);
        project->timeline = (kr_timeline){film.rate, kr_timeline_seconds(&film, 0),
                                          .film_frames = 1, .chosen_count = 1};
    }
    if (status == KR_OK) {
        status =
            lay_out(&c) ? kr_project_render_layout(project, &c.layout, observer) : KR_ERROR_USAGE;
    }
    *table = status == KR_OK ? make_table(&c) : NULL;
    project->timeline = film;
    project->options->output_paths = named;
    project->options->sheet_path = sheet_path;
    free(fallback);
    release(&c);
    return status;
}
