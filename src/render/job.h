// A render job: a source of frames, the run's timeline, and outputs.
#ifndef KR_RENDER_JOB_H
#define KR_RENDER_JOB_H

#include "render/source.h"

// From planning the outputs to finishing them. With no paths and no sheet, they are the default
// ones. The source's `open` may still fill in its fingerprint.
kr_status kr_job_run(const kr_run *run, const kr_frame_source *source, kr_text_list paths,
                     const char *sheet_path);

#endif
