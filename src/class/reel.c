// The reel: every scene in turn, as a source of frames for the render job. It reads only pictures
// and videos that keyrender itself wrote, so no entry can hang it.
#include "class/labels.h"
#include "render/job.h"

#include <string.h>

#define CARD_SECONDS 3.0
#define FADE_SECONDS 0.2
enum { SHORTEST_FADED = 5 }; // a scene fades in and out if it lasts this many fades

typedef struct {
    const kr_class_run *run;
    kr_rows shown;
    size_t *starts; // each scene's first frame, and then the reel's count of frames
    size_t current; // the scene that `title` is of
    kr_title *title;
    kr_film_format format;
    KR_ARRAY(kr_sound) sounds;
    kr_text_list sound_paths;
} reel;

static size_t count_frames(const kr_class_run *run, const cJSON *row) {
    size_t frames = kr_row_count(row, "frames");
    if (frames > 0) {
        return kr_row_count(row, "held_frames") + frames;
    }
    double card = round(kr_rate_frames_in(run->options->rate, CARD_SECONDS));
    return (size_t)kr_clamp(card, 1, (double)run->most_frames);
}

// Only a shot file can have sound.
static void add_sound(reel *r, size_t index) {
    const cJSON *row = r->shown.items[index];
    size_t frames = kr_row_count(row, "frames");
    if (frames == 0 || !strcasestr(kr_row_text(row, "scene"), ".json")) {
        return;
    }
    kr_rate rate = r->run->options->rate;
    KR_PUSH(r->sound_paths, kr_row_video_path(row, r->run->out));
    kr_log silent;
    kr_log_open(&silent, (kr_reporter){0});
    if (kr_sound_check(KR_LAST(r->sound_paths), KR_NOWHERE, &silent, &(double){0})) {
        KR_PUSH(r->sounds, (kr_sound){.path = KR_LAST(r->sound_paths),
                                      .start = kr_rate_time_of(rate, r->starts[index + 1] - frames),
                                      .length = kr_rate_time_of(rate, frames),
                                      .volume = 1});
    }
    kr_log_close(&silent);
}

static bool is_ready(const void *context, size_t position) {
    const reel *r = context;
    return r->title && position < r->starts[r->current + 1];
}

// One title is held at a time, so memory does not grow with the class.
static kr_status start_scene(void *context, size_t position, KR_UNUSED bool *has_ended) {
    reel *r = context;
    while (position >= r->starts[r->current + 1]) {
        r->current++;
    }
    if (r->title) {
        kr_title_destroy(r->title);
    }
    r->title = kr_class_title(r->run, r->shown, r->current, r->format.width, r->format.height);
    return r->title ? KR_OK : KR_ERROR_USAGE;
}

// The reel's first frame stays bright, since players show it as the thumbnail.
static void fade(const reel *r, size_t position, kr_picture *picture) {
    double fade_frames = kr_rate_frames_in(r->run->options->rate, FADE_SECONDS);
    size_t start = r->starts[r->current];
    size_t end = r->starts[r->current + 1];
    double since_start = r->current == 0 ? INFINITY : (double)(position - start + 1);
    double share = fmin(since_start, (double)(end - position)) / fade_frames;
    if (share >= 1 || (double)(end - start) < SHORTEST_FADED * fade_frames) {
        return;
    }
    unsigned weight = (unsigned)(256 * share);
    for (size_t i = 0; i < kr_picture_bytes(picture); i++) {
        picture->pixels[i] = (uint8_t)(picture->pixels[i] * weight >> 8);
    }
}

static kr_status compose(void *context, kr_frame_work *work) {
    const reel *r = context;
    const cJSON *row = r->shown.items[r->current];
    size_t frame = work->position - r->starts[r->current];
    size_t held = kr_row_count(row, "held_frames");
    work->result = &work->composed;
    if (kr_row_count(row, "frames") == 0) {
        kr_frame_work_make_canvas(work, &r->format);
        kr_class_draw_card(r->title, &work->composed.picture);
    } else {
        char *path = frame < held ? kr_row_poster_path(row, r->run->out)
                                  : kr_row_frame_path(row, r->run->out, frame - held);
        kr_frame_release(&work->composed);
        if (!kr_class_load_picture(r->run, row, path, &work->composed)) {
            return KR_ERROR_INPUT;
        }
        kr_title_draw(r->title, 0, 1, &work->composed.picture);
    }
    fade(r, work->position, &work->composed.picture);
    return KR_OK;
}

// Just those that concern a video's file. The caller destroys them.
static kr_options *choose_options(const kr_class_run *run) {
    static const char *const names[] = {"preset", "quality", "audio", "threads", "fps"};
    kr_options *options = kr_options_create();
    for (size_t i = 0; i < KR_COUNT(names); i++) {
        const kr_given_option *given = kr_options_find_given(run->options, names[i]);
        if (given) {
            (void)kr_options_give(options, names[i], given->value, run->log);
        }
    }
    kr_options_settle(options, options);
    return options;
}

static kr_status encode(reel *r, const kr_timeline *timeline, char *path) {
    kr_sound_list sounds = {r->sounds.items, r->sounds.count,
                            kr_rate_time_of(timeline->rate, timeline->film_frames)};
    r->format.sounds = &sounds;
    kr_options *options = choose_options(r->run);
    kr_inputs inputs = {0};
    kr_run job = {.options = options,
                  .inputs = &inputs,
                  .timeline = timeline,
                  .log = r->run->log,
                  .monitor = r->run->monitor,
                  .sounds = &sounds};
    kr_frame_source source = {.context = r,
                              .format = r->format,
                              .is_ready = is_ready,
                              .get_ready = start_scene,
                              .compose = compose};
    kr_status status = kr_job_run(&job, &source, (kr_text_list){&path, 1, 1}, NULL);
    r->format.sounds = NULL;
    kr_options_destroy(options);
    return status;
}

kr_status kr_class_write_reel(const kr_class_run *run, kr_rows shown, char *path) {
    reel r = {run, shown, KR_NEW(size_t, shown.count + 1),
              .format = {.width = run->options->draw.width, .height = run->options->draw.height}};
    for (size_t i = 0; i < shown.count; i++) {
        r.starts[i + 1] = r.starts[i] + count_frames(run, shown.items[i]);
        add_sound(&r, i);
    }
    kr_timeline timeline;
    kr_status status = kr_timeline_choose(&timeline, run->options->rate, r.starts[shown.count],
                                          &(kr_frame_ranges){0}, run->log);
    if (status == KR_OK) {
        status = encode(&r, &timeline, path);
    }
    kr_timeline_release(&timeline);
    if (r.title) {
        kr_title_destroy(r.title);
    }
    kr_text_list_release(&r.sound_paths);
    free(r.sounds.items);
    free(r.starts);
    return status;
}
