// Warnings about pictures that are right by the formats, yet surely not what was wanted.
#ifndef KR_BATCH_ADVICE_H
#define KR_BATCH_ADVICE_H

#include "batch/project.h"
#include "trace/tracer.h"

void kr_advise_on_lights(kr_project *project);
// Traces the first frame very small, to see whether mirrors burn it out.
void kr_advise_on_mirrors(kr_project *project, const kr_tracer *tracer);
void kr_advise_of_empty_view(kr_project *project);

#endif
