// Writes a scene in the courses' own directives, with the files that it needs beside it.
#ifndef KR_EXPORT_EXPORT_H
#define KR_EXPORT_EXPORT_H

#include "base/inputs.h"
#include "base/rate.h"
#include "eval/evaluator.h"
#include "snapshot/settings.h"

// docs/ray-format.md describes the dialects. The automatic one is C, or B for a scene whose
// background is not black, since C has no directive for that.
typedef enum { KR_DIALECT_AUTO, KR_DIALECT_A, KR_DIALECT_B, KR_DIALECT_C } kr_dialect;

// By kr_dialect, and then NULL.
extern const char *const kr_dialect_names[];

// Solids and triangles in all the files together.
enum { KR_MAX_EXPORTED_SHAPES = 4000000 };

typedef struct {
    const kr_evaluator *evaluator; // of a scene whose textures are decoded; it needs no bake
    double seconds;                // the film's length
    kr_rate rate;                  // of the keys
    kr_dialect dialect;
    const kr_draw_settings *draw;
    const char *path;        // of the .ray file
    const kr_inputs *inputs; // the other files get names that spare these; may be NULL
    kr_log *log;
} kr_export_request;

typedef struct {
    char *path;
    kr_bytes bytes;
} kr_export_file;

typedef KR_ARRAY(kr_export_file) kr_export_files;

// Makes the files in memory, the scene last, and warns of all that they cannot hold. Release them
// even on failure.
bool kr_export_ray(const kr_export_request *request, kr_export_files *files);
void kr_export_files_release(kr_export_files *files);

#endif
