#include "batch/pipeline.h"

#include "base/threads.h"
#include "batch/observer.h"

// Beyond one for each thread, so that none waits while another encodes.
enum { SPARE_SLOTS = 2, MOST_PICTURE_BYTES = 1 << 29 };

typedef enum { BUSY, DRAWING, DRAWN, SAVED } slot_state;

typedef struct {
    slot_state state; // BUSY while one thread has the slot to itself
    size_t position;  // among the chosen frames
    kr_prepared_frame frame;
    kr_picture picture;
    kr_frame_state recalled;
    size_t parts_claimed, parts_done;
} slot;

// The lock guards all of it, but for what a thread has claimed.
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    kr_renderer *renderer;
    const kr_outputs *outputs;
    const kr_timeline *timeline;
    kr_observer observer;
    slot *slots;
    size_t slot_count, threads_a_frame;
    size_t oldest, next; // the positions in the ring are those from `oldest` up to `next`
    kr_status status;
    bool saw_something;
} pipeline;

static slot *find_slot(const pipeline *p, slot_state state) {
    for (size_t position = p->oldest; position < p->next; position++) {
        slot *s = &p->slots[position % p->slot_count];
        if (s->state == state && (state != DRAWING || s->parts_claimed < p->renderer->part_count)) {
            return s;
        }
    }
    return NULL;
}

static void check(pipeline *p, bool succeeded, kr_status failure) {
    if (!succeeded && p->status == KR_OK) {
        p->status = failure;
    }
}

// Each of the next four takes a task if there is one, and does it with the lock released.

static bool try_preparing(pipeline *p) {
    if (p->next == p->timeline->chosen_count || p->next - p->oldest == p->slot_count) {
        return false;
    }
    slot *s = &p->slots[p->next % p->slot_count];
    *s = (slot){.state = BUSY, .position = p->next++, .picture = s->picture};
    pthread_mutex_unlock(&p->lock);
    if (!s->picture.pixels) {
        const kr_draw_settings *draw = &p->renderer->project->options->draw;
        s->picture = kr_picture_create(draw->width, draw->height);
        if (p->renderer->layout->draw.alpha) {
            kr_picture_add_alpha(&s->picture);
        }
    }
    s->recalled = kr_outputs_recall(p->outputs, s->position, &s->picture);
    if (s->recalled == KR_FRAME_ABSENT) {
        kr_renderer_prepare(p->renderer, kr_timeline_seconds(p->timeline, s->position), &s->frame);
    }
    pthread_mutex_lock(&p->lock);
    s->state = s->recalled == KR_FRAME_ABSENT ? DRAWING : DRAWN;
    if (s->state == DRAWN && p->observer.kept) {
        p->observer.kept(kr_timeline_frame(p->timeline, s->position), p->observer.context);
    }
    return true;
}

static bool try_drawing(pipeline *p) {
    slot *s = find_slot(p, DRAWING);
    if (!s) {
        return false;
    }
    size_t part = s->parts_claimed++;
    pthread_mutex_unlock(&p->lock);
    bool drawn = kr_renderer_draw(p->renderer, &s->frame, part, &s->picture);
    pthread_mutex_lock(&p->lock);
    check(p, drawn, KR_ERROR_INPUT);
    if (++s->parts_done == p->renderer->part_count) {
        s->state = DRAWN;
    }
    return true;
}

static bool try_saving(pipeline *p, kr_png_encoder *png) {
    slot *s = find_slot(p, DRAWN);
    if (!s) {
        return false;
    }
    s->state = BUSY;
    pthread_mutex_unlock(&p->lock);
    bool shows_something =
        s->recalled != KR_FRAME_ABSENT || kr_renderer_finish(p->renderer, &s->frame, &s->picture);
    kr_prepared_frame_release(&s->frame);
    bool saved = kr_outputs_save(p->outputs, s->position, &s->picture, s->recalled, png);
    pthread_mutex_lock(&p->lock);
    check(p, saved, KR_ERROR_OUTPUT);
    p->saw_something |= shows_something;
    s->state = SAVED;
    return true;
}

static bool try_encoding(pipeline *p) {
    slot *s = &p->slots[p->oldest % p->slot_count];
    if (p->oldest == p->next || s->state != SAVED) {
        return false;
    }
    s->state = BUSY;
    pthread_mutex_unlock(&p->lock);
    bool added = kr_outputs_append(p->outputs, &s->picture);
    pthread_mutex_lock(&p->lock);
    check(p, added, KR_ERROR_OUTPUT);
    p->oldest++;
    if (added && p->observer.progress) {
        p->observer.progress(p->oldest, p->timeline->chosen_count, p->observer.context);
    }
    return true;
}

// Returns the stage that the task belongs to, or NULL if there is none.
static const char *try_any_task(pipeline *p, size_t thread, kr_png_encoder *png) {
    bool bound = p->renderer->bound_to_thread;
    // No other thread can draw, so this one does nothing else while it can.
    if (bound && thread == 0) {
        const char *stage = try_drawing(p) ? "draw" : try_preparing(p) ? "pose" : NULL;
        if (stage) {
            return stage;
        }
    }
    // The oldest work comes first: it frees slots.
    return try_encoding(p)            ? "encode"
           : try_saving(p, png)       ? "save"
           : !bound && try_drawing(p) ? "draw"
           : try_preparing(p)         ? "pose"
                                      : NULL;
}

static void work(void *context, size_t thread) {
    pipeline *p = context;
    kr_png_encoder *png = kr_png_encoder_create_threaded(p->threads_a_frame);
    double since = 0;
    kr_observe_stage(p->observer, NULL, &since);
    pthread_mutex_lock(&p->lock);
    while (p->status == KR_OK && p->oldest < p->timeline->chosen_count) {
        if (kr_observer_stops(p->observer)) {
            p->status = KR_INTERRUPTED;
        } else {
            const char *stage = try_any_task(p, thread, png);
            if (!stage) {
                pthread_cond_wait(&p->changed, &p->lock);
                continue;
            }
            kr_observe_stage(p->observer, stage, &since);
        }
        pthread_cond_broadcast(&p->changed);
    }
    pthread_mutex_unlock(&p->lock);
    kr_png_encoder_destroy(png);
}

kr_status kr_pipeline_run(kr_renderer *renderer, const kr_outputs *outputs, size_t threads,
                          kr_observer observer, bool *saw_something) {
    const kr_draw_settings *draw = &renderer->project->options->draw;
    double affordable = MOST_PICTURE_BYTES / (3.0 * draw->width * draw->height);
    pipeline p = {.lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER,
                  .renderer = renderer,
                  .outputs = outputs,
                  .timeline = &renderer->project->timeline,
                  .observer = observer,
                  .slot_count = (size_t)kr_clamp(affordable, 2, (double)threads + SPARE_SLOTS)};
    p.threads_a_frame = (threads + p.timeline->chosen_count - 1) / p.timeline->chosen_count;
    p.slots = KR_NEW(slot, p.slot_count);
    kr_threads_run(threads, work, &p);
    for (size_t i = 0; i < p.slot_count; i++) {
        kr_prepared_frame_release(&p.slots[i].frame);
        kr_picture_release(&p.slots[i].picture);
    }
    free(p.slots);
    *saw_something = p.saw_something;
    return p.status;
}
