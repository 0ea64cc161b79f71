#include "film/recipe.h"

// Frames by which a time may miss a whole frame through rounding.
#define ROUNDING 1e-6

typedef struct {
    const kr_film *film;
    kr_rate rate;
    kr_recipe steps;
} cook;

static void add_edit(cook *c, const kr_edit *edit, double seconds, double speed);

kr_wash kr_film_wash(const kr_film *film, kr_vec3 colour) {
    if (!isnan(colour.x)) {
        return (kr_wash){kr_levels_from_colour(colour), true};
    }
    return film->options->draw.alpha ? (kr_wash){film->backdrop, false} : (kr_wash){0, true};
}

// From 0 to 1 and back: how much shows at that time of something that fades in and out.
static double fade_level(double seconds, double length, double fade_in, double fade_out) {
    double rising = fade_in > 0 ? seconds / fade_in : 1;
    double falling = fade_out > 0 ? (length - seconds) / fade_out : 1;
    return kr_clamp(kr_min(rising, falling), 0, 1);
}

static void add_overlays(cook *c, const kr_segment *segment, double seconds) {
    for (size_t i = 0; i < segment->overlays.count; i++) {
        const kr_caption *caption = segment->overlays.items[i].caption;
        double since = seconds - caption->from;
        if (since < 0 || seconds >= caption->to) {
            continue;
        }
        double length = kr_min(segment->seconds, caption->to) - caption->from;
        bool rolls = caption->kind == KR_TITLE_CREDITS;
        KR_PUSH(c->steps,
                (kr_recipe_step){
                    KR_STEP_TITLE, .overlay = &segment->overlays.items[i],
                    .progress = rolls && length > 0 ? kr_min(1, since / length) : 0,
                    .share = fade_level(since, length, caption->fade_in, caption->fade_out)});
    }
}

// `seconds` count from the segment's first frame.
static void add_segment(cook *c, const kr_segment *segment, double seconds, double speed) {
    const kr_entry *entry = segment->entry;
    double level = fade_level(seconds, segment->seconds, entry->fade_in, entry->fade_out);
    kr_wash fade = kr_film_wash(c->film, entry->fade_colour);
    if (level == 0) {
        KR_PUSH(c->steps, (kr_recipe_step){KR_STEP_COLOUR, .wash = fade});
        return;
    }
    double own_seconds = segment->from + seconds * entry->speed;
    if (segment->edit) {
        add_edit(c, segment->edit, own_seconds, speed * entry->speed);
    } else if (entry->kind == KR_ENTRY_STILL) {
        KR_PUSH(c->steps, (kr_recipe_step){KR_STEP_STILL, .segment = segment});
    } else if (segment->footage) {
        KR_PUSH(c->steps, (kr_recipe_step){KR_STEP_SHOT, segment, own_seconds,
                                           .speed = speed * entry->speed});
    } else {
        KR_PUSH(c->steps,
                (kr_recipe_step){KR_STEP_COLOUR, .wash = kr_film_wash(c->film, entry->background)});
    }
    add_overlays(c, segment, seconds);
    if (level < 1) {
        KR_PUSH(c->steps, (kr_recipe_step){KR_STEP_FADE, .share = 1 - level, .wash = fade});
    }
}

// The last that has started by that frame.
static size_t find_segment(const kr_edit *edit, double frame) {
    size_t low = 0;
    for (size_t high = edit->sequence.entries.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(edit->segments[middle].first <= frame ? &low : &high) = middle;
    }
    return low;
}

// As kr_rate_time_of does, so that a shot's frames are those that it has on its own.
static double seconds_into(const cook *c, const kr_segment *segment, double frame) {
    return (frame - segment->first) * c->rate.seconds / c->rate.frames;
}

static void add_edit(cook *c, const kr_edit *edit, double seconds, double speed) {
    double end = edit->segments[edit->sequence.entries.count - 1].end;
    double frame = kr_max(0, kr_rate_frames_in(c->rate, seconds));
    frame = fabs(frame - round(frame)) < ROUNDING ? round(frame) : frame;
    frame = frame < end ? frame : kr_max(0, end - 1);
    size_t index = find_segment(edit, frame);
    const kr_segment *segment = &edit->segments[index];
    double since = seconds_into(c, segment, frame);
    if (index == 0 || frame >= segment[-1].end) {
        add_segment(c, segment, since, speed);
        return;
    }
    add_segment(c, segment - 1, seconds_into(c, segment - 1, frame), speed);
    if (since > 0) {
        add_segment(c, segment, since, speed);
        KR_PUSH(c->steps, (kr_recipe_step){KR_STEP_DISSOLVE,
                                           .share = kr_min(1, since / segment->entry->dissolve)});
    }
}

kr_recipe kr_film_recipe(const kr_film *film, double seconds) {
    cook c = {film, film->options->rate, {0}};
    add_edit(&c, film->edit, seconds, 1);
    return c.steps;
}

static void add_step(kr_digest *digest, const kr_recipe_step *step) {
    KR_DIGEST_NUMBERS(digest, step->kind, step->seconds, step->speed, step->progress, step->share,
                      step->wash.colour, step->wash.is_opaque);
    if (step->segment) {
        const kr_footage *footage = step->segment->footage;
        int32_t camera = step->segment->camera;
        kr_digest_add_text(digest, footage->fingerprint.digits);
        kr_digest_add_text(digest, camera == KR_NONE ? NULL : footage->cameras.items[camera]);
    }
    if (step->overlay) {
        kr_digest_add_text(digest, step->overlay->fingerprint.digits);
    }
}

kr_fingerprint kr_recipe_fingerprint(const kr_film *film, const kr_recipe *recipe) {
    kr_digest *digest = kr_digest_start();
    kr_digest_add_text(digest, film->format.digits);
    for (size_t i = 0; i < recipe->count; i++) {
        add_step(digest, &recipe->items[i]);
    }
    return kr_digest_take(digest);
}
