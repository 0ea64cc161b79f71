// A frame's passes, as files beside it. output/pictures.c writes them.
#ifndef KR_OUTPUT_PASSES_H
#define KR_OUTPUT_PASSES_H

#include "output/sink.h"

extern const kr_sink kr_pass_sink;

// In the format of `frames`, which is a picture output: frame.png gives frame.depth.png.
kr_output kr_output_of_pass(const kr_output *frames, kr_pass pass);

// Whether each pass that the options ask for lies beside that frame, whole and with that stamp.
bool kr_output_has_passes(const kr_output *frames, size_t position, const kr_stamp *wanted);

#endif
