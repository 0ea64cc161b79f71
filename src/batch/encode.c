// Makes videos from PNG frames, once all of them are known to be whole and of one render.
#include "base/file.h"
#include "base/limits.h"
#include "base/threads.h"
#include "batch/observer.h"
#include "batch/outputs.h"

#include <stdatomic.h>
#include <string.h>

typedef enum { GOOD, MISSING, DAMAGED, FOREIGN, FAULT_KINDS } frame_fault;

typedef struct {
    frame_fault fault;
    int width, height;
    kr_stamp stamp; // zeros for another program's frame
} frame_facts;

typedef struct {
    kr_project *project;
    kr_observer observer;
    kr_pattern pattern;
    frame_facts *frames; // by position
    atomic_size_t next;
} encoding;

static frame_facts inspect(const encoding *e, size_t frame, kr_picture *picture) {
    char *path = kr_pattern_path(&e->pattern, frame);
    char *text = NULL;
    kr_file_id id;
    frame_facts facts = {.fault = GOOD};
    if (!kr_png_load(path, picture, &text)) {
        facts.fault = kr_file_identify(path, &id) ? DAMAGED : MISSING;
    } else if (text && (!kr_stamp_parse(text, &facts.stamp) || facts.stamp.frame != frame)) {
        facts.fault = FOREIGN;
    }
    facts.width = picture->width;
    facts.height = picture->height;
    free(text);
    free(path);
    return facts;
}

static bool is_same_render(const frame_facts *a, const frame_facts *b) {
    return strcmp(a->stamp.fingerprint, b->stamp.fingerprint) == 0 &&
           a->stamp.film_frames == b->stamp.film_frames && a->width == b->width &&
           a->height == b->height;
}

// The first whole frame says how long the film is, so a missing end shows, and frames left from a
// longer film stay out. Other programs' frames run from their first number to their last.
static kr_status plan_frames(encoding *e, const kr_frame_numbers *present) {
    kr_project *project = e->project;
    frame_facts first = {.fault = MISSING};
    for (size_t i = 0; i < present->count && first.fault != GOOD; i++) {
        kr_picture picture;
        first = inspect(e, present->items[i], &picture);
        kr_picture_release(&picture);
    }
    bool stamped = first.fault == GOOD && first.stamp.film_frames > 0;
    kr_options *options = project->options;
    if (!stamped && options->frames.count == 0) {
        KR_PUSH(options->frames, (kr_frame_range){present->items[0], KR_LAST(*present), 1});
    }
    size_t count = stamped ? first.stamp.film_frames : KR_LAST(*present) + 1;
    for (size_t i = 0; !stamped && i < options->frames.count; i++) {
        count = (size_t)kr_clamp((double)options->frames.items[i].last + 1, (double)count,
                                 KR_MAX_FRAMES);
    }
    if (KR_LAST(*present) >= count) {
        kr_log_note(&project->log, "leftover-frames", KR_NOWHERE,
                    "frames from %zu on are left from a longer film, and are not used", count);
    }
    options->rate = stamped && !kr_options_has(options, "fps") ? first.stamp.rate : options->rate;
    options->duration = kr_rate_time_of(options->rate, count);
    return kr_timeline_plan(&project->timeline, options, (kr_length){0}, &project->log);
}

static void inspect_all(void *context, size_t thread) {
    encoding *e = context;
    const kr_timeline *timeline = &e->project->timeline;
    for (size_t i; (i = atomic_fetch_add(&e->next, 1)) < timeline->chosen_count;) {
        kr_picture picture;
        e->frames[i] = inspect(e, kr_timeline_frame(timeline, i), &picture);
        kr_picture_release(&picture);
        if (thread == 0 && kr_observer_stops(e->observer)) {
            e->next = timeline->chosen_count;
        }
    }
}

// The render that most frames are of, by Boyer and Moore's vote; NULL if no frame is good.
static const frame_facts *elect_render(const encoding *e) {
    const frame_facts *leader = NULL;
    size_t lead = 0;
    for (size_t i = 0; i < e->project->timeline.chosen_count; i++) {
        if (e->frames[i].fault == GOOD) {
            leader = lead == 0 ? &e->frames[i] : leader;
            lead = is_same_render(leader, &e->frames[i]) ? lead + 1 : lead - 1;
        }
    }
    return leader;
}

static bool report_faults(const encoding *e, const frame_facts *render) {
    static const char *const words[FAULT_KINDS] = {"", "missing", "damaged",
                                                   "from a different render"};
    const kr_timeline *timeline = &e->project->timeline;
    kr_frame_numbers lists[FAULT_KINDS] = {0};
    for (size_t i = 0; i < timeline->chosen_count; i++) {
        frame_fault fault = e->frames[i].fault;
        fault = fault == GOOD && render && !is_same_render(render, &e->frames[i]) ? FOREIGN : fault;
        KR_PUSH(lists[fault], kr_timeline_frame(timeline, i));
    }
    for (int fault = 0; fault < FAULT_KINDS; fault++) {
        if (fault != GOOD && lists[fault].count > 0) {
            char *list = kr_format_frames(&lists[fault]);
            kr_log_error(&e->project->log, "usage", KR_NOWHERE,
                         "frames of '%s' are %s: --frames %s", e->project->options->scene_path,
                         words[fault], list);
            free(list);
        }
        free(lists[fault].items);
    }
    return lists[GOOD].count == timeline->chosen_count;
}

static kr_status write_frames(const encoding *e, const kr_outputs *outputs,
                              const frame_facts *render) {
    const kr_timeline *timeline = &e->project->timeline;
    kr_status status = KR_OK;
    for (size_t i = 0; status == KR_OK && i < timeline->chosen_count; i++) {
        if (e->observer.progress) {
            e->observer.progress(i, timeline->chosen_count, e->observer.context);
        }
        kr_picture picture;
        frame_facts facts = inspect(e, kr_timeline_frame(timeline, i), &picture);
        kr_picture_blend_backdrop(&picture, facts.stamp.backdrop);
        if (facts.fault != GOOD || !is_same_render(&facts, render)) {
            kr_log_error(&e->project->log, "usage", KR_NOWHERE,
                         "frame %zu changed while it was being encoded",
                         kr_timeline_frame(timeline, i));
            status = KR_ERROR_INPUT;
        } else if (!kr_outputs_save(outputs, i, &picture, KR_FRAME_ABSENT, NULL) ||
                   !kr_outputs_append(outputs, &picture)) {
            status = KR_ERROR_OUTPUT;
        }
        kr_picture_release(&picture);
        status = status == KR_OK && kr_observer_stops(e->observer) ? KR_INTERRUPTED : status;
    }
    if (status == KR_OK && e->observer.progress) {
        e->observer.progress(timeline->chosen_count, timeline->chosen_count, e->observer.context);
    }
    status = status != KR_OK || kr_outputs_finish(outputs, e->observer) ? status : KR_ERROR_OUTPUT;
    return kr_outputs_blame(outputs, status);
}

static kr_status encode_planned(encoding *e) {
    kr_project *project = e->project;
    e->frames = KR_NEW(frame_facts, project->timeline.chosen_count);
    kr_threads_run(kr_options_threads(project->options), inspect_all, e);
    if (kr_observer_stops(e->observer)) {
        return KR_INTERRUPTED;
    }
    const frame_facts *render = elect_render(e);
    if (!report_faults(e, render) || !render) {
        return KR_ERROR_INPUT;
    }
    project->options->draw.width = render->width;
    project->options->draw.height = render->height;
    kr_outputs outputs;
    kr_status status = kr_outputs_plan(&outputs, project);
    for (size_t i = 0; status == KR_OK && i < outputs.all.count; i++) {
        if (kr_patterns_overlap(&outputs.all.items[i].pattern, &e->pattern)) {
            kr_log_error(&project->log, "cannot-write", KR_NOWHERE,
                         "cannot write '%s': it is one of the inputs", outputs.all.items[i].label);
            status = KR_ERROR_OUTPUT;
        }
    }
    status = status == KR_OK ? kr_outputs_open(&outputs) : status;
    status = status == KR_OK ? write_frames(e, &outputs, render) : status;
    kr_outputs_release(&outputs);
    return status;
}

static bool check_usage(kr_project *project) {
    const kr_options *options = project->options;
    bool videos = options->output_paths.count > 0 || options->sheet_path;
    for (size_t i = 0; i < options->output_paths.count; i++) {
        videos &= kr_output_path_is_video(options->output_paths.items[i]);
    }
    if (!options->scene_path || !videos || !isnan(options->time) || !isnan(options->duration) ||
        options->shard.count > 0) {
        kr_log_error(
            &project->log, "usage", KR_NOWHERE,
            "encode takes --in DIR/frame_%%04d.png and videos for --out; --frames picks a part");
        return false;
    }
    return true;
}

kr_status kr_encode(const kr_options *options, kr_reporter reporter, kr_observer observer) {
    encoding e = {.project = kr_project_create_empty(reporter), .observer = observer};
    kr_options_replay(e.project->options, options);
    kr_status status = KR_ERROR_USAGE;
    if (check_usage(e.project)) {
        e.pattern = kr_pattern_of_frames(options->scene_path);
        kr_frame_numbers present = kr_pattern_list(&e.pattern);
        if (present.count == 0) {
            kr_log_error(&e.project->log, "usage", KR_NOWHERE, "no numbered frames match '%s'",
                         options->scene_path);
        }
        status = present.count > 0 ? plan_frames(&e, &present) : KR_ERROR_INPUT;
        status = status == KR_OK ? encode_planned(&e) : status;
        free(present.items);
    }
    free(e.frames);
    kr_pattern_release(&e.pattern);
    kr_project_destroy(e.project);
    return status;
}
