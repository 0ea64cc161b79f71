#include "film/commands.h"

#include "film/pool.h"
#include "render/job.h"

#include <assert.h>
#include <string.h>

typedef struct {
    kr_frame_source source;
    kr_film *film;
    const kr_run *run;
} film_source;

static kr_recipe recipe_at(const film_source *s, size_t position) {
    return kr_film_recipe(s->film, kr_timeline_seconds(s->run->timeline, position));
}

static bool is_ready(const void *context, size_t position) {
    const film_source *s = context;
    kr_recipe recipe = recipe_at(s, position);
    bool ready = kr_pool_is_ready(s->film->pool, &recipe);
    free(recipe.items);
    return ready;
}

static kr_status get_ready(void *context, size_t position, KR_UNUSED bool *has_ended) {
    film_source *s = context;
    kr_recipe recipe = recipe_at(s, position);
    double seconds = kr_timeline_seconds(s->run->timeline, position);
    kr_status status = kr_pool_get_ready(s->film->pool, &recipe, seconds, s->run);
    free(recipe.items);
    return status;
}

static void identify(const void *context, size_t position, kr_stamp *stamp) {
    const film_source *s = context;
    kr_recipe recipe = recipe_at(s, position);
    kr_fingerprint content = kr_recipe_fingerprint(s->film, &recipe);
    memcpy(stamp->content, content.digits, sizeof stamp->content);
    free(recipe.items);
}

static const kr_loaded *loaded_of(const film_source *s, const kr_recipe_step *step) {
    return &s->film->pool->loaded[step->segment->footage->index];
}

static void prepare(void *context, kr_frame_work *work) {
    const film_source *s = context;
    kr_recipe recipe = recipe_at(s, work->position);
    for (size_t i = 0; i < recipe.count; i++) {
        const kr_recipe_step *step = &recipe.items[i];
        if (step->kind == KR_STEP_SHOT) {
            kr_frame_work_add(work, loaded_of(s, step)->renderer,
                              (kr_shot_time){kr_pool_view(s->film->pool, step->segment),
                                             step->seconds, step->speed});
        }
    }
    free(recipe.items);
}

// The pictures that a recipe works on. The lowest is the frame's own canvas.
typedef struct {
    kr_picture pictures[KR_MAX_SEQUENCE_DEPTH + 1];
    size_t count;
    const kr_drawing *next_drawing;
} picture_stack;

static void push_picture(const film_source *s, const kr_recipe_step *step, picture_stack *stack) {
    assert(stack->count < KR_COUNT(stack->pictures));
    kr_picture *picture = &stack->pictures[stack->count++];
    if (stack->count > 1) {
        *picture = kr_film_make_picture(s->film);
    }
    if (step->kind == KR_STEP_COLOUR) {
        kr_picture_fill(picture, step->wash);
    } else if (step->kind == KR_STEP_STILL) {
        kr_picture_copy(picture, &loaded_of(s, step)->still);
    } else {
        kr_picture_copy(picture, &stack->next_drawing++->frame.picture);
        kr_picture_change_backdrop(picture, step->segment->footage->backdrop, s->film->backdrop);
    }
}

static void take_step(const film_source *s, const kr_recipe_step *step, picture_stack *stack) {
    if (step->kind <= KR_STEP_COLOUR) {
        push_picture(s, step, stack);
        return;
    }
    kr_picture *top = &stack->pictures[stack->count - 1];
    if (step->kind == KR_STEP_TITLE) {
        kr_title_draw(step->overlay->title, step->progress, step->share, top);
    } else if (step->kind == KR_STEP_FADE) {
        kr_picture_fade(top, step->wash, step->share);
    } else {
        kr_picture_mix(top - 1, top, step->share);
        kr_picture_release(top);
        stack->count--;
    }
}

// A frame that is just one shot's stays as it was drawn, with its light and its passes.
static bool is_plain(const film_source *s, const kr_recipe *recipe) {
    if (recipe->count > 1 || recipe->items[0].kind != KR_STEP_SHOT) {
        return false;
    }
    return !s->source.format.has_alpha ||
           recipe->items[0].segment->footage->backdrop == s->film->backdrop;
}

static kr_status compose(void *context, kr_frame_work *work) {
    const film_source *s = context;
    kr_recipe recipe = recipe_at(s, work->position);
    if (!is_plain(s, &recipe)) {
        kr_frame_work_make_canvas(work, &s->source.format);
        picture_stack stack = {{work->composed.picture}, 0, work->drawings.items};
        for (size_t i = 0; i < recipe.count; i++) {
            take_step(s, &recipe.items[i], &stack);
        }
        work->result = &work->composed;
    }
    free(recipe.items);
    return KR_OK;
}

kr_frame_source *kr_film_source_create(kr_film *film, const kr_run *run) {
    const kr_draw_settings *draw = &film->options->draw;
    film_source *s = KR_NEW(film_source, 1);
    *s = (film_source){.film = film, .run = run};
    s->source = (kr_frame_source){
        .context = s,
        .format = {draw->width, draw->height, draw->alpha, film->backdrop, run->sounds},
        .is_ready = is_ready,
        .get_ready = get_ready,
        .identify = identify,
        .prepare = prepare,
        .compose = compose};
    memcpy(s->source.fingerprint, film->fingerprint.digits, sizeof s->source.fingerprint);
    return &s->source;
}

void kr_film_source_destroy(kr_frame_source *source) {
    if (source) {
        film_source *s = source->context;
        kr_pool_stop_drawing(s->film->pool);
        free(s);
    }
}

kr_status kr_film_render(kr_film *film, const kr_run *run) {
    kr_frame_source *source = kr_film_source_create(film, run);
    kr_status status =
        kr_job_run(run, source, film->options->output_paths, film->options->sheet_path);
    kr_film_source_destroy(source);
    return status;
}
