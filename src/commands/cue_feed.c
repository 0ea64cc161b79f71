#include "commands/cue_feed.h"

#include "actors/planner.h"
#include "base/limits.h"
#include "format/cue/reader.h"
#include "format/cue/writer.h"
#include "load/cues.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 }; // at most, for each frame

#define PLANNED_AHEAD 60.0 // seconds

kr_status kr_cue_feed_make(kr_cue_feed *feed, const kr_run *run, const kr_shot *shot) {
    *feed = (kr_cue_feed){run, shot, kr_cues_copy(&shot->cues), .length = shot->length,
                          .typed = KR_NEW(kr_source, 1)};
    *feed->typed = (kr_source){kr_text_format("<stdin>"), KR_NEW(char, 1), 0, KR_NOWHERE};
    kr_cues_append_header(&feed->saved);
    return kr_shot_make_rig(shot, shot->options->motion, run->log, &feed->rig) ? KR_OK
                                                                               : KR_ERROR_INPUT;
}

void kr_cue_feed_release(kr_cue_feed *feed) {
    kr_rig_release(&feed->rig);
    kr_cues_release(&feed->cues);
    kr_source_destroy(feed->typed);
    free(feed->saved.bytes);
}

bool kr_cue_feed_save(const kr_cue_feed *feed) {
    const char *path = feed->run->options->save_cues_path;
    return !path || kr_run_write_file(feed->run, path, feed->saved.bytes, feed->saved.length);
}

static void append_input(kr_source *source, const char *bytes, size_t count) {
    source->text = kr_reallocate(source->text, source->length + count + 1, 1);
    for (size_t i = 0; i < count; i++) {
        source->text[source->length++] = (char)(bytes[i] ? bytes[i] : ' ');
    }
    source->text[source->length] = 0;
}

static void read_input(kr_cue_feed *feed) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (feed->has_ended || poll(&input, 1, 0) <= 0) {
        return;
    }
    char *bytes = KR_NEW(char, READ_BYTES);
    ssize_t count = read(STDIN_FILENO, bytes, READ_BYTES);
    append_input(feed->typed, bytes, count > 0 ? (size_t)count : 0);
    free(bytes);
    feed->has_ended = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    if (feed->typed->length > KR_MAX_SHOT_BYTES) {
        kr_log_note(feed->run->log, "limit", KR_NOWHERE,
                    "the cues pass the limit of %d bytes, so no more are read", KR_MAX_SHOT_BYTES);
        feed->has_ended = true;
    } else if (feed->has_ended) {
        append_input(feed->typed, "\n", 1);
    }
}

static bool replan(kr_cue_feed *feed, kr_log *log) {
    double cued_seconds = 0;
    if (!kr_rig_plan(&feed->rig, &feed->cues, 0, log, &cued_seconds)) {
        return false;
    }
    feed->length = kr_shot_measure_length(feed->shot, &feed->cues, cued_seconds);
    return kr_rig_plan(&feed->rig, &feed->cues, feed->horizon, log, &cued_seconds);
}

// Returns whether it is a cue, and one that can be played.
static bool take_line(kr_cue_feed *feed, double now, kr_log *log) {
    const kr_cast *cast = &feed->shot->script.cast;
    kr_cues *cues = &feed->cues;
    kr_place place = {feed->typed, (uint32_t)feed->taken};
    kr_cue cue;
    double time = now;
    if (!kr_cue_parse(cast, feed->typed->text + feed->taken, place, &time, log, &cue)) {
        return false;
    }
    cue.time = kr_max(now, cue.time);
    kr_evaluator evaluator = feed->shot->evaluator;
    evaluator.rig = &feed->rig;
    if (cue.is_pixel && !kr_cue_aim(&cue, &evaluator, &feed->run->options->draw, log)) {
        free(cue.points.items);
        return false;
    }
    kr_cue *added = kr_cues_add(cues, cue, log);
    if (!added) {
        return false;
    }
    if (!replan(feed, log)) {
        free(cue.points.items);
        memmove(added, added + 1, (size_t)(&KR_LAST(*cues) - added) * sizeof cue);
        cues->count--;
        replan(feed, log);
        return false;
    }
    if (cue.verb != KR_CUE_END) {
        kr_cue_append(&feed->saved, cast, &cue);
    }
    return true;
}

kr_status kr_cue_feed_poll(kr_cue_feed *feed, double now) {
    kr_log *log = feed->run->log;
    if (now + PLANNED_AHEAD / 2 > feed->horizon) {
        feed->horizon = now + PLANNED_AHEAD + feed->run->options->draw.shutter;
        if (!replan(feed, log)) {
            return KR_ERROR_INPUT;
        }
    }
    read_input(feed);
    bool has_news = false;
    for (const char *end = NULL; (end = strchr(feed->typed->text + feed->taken, '\n'));) {
        kr_log own; // so that a slip neither fails the film nor counts towards being hushed
        kr_log_open(&own, log->reporter);
        has_news |= take_line(feed, now, &own);
        kr_log_close(&own);
        feed->taken = (size_t)(end + 1 - feed->typed->text);
    }
    return !has_news || kr_cue_feed_save(feed) ? KR_OK : KR_ERROR_OUTPUT;
}

bool kr_cue_feed_finish(kr_cue_feed *feed, double end) {
    kr_cue cue = {.time = end, .verb = KR_CUE_END, .actor = KR_NONE, .action = KR_NONE};
    kr_cue_append(&feed->saved, &feed->shot->script.cast, &cue);
    return kr_cue_feed_save(feed);
}
