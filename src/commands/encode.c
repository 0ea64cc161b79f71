// Makes videos from stored frames, once all of them are known to be whole and of one render.
#include "base/limits.h"
#include "base/threads.h"
#include "commands/commands.h"
#include "output/outputs.h"
#include "output/stored_frame.h"
#include "render/job.h"

#include <stdatomic.h>
#include <string.h>

typedef enum { GOOD, MISSING, DAMAGED, FOREIGN, FAULT_KINDS } frame_fault;

typedef struct {
    frame_fault fault;
    int width, height;
    bool has_alpha;
    kr_stamp stamp; // zeros for another program's frame
} frame_facts;

typedef struct {
    kr_run run;
    kr_timeline timeline;
    kr_pattern pattern;
    frame_facts *frames; // by position
    atomic_size_t next;  // of those, while threads inspect them
    frame_facts render;  // what all the frames have in common
} encoding;

// The caller releases `pixels`, which may be NULL.
static frame_facts inspect(const encoding *e, size_t frame, kr_frame *pixels) {
    static const frame_fault faults[] = {[KR_STORED_MISSING] = MISSING,
                                         [KR_STORED_DAMAGED] = DAMAGED,
                                         [KR_STORED_UNSTAMPED] = GOOD,
                                         [KR_STORED_BAD_STAMP] = FOREIGN,
                                         [KR_STORED_STAMPED] = GOOD};
    char *path = kr_pattern_path(&e->pattern, frame);
    kr_stored_frame stored = kr_stored_frame_load(kr_stored_frame_codec(path), path);
    free(path);
    const kr_picture *picture = &stored.frame.picture;
    frame_facts facts = {faults[stored.state], picture->width, picture->height,
                         picture->alpha != NULL, stored.stamp};
    if (stored.state == KR_STORED_STAMPED && stored.stamp.frame != frame) {
        facts.fault = FOREIGN;
    }
    if (pixels) {
        *pixels = stored.frame;
    } else {
        kr_frame_release(&stored.frame);
    }
    return facts;
}

static bool is_same_render(const frame_facts *a, const frame_facts *b) {
    return strcmp(a->stamp.fingerprint, b->stamp.fingerprint) == 0 &&
           a->stamp.film_frames == b->stamp.film_frames && a->width == b->width &&
           a->height == b->height;
}

// Frames past the film's end may be left from a longer cut, whose stamps have their own numbers.
// Any others were put there on purpose, and must not be dropped.
static bool check_surplus(const encoding *e, const kr_frame_numbers *present, size_t film_frames) {
    if (KR_LAST(*present) < film_frames) {
        return true;
    }
    kr_frame_numbers foreign = {0};
    for (size_t i = 0; i < present->count && e->run.options->frames.count == 0; i++) {
        size_t frame = present->items[i];
        if (frame >= film_frames) {
            frame_facts facts = inspect(e, frame, NULL);
            if (facts.fault == FOREIGN || (facts.fault == GOOD && facts.stamp.film_frames == 0)) {
                KR_PUSH(foreign, frame);
            }
        }
    }
    if (foreign.count == 0) {
        kr_log_note(e->run.log, "leftover-frames", KR_NOWHERE,
                    "frames from %zu on are left from a longer film, and are not used",
                    film_frames);
        return true;
    }
    char *list = kr_format_frames(&foreign);
    kr_log_error(e->run.log, "bad-frames", KR_NOWHERE,
                 "frames %s of '%s' are from a different render than frames 0-%zu; to join films, "
                 "list them in a sequence",
                 list, e->run.options->scene_path, film_frames - 1);
    free(list);
    free(foreign.items);
    return false;
}

// Other programs' frames run from their first number to their last.
static kr_status plan_unstamped(encoding *e, const kr_frame_numbers *present) {
    const kr_options *options = e->run.options;
    kr_frame_range all = {present->items[0], KR_LAST(*present), 1};
    kr_frame_ranges ranges =
        options->frames.count > 0 ? options->frames : (kr_frame_ranges){&all, 1, 1};
    size_t count = all.last + 1;
    for (size_t i = 0; i < ranges.count; i++) {
        count = (size_t)kr_clamp((double)ranges.items[i].last + 1, (double)count, KR_MAX_FRAMES);
    }
    return kr_timeline_choose(&e->timeline, options->rate, count, &ranges, e->run.log);
}

// The first whole frame says how long the film is, so a missing end shows.
static kr_status plan_frames(encoding *e, const kr_frame_numbers *present) {
    const kr_options *options = e->run.options;
    if (present->count == 0) {
        kr_log_error(e->run.log, "missing-file", KR_NOWHERE, "no numbered frames match '%s'",
                     options->scene_path);
        return KR_ERROR_INPUT;
    }
    frame_facts first = {.fault = MISSING};
    for (size_t i = 0; i < present->count && first.fault != GOOD; i++) {
        first = inspect(e, present->items[i], NULL);
    }
    if (first.fault != GOOD || first.stamp.film_frames == 0) {
        return plan_unstamped(e, present);
    }
    if (!check_surplus(e, present, first.stamp.film_frames)) {
        return KR_ERROR_INPUT;
    }
    kr_rate rate = kr_options_has(options, "fps") ? options->rate : first.stamp.rate;
    return kr_timeline_choose(&e->timeline, rate, first.stamp.film_frames, &options->frames,
                              e->run.log);
}

static void inspect_all(void *context, KR_UNUSED size_t thread) {
    encoding *e = context;
    for (size_t i = e->next++; i < e->timeline.chosen_count && !kr_monitor_stops(e->run.monitor);
         i = e->next++) {
        e->frames[i] = inspect(e, kr_timeline_frame(&e->timeline, i), NULL);
    }
}

// The render that most frames are of, by the majority vote of Boyer and Moore (1991).
static frame_facts elect_render(const encoding *e) {
    frame_facts leader = {.fault = MISSING};
    size_t lead = 0;
    for (size_t i = 0; i < e->timeline.chosen_count; i++) {
        if (e->frames[i].fault == GOOD) {
            leader = lead == 0 ? e->frames[i] : leader;
            lead = is_same_render(&leader, &e->frames[i]) ? lead + 1 : lead - 1;
        }
    }
    return leader;
}

static bool report_faults(const encoding *e) {
    static const char *const words[FAULT_KINDS] = {"", "missing", "damaged",
                                                   "from a different render"};
    kr_frame_numbers lists[FAULT_KINDS] = {0};
    for (size_t i = 0; i < e->timeline.chosen_count; i++) {
        frame_fault fault = e->frames[i].fault;
        if (fault == GOOD && !is_same_render(&e->render, &e->frames[i])) {
            fault = FOREIGN;
        }
        KR_PUSH(lists[fault], kr_timeline_frame(&e->timeline, i));
    }
    for (int fault = 0; fault < FAULT_KINDS; fault++) {
        if (fault != GOOD && lists[fault].count > 0) {
            char *list = kr_format_frames(&lists[fault]);
            kr_log_error(e->run.log, "bad-frames", KR_NOWHERE, "frames of '%s' are %s: --frames %s",
                         e->run.options->scene_path, words[fault], list);
            free(list);
        }
        free(lists[fault].items);
    }
    return lists[GOOD].count == e->timeline.chosen_count;
}

static kr_status read_frame(void *context, kr_frame_work *work) {
    const encoding *e = context;
    size_t frame = kr_timeline_frame(&e->timeline, work->position);
    kr_frame_release(&work->composed);
    frame_facts facts = inspect(e, frame, &work->composed);
    work->result = &work->composed;
    if (facts.fault != GOOD || !is_same_render(&facts, &e->render)) {
        kr_log_error(e->run.log, "bad-frames", KR_NOWHERE,
                     "frame %zu changed while it was being encoded", frame);
        return KR_ERROR_INPUT;
    }
    return KR_OK;
}

static bool spares_frames(const encoding *e) {
    const char *sheet = e->run.options->sheet_path;
    kr_pattern name = kr_pattern_of_one_file(sheet ? sheet : "");
    bool overlaps = sheet && kr_patterns_overlap(&name, &e->pattern);
    kr_pattern_release(&name);
    if (overlaps) {
        kr_log_error(e->run.log, "overwrites-input", KR_NOWHERE,
                     "cannot write '%s': it is one of the inputs", sheet);
    }
    return !overlaps;
}

static kr_status encode_planned(encoding *e) {
    const kr_options *options = e->run.options;
    e->frames = KR_NEW(frame_facts, e->timeline.chosen_count);
    kr_threads_run(kr_options_threads(options), inspect_all, e);
    if (kr_monitor_stops(e->run.monitor)) {
        return KR_INTERRUPTED;
    }
    e->render = elect_render(e);
    if (!report_faults(e)) {
        return KR_ERROR_INPUT;
    }
    if (!spares_frames(e)) {
        return KR_ERROR_OUTPUT;
    }
    kr_frame_source source = {.context = e,
                              .format = {e->render.width, e->render.height,
                                         e->render.has_alpha && options->draw.alpha,
                                         .backdrop = e->render.stamp.backdrop},
                              .compose = read_frame};
    return kr_job_run(&e->run, &source, options->output_paths, options->sheet_path);
}

static bool check_usage(const kr_run *run) {
    const kr_options *options = run->options;
    bool has_outputs = options->output_paths.count > 0 || options->sheet_path;
    if (!options->scene_path || !has_outputs || !kr_paths_are_videos(options->output_paths) ||
        !isnan(options->time) || !isnan(options->duration) || options->shard.count > 0) {
        kr_log_error(
            run->log, "usage", KR_NOWHERE,
            "encode takes --in DIR/frame_%%04d.png and videos for --out; --frames picks a part");
        return false;
    }
    return true;
}

kr_status kr_command_encode(const kr_run *run) {
    if (!check_usage(run)) {
        return KR_ERROR_USAGE;
    }
    encoding e = {.run = *run, .pattern = kr_pattern_of_frames(run->options->scene_path)};
    e.run.timeline = &e.timeline;
    kr_frame_numbers present = kr_pattern_list(&e.pattern);
    kr_status status = plan_frames(&e, &present);
    if (status == KR_OK) {
        status = encode_planned(&e);
    }
    free(present.items);
    free(e.frames);
    kr_timeline_release(&e.timeline);
    kr_pattern_release(&e.pattern);
    return status;
}
