// Finds scenes made for a viewer without mirrors and shadows, which those then spoil.
#ifndef KR_ADVICE_LIGHTING_H
#define KR_ADVICE_LIGHTING_H

#include "advice/probe.h"
#include "base/log.h"

void kr_advice_judge_lighting(const kr_probe *probe, kr_place place, kr_log *log);

#endif
