#include "render/pipeline.h"

#include "base/threads.h"
#include "output/resume.h"

#include <assert.h>
#include <string.h>

enum {
    SPARE_SLOTS = 2, // beyond one for each thread, so that none waits while another encodes
    MOST_FRAME_BYTES = 1 << 30, // in all the slots
    LINEAR_PIXEL_BYTES = 52     // its levels, its light and a denoiser's guides
};

// In order. While a slot is RECALLING or BUSY, one thread has it to itself.
typedef enum { RECALLING, WANTED, DRAWING, DRAWN, SAVED, BUSY } slot_state;

typedef struct {
    slot_state state;
    kr_frame_work work;
    kr_stamp stamp;
    kr_recall recall;
    kr_frame recalled;
    size_t next_drawing, next_part; // the first part that no thread has claimed
    size_t parts_left;              // to be drawn, claimed or not
    void **saved;                   // by output
} slot;

// The lock guards all of it, but for what a thread has claimed.
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const kr_frame_source *source;
    const kr_outputs *outputs;
    const kr_run *run;
    kr_resume *resume; // NULL without --resume
    slot *slots;
    size_t slot_count, threads_a_frame;
    size_t oldest, next; // the positions in the ring are those from `oldest` up to `next`
    size_t end;          // the position after the last
    size_t using_source; // frames between the source's `prepare` and `compose`
    kr_status status;
    bool saw_something;
} pipeline;

// One thread's view.
typedef struct {
    pipeline *p;
    bool is_first;
    kr_png_encoder *png;
} worker;

static slot *slot_at(const pipeline *p, size_t position) {
    return &p->slots[position % p->slot_count];
}

static void fail_unless_ok(pipeline *p, kr_status status) {
    if (p->status == KR_OK) {
        p->status = status;
    }
}

static kr_stamp stamp_at(const void *context, size_t position) {
    const pipeline *p = context;
    const kr_timeline *timeline = p->run->timeline;
    kr_stamp stamp = {.frame = kr_timeline_frame(timeline, position),
                      .film_frames = timeline->film_frames,
                      .rate = timeline->rate,
                      .backdrop = p->source->format.backdrop};
    memcpy(stamp.fingerprint, p->source->fingerprint, sizeof stamp.fingerprint);
    if (p->source->identify) {
        p->source->identify(p->source->context, position, &stamp);
    }
    return stamp;
}

// Each try_ function takes a task if there is one, and does it with the lock released.

static bool try_starting(worker *w) {
    pipeline *p = w->p;
    if (p->next == p->end || p->next - p->oldest == p->slot_count) {
        return false;
    }
    slot *s = slot_at(p, p->next);
    size_t position = s->work.position = p->next++;
    s->state = RECALLING;
    pthread_mutex_unlock(&p->lock);
    s->stamp = stamp_at(p, position);
    s->recall = KR_RECALL_NOTHING;
    if (p->resume) {
        kr_frame_release(&s->recalled);
        s->recall = kr_resume_recall(p->resume, position, &s->stamp, &s->recalled);
    }
    if (s->recall != KR_RECALL_NOTHING) {
        kr_monitor_kept(p->run->monitor, s->stamp.frame);
    }
    pthread_mutex_lock(&p->lock);
    s->state = s->recall == KR_RECALL_NOTHING ? WANTED : DRAWN;
    return true;
}

// The source is asked for frames in order, so that it need not go back to what it has put away.
static slot *find_next_wanted(const pipeline *p) {
    for (size_t position = p->oldest; position < p->next; position++) {
        slot *s = slot_at(p, position);
        if (s->state == RECALLING || s->state == WANTED) {
            return s->state == WANTED ? s : NULL;
        }
    }
    return NULL;
}

// The slot is marked as still being recalled meanwhile, which holds back the frames after it.
static void get_source_ready(pipeline *p, slot *s) {
    s->state = RECALLING;
    pthread_mutex_unlock(&p->lock);
    bool has_ended = false;
    kr_status status = p->source->get_ready(p->source->context, s->work.position, &has_ended);
    pthread_mutex_lock(&p->lock);
    fail_unless_ok(p, status);
    s->state = WANTED;
    if (has_ended) {
        p->end = p->next = s->work.position;
    }
}

static void prepare(pipeline *p, slot *s) {
    s->state = BUSY;
    p->using_source++;
    pthread_mutex_unlock(&p->lock);
    s->work.drawing_count = s->next_drawing = s->next_part = s->parts_left = 0;
    if (p->source->prepare) {
        p->source->prepare(p->source->context, &s->work);
    }
    for (size_t i = 0; i < s->work.drawing_count; i++) {
        s->parts_left += s->work.drawings.items[i].renderer->part_count;
    }
    pthread_mutex_lock(&p->lock);
    s->state = s->parts_left > 0 ? DRAWING : DRAWN;
}

static bool is_source_ready(const pipeline *p, const slot *s) {
    return !p->source->is_ready || p->source->is_ready(p->source->context, s->work.position);
}

static bool try_preparing(worker *w) {
    slot *s = find_next_wanted(w->p);
    if (!s || !is_source_ready(w->p, s)) {
        return false;
    }
    prepare(w->p, s);
    return true;
}

static bool try_getting_ready(worker *w) {
    slot *s = w->is_first && w->p->using_source == 0 ? find_next_wanted(w->p) : NULL;
    if (!s || is_source_ready(w->p, s)) {
        return false;
    }
    get_source_ready(w->p, s);
    return true;
}

// The slot's next drawing, if it has parts that no thread has claimed.
static kr_drawing *find_drawing(const slot *s) {
    bool has_parts = s->state == DRAWING && s->next_drawing < s->work.drawing_count;
    return has_parts ? &s->work.drawings.items[s->next_drawing] : NULL;
}

static bool try_drawing_kind(pipeline *p, bool serial) {
    for (size_t position = p->oldest; position < p->next; position++) {
        slot *s = slot_at(p, position);
        kr_drawing *drawing = find_drawing(s);
        if (!drawing || drawing->renderer->backend->is_serial != serial) {
            continue;
        }
        size_t part = s->next_part++;
        if (s->next_part == drawing->renderer->part_count) {
            s->next_drawing++;
            s->next_part = 0;
        }
        pthread_mutex_unlock(&p->lock);
        bool drawn = kr_drawing_draw(drawing, part);
        pthread_mutex_lock(&p->lock);
        fail_unless_ok(p, drawn ? KR_OK : KR_ERROR_INPUT);
        if (--s->parts_left == 0) {
            s->state = DRAWN;
        }
        return true;
    }
    return false;
}

static bool try_drawing_serially(worker *w) {
    return w->is_first && try_drawing_kind(w->p, true);
}

static bool try_drawing(worker *w) {
    return try_drawing_kind(w->p, false);
}

static kr_status compose(const pipeline *p, kr_frame_work *work) {
    for (size_t i = 0; i < work->drawing_count; i++) {
        if (!kr_drawing_finish(&work->drawings.items[i])) {
            return KR_ERROR_INPUT;
        }
    }
    work->result = work->drawing_count > 0 ? &work->drawings.items[0].frame : NULL;
    return p->source->compose ? p->source->compose(p->source->context, work) : KR_OK;
}

static bool shows_only_backdrop(const kr_picture *picture, unsigned backdrop) {
    for (int c = 0; c < 3; c++) {
        int level = (int)(backdrop >> (16 - 8 * c) & 0xFFU);
        if (abs(picture->pixels[c] - level) > 1) { // OpenGL may round the other way
            return false;
        }
    }
    return kr_picture_is_one_colour(picture);
}

// Under --strict no frame is kept once there is a warning, so that a resumed run meets it again.
static kr_status save(const worker *w, slot *s) {
    const pipeline *p = w->p;
    if (p->run->options->strict && kr_log_has_warnings(p->run->log)) {
        return KR_ERROR_INPUT;
    }
    kr_delivery delivery = {s->work.result, s->work.position, s->stamp, w->png};
    const kr_output *skipped = s->recall == KR_RECALL_FILE ? p->outputs->resumed : NULL;
    return kr_outputs_save(p->outputs, &delivery, skipped, s->saved) ? KR_OK : KR_ERROR_OUTPUT;
}

static slot *find_drawn(const pipeline *p) {
    for (size_t position = p->oldest; position < p->next; position++) {
        if (slot_at(p, position)->state == DRAWN) {
            return slot_at(p, position);
        }
    }
    return NULL;
}

static bool try_saving(worker *w) {
    pipeline *p = w->p;
    slot *s = find_drawn(p);
    if (!s) {
        return false;
    }
    s->state = BUSY;
    pthread_mutex_unlock(&p->lock);
    bool was_drawn = s->recall == KR_RECALL_NOTHING;
    s->work.result = &s->recalled;
    kr_status status = was_drawn ? compose(p, &s->work) : KR_OK;
    bool shows_something = false;
    if (status == KR_OK) {
        assert(s->work.result); // a source that draws nothing composes its frames
        shows_something = !shows_only_backdrop(&s->work.result->picture, s->stamp.backdrop);
        status = save(w, s);
    }
    pthread_mutex_lock(&p->lock);
    fail_unless_ok(p, status);
    p->using_source -= was_drawn;
    p->saw_something |= shows_something;
    s->state = SAVED;
    return true;
}

static bool try_encoding(worker *w) {
    pipeline *p = w->p;
    slot *s = slot_at(p, p->oldest);
    if (p->oldest == p->next || s->state != SAVED) {
        return false;
    }
    s->state = BUSY;
    pthread_mutex_unlock(&p->lock);
    bool added = kr_outputs_append(p->outputs, s->work.result, s->saved);
    pthread_mutex_lock(&p->lock);
    fail_unless_ok(p, added ? KR_OK : KR_ERROR_OUTPUT);
    p->oldest += added;
    if (added && !p->source->is_live) {
        kr_monitor_progress(p->run->monitor, p->oldest, p->end);
    }
    return true;
}

// What only one thread can do comes first. Then comes the oldest work, since it frees slots.
static const struct {
    bool (*try)(worker *w);
    const char *stage;
} tasks[] = {{try_drawing_serially, "draw"}, {try_encoding, "encode"},
             {try_saving, "save"},           {try_drawing, "draw"},
             {try_preparing, "pose"},        {try_getting_ready, "simulate"},
             {try_starting, "pose"}};

// Returns the stage that the task belongs to, or NULL if there is none.
static const char *try_any_task(worker *w) {
    for (size_t i = 0; i < KR_COUNT(tasks); i++) {
        if (tasks[i].try(w)) {
            return tasks[i].stage;
        }
    }
    return NULL;
}

static void work(void *context, size_t thread) {
    pipeline *p = context;
    worker w = {p, thread == 0, kr_png_encoder_create_threaded(p->threads_a_frame)};
    double since = 0;
    kr_monitor_spent(p->run->monitor, NULL, &since);
    pthread_mutex_lock(&p->lock);
    while (p->status == KR_OK && p->oldest < p->end) {
        if (kr_monitor_stops(p->run->monitor)) {
            p->status = KR_INTERRUPTED;
            break;
        }
        const char *stage = try_any_task(&w);
        if (stage) {
            kr_monitor_spent(p->run->monitor, stage, &since);
            pthread_cond_broadcast(&p->changed);
        } else {
            pthread_cond_wait(&p->changed, &p->lock);
        }
    }
    pthread_cond_broadcast(&p->changed);
    pthread_mutex_unlock(&p->lock);
    kr_png_encoder_destroy(w.png);
}

static size_t count_slots(const kr_frame_source *source, const kr_options *options) {
    if (source->is_live) {
        return 1;
    }
    double pixels = (double)source->format.width * source->format.height;
    bool is_linear = kr_backends[options->renderer]->encoding == KR_LINEAR_FLOATS;
    double affordable = MOST_FRAME_BYTES / (pixels * (is_linear ? LINEAR_PIXEL_BYTES : 3));
    return (size_t)kr_clamp(affordable, 2, (double)kr_options_threads(options) + SPARE_SLOTS);
}

static void release_slot(const pipeline *p, slot *s) {
    for (size_t i = 0; i < s->work.drawings.count; i++) {
        kr_drawing_release(&s->work.drawings.items[i]);
    }
    free(s->work.drawings.items);
    kr_frame_release(&s->work.composed);
    kr_frame_release(&s->recalled);
    kr_outputs_drop(p->outputs, s->saved);
    free(s->saved);
}

kr_status kr_pipeline_run(const kr_frame_source *source, const kr_outputs *outputs,
                          bool *saw_something) {
    const kr_run *run = outputs->run;
    size_t threads = kr_options_threads(run->options);
    pipeline p = {.lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER,
                  .source = source,
                  .outputs = outputs,
                  .run = run,
                  .slot_count = count_slots(source, run->options),
                  .end = run->timeline->chosen_count};
    p.threads_a_frame = (threads + p.end - 1) / p.end;
    p.slots = KR_NEW(slot, p.slot_count);
    for (size_t i = 0; i < p.slot_count; i++) {
        p.slots[i].saved = KR_NEW(void *, outputs->all.count);
    }
    if (outputs->resumed) {
        p.status = kr_resume_open(outputs->resumed, stamp_at, &p, &p.resume);
    }
    kr_threads_run(threads, work, &p);
    if (source->is_live) {
        kr_monitor_progress(run->monitor, p.oldest, p.oldest);
    }
    for (size_t i = 0; i < p.slot_count; i++) {
        release_slot(&p, &p.slots[i]);
    }
    free(p.slots);
    kr_resume_close(p.resume);
    *saw_something = p.saw_something;
    return p.status;
}
