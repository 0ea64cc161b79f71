#include "snapshot/sprites.h"

#include "base/random.h"

// In pixels. At this radius the sum over pixel centres varies by 3% with where a sprite lies.
#define LEAST_RADIUS 1.5
#define LEAST_LUMPY_RADIUS 6.0

#define MOST_OPACITY 0.999
#define TAIL_FADE 0.85

static void make_waves(uint32_t seed, double detail, float waves[2][4]) {
    static const double cycles[] = {0.7, 1.1};
    for (unsigned i = 0; i < 2; i++) {
        kr_vec3 way;
        for (unsigned axis = 0; axis < 3; axis++) {
            way.at[axis] = kr_random_fraction(seed, 4 * i + axis) - 0.5;
        }
        kr_vec3_to_floats(kr_vec3_scale(kr_vec3_unit(way), cycles[i] * detail), waves[i]);
        waves[i][3] = (float)kr_random_fraction(seed, 4 * i + 3);
    }
}

static kr_placed_sprite place_sprite(const kr_sprite *sprite, const kr_camera *camera,
                                     double shrink, double pixel) {
    kr_vec3 head = kr_vec3_subtract(sprite->head, camera->position);
    kr_vec3 trail = kr_vec3_subtract(sprite->tail, sprite->head);
    if (camera->size == 0) {
        pixel *= kr_vec3_length(kr_vec3_add_scaled(head, trail, 0.5));
    }
    double own = sprite->radius;
    double radius = kr_max(own, LEAST_RADIUS * pixel);
    double length = kr_vec3_length(trail);
    double strength =
        sprite->glows ? sprite->opacity : -log2(1 - kr_min(sprite->opacity, MOST_OPACITY));
    kr_placed_sprite placed = {
        .radius = (float)kr_max(radius * shrink, 1e-18),
        .fade = (float)(TAIL_FADE * length / (length + 2 * radius)),
        .colour = {sprite->colour[0], sprite->colour[1], sprite->colour[2]},
        .strength = (float)(strength * own * (own + length) / (radius * (radius + length)))};
    kr_vec3_to_floats(kr_vec3_scale(head, shrink), placed.head);
    kr_vec3_to_floats(kr_vec3_scale(trail, shrink), placed.trail);
    if (!sprite->glows) {
        make_waves(sprite->seed, kr_min(1, own / (LEAST_LUMPY_RADIUS * pixel)), placed.waves);
    }
    return placed;
}

kr_placed_sprite *kr_sprites_place(const kr_snapshot *snapshot, int height, bool glowing,
                                   size_t *count) {
    kr_placed_sprite *placed = KR_NEW(kr_placed_sprite, snapshot->sprites.count);
    double shrink = 1 / kr_snapshot_space(snapshot).linear.at[0][0];
    double pixel = 2 * kr_camera_half_height(&snapshot->camera) / height;
    *count = 0;
    for (size_t i = 0; i < snapshot->sprites.count; i++) {
        const kr_sprite *sprite = &snapshot->sprites.items[i];
        if (sprite->glows == glowing && sprite->opacity > 0) {
            placed[(*count)++] = place_sprite(sprite, &snapshot->camera, shrink, pixel);
        }
    }
    return placed;
}
