// Keeps a probe cheap in a huge scene, by leaving out all but the shapes that look largest.
#ifndef KR_ADVICE_THINNING_H
#define KR_ADVICE_THINNING_H

#include "snapshot/snapshot.h"

// The copy has no sprites, and lists of its own for its solids, bodies and CSG trees. It borrows
// all else.
kr_snapshot kr_thin_snapshot(const kr_snapshot *snapshot);
void kr_thinned_snapshot_release(kr_snapshot *thinned);

#endif
