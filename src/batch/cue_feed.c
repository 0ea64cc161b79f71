#include "batch/cue_feed.h"

#include "actors/planner.h"
#include "batch/direction.h"
#include "format/cue/reader.h"
#include "format/cue/writer.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 }; // at most, for each frame

#define PLANNED_AHEAD 60.0 // seconds

static bool save(const kr_cue_feed *feed) {
    const char *path = feed->project->options->save_cues_path;
    return !path ||
           kr_project_write_file(feed->project, path, feed->saved.bytes, feed->saved.length);
}

kr_status kr_cue_feed_open(kr_cue_feed *feed, kr_project *project) {
    *feed = (kr_cue_feed){project, .source = KR_NEW(kr_source, 1)};
    *feed->source = (kr_source){kr_text_format("<stdin>"), KR_NEW(char, 1), 0, KR_NOWHERE};
    KR_PUSH(project->scene.sources, feed->source);
    kr_cues_append_header(&feed->saved);
    return save(feed) ? KR_OK : KR_ERROR_OUTPUT;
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
    append_input(feed->source, bytes, count > 0 ? (size_t)count : 0);
    free(bytes);
    feed->has_ended = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    if (feed->source->length > KR_MAX_SHOT_BYTES) {
        kr_log_note(&feed->project->log, "limit", KR_NOWHERE,
                    "the cues pass the limit of %d bytes, so no more are read", KR_MAX_SHOT_BYTES);
        feed->has_ended = true;
    } else if (feed->has_ended) {
        append_input(feed->source, "\n", 1);
    }
}

static bool replan(const kr_cue_feed *feed, kr_log *log) {
    kr_project *project = feed->project;
    double end = 0;
    return kr_rig_plan(&project->rig, &project->script.cues, 0, log, &project->cued_seconds) &&
           kr_rig_plan(&project->rig, &project->script.cues, feed->horizon, log, &end);
}

// Returns whether it is a cue, and one that can be played.
static bool take_line(kr_cue_feed *feed, double now, kr_log *log) {
    kr_cast *cast = &feed->project->script.cast;
    kr_cues *cues = &feed->project->script.cues;
    kr_place place = {feed->source, (uint32_t)feed->taken};
    kr_cue cue;
    double time = now;
    if (!kr_cue_parse(cast, feed->source->text + feed->taken, place, &time, log, &cue)) {
        return false;
    }
    cue.time = kr_max(now, cue.time);
    if (cue.is_pixel && !kr_project_aim_cue(feed->project, &cue, log)) {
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
    kr_log *log = &feed->project->log;
    if (now + PLANNED_AHEAD / 2 > feed->horizon) {
        feed->horizon = now + PLANNED_AHEAD + feed->project->options->draw.shutter;
        if (!replan(feed, log)) {
            return KR_ERROR_INPUT;
        }
    }
    read_input(feed);
    bool has_news = false;
    for (const char *end = NULL; (end = strchr(feed->source->text + feed->taken, '\n'));) {
        kr_log own; // so that a slip neither fails the film nor counts towards being hushed
        kr_log_open(&own, log->reporter);
        has_news |= take_line(feed, now, &own);
        kr_log_close(&own);
        feed->taken = (size_t)(end + 1 - feed->source->text);
    }
    return !has_news || save(feed) ? KR_OK : KR_ERROR_OUTPUT;
}

bool kr_cue_feed_close(kr_cue_feed *feed, double end) {
    kr_cue cue = {.time = end, .verb = KR_CUE_END, .actor = KR_NONE, .action = KR_NONE};
    kr_cue_append(&feed->saved, &feed->project->script.cast, &cue);
    bool saved = end == 0 || save(feed);
    free(feed->saved.bytes);
    return saved;
}
