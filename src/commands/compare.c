// One animation under several factors or splines, side by side.
#include "anim/analysis/deviation.h"
#include "commands/commands.h"
#include "media/lettering.h"
#include "output/outputs.h"
#include "render/job.h"
#include "render/shot_source.h"

enum { SHEET_MOMENTS = 5, MOST_SHEET_MOMENTS = 12, GAP = 2, SMALLEST_PANEL = 8 };

typedef struct {
    char *name;
    kr_rig rig;
    kr_playback *playback; // particles follow the motion, so each variant has its own
    kr_deviation deviation;
} variant;

typedef struct {
    const variant *variant;
    double seconds; // NAN for the frame's time
    int x, y;
} panel;

typedef struct {
    kr_shot_source shot; // first, so that the shot source's functions can be given the whole
    kr_run run;
    double last_seconds; // that any panel shows
    KR_ARRAY(variant) variants;
    KR_ARRAY(double) moments; // of a contact sheet; none for a film
    KR_ARRAY(kr_label) labels;
    KR_ARRAY(panel) panels;
    kr_picture background; // with the labels
} comparison;

static void add_variants(comparison *c, const kr_shot *shot) {
    const kr_options *options = c->run.options;
    bool by_spline = options->splines.count > 0;
    bool by_factor = options->factors.count > 0 || !by_spline;
    kr_choices factors = {{KR_FACTOR_MATRIX, KR_FACTOR_EULER, KR_FACTOR_CLOSEST, KR_FACTOR_LOG,
                           KR_FACTOR_QUATERNION, KR_FACTOR_SLERP},
                          6};
    if (options->factors.count > 0) {
        factors = options->factors;
    } else if (by_spline) {
        factors = (kr_choices){{(int)options->motion.factor}, 1};
    }
    kr_choices splines =
        by_spline ? options->splines : (kr_choices){{(int)options->motion.spline}, 1};
    if (factors.count > 1 && shot->scene.clips.count == 0) {
        kr_log_note(c->run.log, "no-keys", KR_NOWHERE,
                    "factors blend only .key files, and there is none here; try --splines");
    }
    kr_motion_settings settings = options->motion;
    for (size_t i = 0; i < factors.count * splines.count; i++) {
        settings.factor = (kr_factor)factors.items[i % factors.count];
        settings.spline = (kr_spline)splines.items[i / factors.count];
        variant v = {.name =
                         kr_text_format("%s%s%s", by_factor ? kr_factor_names[settings.factor] : "",
                                        by_factor && by_spline ? ", " : "",
                                        by_spline ? kr_spline_names[settings.spline] : "")};
        kr_shot_make_rig(shot, settings, c->run.log, &v.rig);
        KR_PUSH(c->variants, v);
    }
}

static bool make_variants(comparison *c, const kr_shot *shot) {
    size_t errors = c->run.log->errors;
    add_variants(c, shot);
    kr_motion_settings settings = c->run.options->motion;
    settings.factor = KR_FACTOR_SLERP;
    kr_rig reference;
    kr_shot_make_rig(shot, settings, c->run.log, &reference);
    for (size_t i = 0; i < c->variants.count; i++) {
        variant *v = &c->variants.items[i];
        v->playback = kr_playback_create(shot, &v->rig);
        v->deviation =
            kr_rig_measure_deviation(&v->rig, &reference, shot->evaluator.defaults.film_seconds);
    }
    kr_rig_release(&reference);
    return c->run.log->errors == errors;
}

// The frames asked for, or else the way from key to key where the variants differ most.
static void choose_moments(comparison *c, const kr_timeline *timeline) {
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
    const kr_draw_settings *draw = &c->run.options->draw;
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
    kr_draw_settings *panel_draw = &c->shot.draw;
    panel_draw->alpha = c->shot.source.format.has_alpha = false;
    panel_draw->passes = 0;
    panel_draw->width = cell_width - GAP;
    panel_draw->height = cell_height - strip;
    if (panel_draw->width < SMALLEST_PANEL || panel_draw->height < SMALLEST_PANEL) {
        kr_log_error(c->run.log, "usage", KR_NOWHERE,
                     "%dx%d is too small for %d pictures; raise --width and --height", draw->width,
                     draw->height, count);
        return false;
    }
    for (int i = 0; i < count; i++) {
        const variant *v = &c->variants.items[i % variants];
        kr_rectangle box = {i % columns * cell_width + GAP / 2, i / columns * cell_height,
                            panel_draw->width, strip};
        double seconds = c->moments.count > 0 ? c->moments.items[i / variants] : (double)NAN;
        KR_PUSH(c->panels, (panel){v, seconds, box.x, box.y + strip});
        KR_PUSH(c->labels,
                (kr_label){isnan(seconds) ? kr_text_format("%s", v->name)
                                          : kr_text_format("%s   %.3g s", v->name, seconds),
                           box});
    }
    c->background = kr_lettering_draw(draw->width, draw->height, c->labels.items, c->labels.count);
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

// The fingerprint takes in the layout too.
static kr_status open_source(void *context) {
    comparison *c = context;
    kr_status status = kr_shot_source_open(&c->shot);
    kr_digest *digest = kr_digest_start();
    kr_digest_add_text(digest, c->shot.source.fingerprint);
    kr_digest_add(digest, c->background.pixels, kr_picture_bytes(&c->background));
    for (size_t i = 0; i < c->panels.count; i++) {
        const panel *p = &c->panels.items[i];
        kr_motion_settings motion = p->variant->rig.settings;
        KR_DIGEST_NUMBERS(digest, motion.factor, motion.spline, p->seconds);
    }
    kr_digest_finish(digest, c->shot.source.fingerprint);
    return status;
}

static kr_status simulate(void *context, KR_UNUSED size_t position, KR_UNUSED bool *has_ended) {
    comparison *c = context;
    c->shot.is_simulated = true;
    kr_status status = KR_OK;
    for (size_t i = 0; status == KR_OK && i < c->variants.count; i++) {
        status = kr_playback_extend(c->variants.items[i].playback, c->last_seconds, &c->run);
    }
    return status;
}

static void prepare(void *context, kr_frame_work *work) {
    const comparison *c = context;
    double now = kr_timeline_seconds(c->run.timeline, work->position);
    for (size_t i = 0; i < c->panels.count; i++) {
        const panel *p = &c->panels.items[i];
        kr_shot_time instant = {&p->variant->playback->evaluator,
                                isnan(p->seconds) ? now : p->seconds, 1};
        kr_frame_work_add(work, c->shot.renderer, instant);
    }
}

static kr_status compose(void *context, kr_frame_work *work) {
    const comparison *c = context;
    kr_frame_work_make_canvas(work, &c->shot.source.format);
    kr_picture *canvas = &work->composed.picture;
    kr_picture_paste(canvas, &c->background, 0, 0);
    for (size_t i = 0; i < c->panels.count; i++) {
        kr_picture_paste(canvas, &work->drawings.items[i].frame.picture, c->panels.items[i].x,
                         c->panels.items[i].y);
    }
    work->result = &work->composed;
    return KR_OK;
}

// A single picture of a film is a sheet of several moments.
static kr_status draw(comparison *c, kr_text_list paths) {
    const kr_options *options = c->run.options;
    const kr_timeline *film = c->run.timeline;
    kr_timeline sheet = {film->rate, .film_frames = 1, .chosen_count = 1};
    if (film->chosen_count > 1 && kr_paths_are_stills(paths)) {
        choose_moments(c, film);
        sheet.still_time = kr_timeline_seconds(film, 0);
        c->run.timeline = &sheet;
    }
    kr_frame_source *source = &c->shot.source;
    source->open = open_source;
    source->get_ready = simulate;
    source->prepare = prepare;
    source->compose = compose;
    source->warn_of_empty_view = NULL;
    const char *sheet_path = kr_options_outputs_are_from_file(options) ? NULL : options->sheet_path;
    kr_status status = lay_out(c) ? kr_job_run(&c->run, source, paths, sheet_path) : KR_ERROR_USAGE;
    c->run.timeline = film;
    return status;
}

static void release(comparison *c) {
    kr_shot_source_release(&c->shot);
    for (size_t i = 0; i < c->variants.count; i++) {
        free(c->variants.items[i].name);
        kr_playback_destroy(c->variants.items[i].playback);
        kr_rig_release(&c->variants.items[i].rig);
    }
    for (size_t i = 0; i < c->labels.count; i++) {
        free(c->labels.items[i].text);
    }
    free(c->variants.items);
    free(c->moments.items);
    free(c->labels.items);
    free(c->panels.items);
    kr_picture_release(&c->background);
}

kr_status kr_command_compare(const kr_run *run, kr_playback *playback, char **table) {
    *table = NULL;
    if (kr_options_are_live(run->options)) {
        kr_log_error(run->log, "usage", KR_NOWHERE, "compare takes cues from a file, not live");
        return KR_ERROR_USAGE;
    }
    comparison c = {.run = *run, .last_seconds = kr_timeline_last_seconds(run->timeline)};
    kr_status status = kr_shot_source_make(&c.shot, &c.run, playback);
    if (status == KR_OK) {
        bool is_still = !isnan(run->timeline->still_time);
        char *fallback = kr_run_default_output(run, is_still ? "-compare.png" : "-compare.mp4");
        status = make_variants(&c, playback->shot) ? draw(&c, kr_run_outputs_or(run, &fallback))
                                                   : KR_ERROR_INPUT;
        free(fallback);
    }
    if (status == KR_OK) {
        *table = make_table(&c);
    }
    release(&c);
    return status;
}
