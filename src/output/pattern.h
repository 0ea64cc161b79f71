// Names of picture files: one name, or a sequence such as f_%04d.png or f_####.png.
#ifndef KR_OUTPUT_PATTERN_H
#define KR_OUTPUT_PATTERN_H

#include "format/values.h"

typedef struct {
    char *before; // the whole path, if it is no sequence
    char *after;  // NULL if it is no sequence
    int digits;
} kr_pattern;

// Only the file's name can hold the number, so folders may be called anything.
kr_pattern kr_pattern_parse(const char *path);
// Whatever the name holds.
kr_pattern kr_pattern_of_one_file(const char *path);
// As kr_pattern_parse, but a folder stands for the frames that a render puts there.
kr_pattern kr_pattern_of_frames(const char *path);
// The numbers of the sequence's files that exist. The caller frees them.
kr_frame_numbers kr_pattern_list(const kr_pattern *pattern);
// Whether both could name one file.
bool kr_patterns_overlap(const kr_pattern *a, const kr_pattern *b);
void kr_pattern_release(kr_pattern *pattern);

// The caller frees it.
char *kr_pattern_path(const kr_pattern *pattern, size_t frame);

#endif
