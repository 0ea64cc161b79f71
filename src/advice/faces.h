// Finds a view that is spoilt by surfaces seen from the wrong side.
#ifndef KR_ADVICE_FACES_H
#define KR_ADVICE_FACES_H

#include "advice/probe.h"
#include "base/log.h"

// `is_one_sided` says that the renderer lights only the side that a normal points to. Returns
// whether it warned.
bool kr_advice_judge_faces(const kr_probe *probe, bool is_one_sided, kr_place place, kr_log *log);

#endif
