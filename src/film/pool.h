// The footage of a film that is in memory. A shot is loaded when a frame needs it, and put away
// when none does. Small shots, and one large one, are kept if the film comes back to them.
#ifndef KR_FILM_POOL_H
#define KR_FILM_POOL_H

#include "film/recipe.h"
#include "render/playback.h"
#include "render/renderer.h"

// A piece of footage in memory. A zeroed one is not loaded.
typedef struct {
    kr_shot *shot;
    kr_playback *playback;
    kr_evaluator *views;   // by the footage's cameras
    kr_renderer *renderer; // only while it is being drawn
    double simulated;      // seconds; -1 for nothing yet
    kr_picture still;      // of the frame's size
    size_t bytes;          // roughly
    bool was_judged;
} kr_loaded;

typedef struct kr_pool {
    kr_film *film;
    kr_loaded *loaded;     // as the film's footage
    KR_ARRAY(size_t) held; // the indices of those that are loaded, the latest used last
} kr_pool;

kr_pool *kr_pool_create(kr_film *film);
// Takes NULL.
void kr_pool_destroy(kr_pool *pool);

// The first time, the footage's faults and warnings are reported, and its fingerprint is set.
// Later it is an error if its files have changed.
kr_status kr_pool_load(kr_pool *pool, kr_footage *footage, kr_log *log);
void kr_pool_put_away(kr_pool *pool, const kr_footage *footage);
// Puts away the latest loaded, if the others and it are too large to keep.
void kr_pool_keep_small(kr_pool *pool);

// Whether the recipe can be drawn as things are.
bool kr_pool_is_ready(const kr_pool *pool, const kr_recipe *recipe);
// Makes it so. The recipe is for that time in the film, and no other is being drawn.
kr_status kr_pool_get_ready(kr_pool *pool, const kr_recipe *recipe, double seconds,
                            const kr_run *run);
// Destroys the renderers, which belong to a job's first thread.
void kr_pool_stop_drawing(kr_pool *pool);

// The shot of a step, from its camera.
const kr_evaluator *kr_pool_view(const kr_pool *pool, const kr_segment *segment);

#endif
