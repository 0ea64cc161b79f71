// Copies of assets in one material, for instances that are given a paint.
#ifndef KR_SCENE_REPAINT_H
#define KR_SCENE_REPAINT_H

#include "snapshot/snapshot.h"

enum { KR_MAX_REPAINTED_SHAPES = 10000000 }; // in all the copies

// A zeroed one is empty. It makes each pairing of an asset and a material once.
typedef struct {
    void *copies; // a search.h tree
    size_t shape_count;
    bool overflows; // the limit, so that some bodies keep their own materials
} kr_repainter;

kr_body kr_repaint(kr_repainter *repainter, kr_assets *assets, kr_body body, uint32_t material);
void kr_repainter_release(kr_repainter *repainter);

#endif
