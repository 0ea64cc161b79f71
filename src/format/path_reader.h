// Reads a camera path: a text file with `x y z` on each line, or CSV, or points in brackets.
#ifndef KR_FORMAT_PATH_READER_H
#define KR_FORMAT_PATH_READER_H

#include "base/log.h"
#include "shot/script.h"

// These add to `points`.
bool kr_path_file_read(const kr_source *source, kr_log *log, kr_point_list *points);
bool kr_path_file_load(const char *path, kr_place named_at, kr_log *log, kr_point_list *points);

// Whether the points make a path at all.
bool kr_path_points_check(const kr_point_list *points, kr_place place, kr_log *log);

#endif
