// Tracks as points to plot.
#ifndef KR_ANIM_ANALYSIS_SERIES_H
#define KR_ANIM_ANALYSIS_SERIES_H

#include "anim/rig.h"
#include "base/log.h"
#include "curve/flatten.h"

typedef KR_ARRAY(kr_series) kr_series_list;

typedef struct {
    double from, to; // seconds
    double flatness; // in the values' units; NAN for a thousandth of each track's range
} kr_series_range;

// Adds the tracks that `name` picks: NAME or NAME.PROPERTY, of a joint or anything in the script.
// NULL picks the first joint that moves.
kr_status kr_series_collect(const kr_rig *rig, const char *name, kr_series_range range, kr_log *log,
                            kr_series_list *list);
void kr_series_list_release(kr_series_list *list);

#endif
