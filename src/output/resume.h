// Finds, among an earlier run's frames, those that this one need not draw again.
#ifndef KR_OUTPUT_RESUME_H
#define KR_OUTPUT_RESUME_H

#include "output/sink.h"

typedef struct kr_resume kr_resume;

// What the frame at a position of the run's timeline is to be stamped with.
typedef kr_stamp kr_stamper(const void *context, size_t position);

// Sets aside the frames of a sequence that are wanted under another number now, since the run
// will write over them. All that it is given must outlive it.
kr_status kr_resume_open(const kr_output *output, kr_stamper *stamp_at, const void *context,
                         kr_resume **resume);
// Takes NULL.
void kr_resume_close(kr_resume *resume);

typedef enum {
    KR_RECALL_NOTHING,
    KR_RECALL_PIXELS, // its file has to be written again, with the right stamp
    KR_RECALL_FILE    // its file is as it should be
} kr_recall;

// Gives the frame at that position, if one is whole and shows what `wanted` says. The caller
// releases it then. Any thread may call it.
kr_recall kr_resume_recall(const kr_resume *resume, size_t position, const kr_stamp *wanted,
                           kr_frame *frame);

#endif
