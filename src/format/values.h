// The values of options, read from text. Each returns false unless the whole text is one.
#ifndef KR_FORMAT_VALUES_H
#define KR_FORMAT_VALUES_H

#include "base/array.h"
#include "base/rate.h"
#include "math/vector.h"

typedef struct {
    size_t first, last, step;
} kr_frame_range;

typedef KR_ARRAY(kr_frame_range) kr_frame_ranges;

typedef KR_ARRAY(size_t) kr_frame_numbers; // rising

// As kr_parse_frames reads them. The caller frees it.
char *kr_format_frames(const kr_frame_numbers *frames);

typedef struct {
    size_t index, count; // a count of 0 is no shard
} kr_shard;

// "0/4".
bool kr_parse_shard(const char *text, kr_shard *shard);
bool kr_parse_number(const char *text, double *number);
// "30", "29.97" or "30000/1001".
bool kr_parse_rate(const char *text, kr_rate *rate);
// "0-99x2,150". Adds to `ranges`.
bool kr_parse_frames(const char *text, kr_frame_ranges *ranges);
// "0,1.5,-2".
bool kr_parse_vector(const char *text, kr_vec3 *vector);
// "1,0.5,0", "#ff8000", "white" or "black".
bool kr_parse_colour(const char *text, kr_vec3 *colour);

#endif
