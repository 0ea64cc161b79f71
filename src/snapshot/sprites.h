// Sprites as both renderers draw them. docs/effects.md gives the formula.
#ifndef KR_SNAPSHOT_SPRITES_H
#define KR_SNAPSHOT_SPRITES_H

#include "snapshot/snapshot.h"

// In the working space, as vectors of four for OpenGL.
typedef struct {
    float head[3], radius;
    float trail[3], fade;      // from the head to the tail; the share of strength lost on the way
    float colour[3], strength; // through the middle: a glow's weight, or smoke's halvings of light
    float waves[2][4];         // of smoke's lumps: cycles a radius along each axis, and a phase
} kr_placed_sprite;

// The glowing sprites, or the others, for a picture `height` pixels high. Those thinner than a
// pixel are widened and dimmed. The caller frees them.
kr_placed_sprite *kr_sprites_place(const kr_snapshot *snapshot, int height, bool glowing,
                                   size_t *count);

#endif
