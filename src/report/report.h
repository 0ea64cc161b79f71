// Scenes and poses written out for people and programs. The caller frees the text.
#ifndef KR_REPORT_REPORT_H
#define KR_REPORT_REPORT_H

#include "curve/flatten.h"
#include "scene/scene.h"

// `frame_count` is how many frames a render would have.
char *kr_report_summary(const kr_scene *scene, double seconds, size_t frame_count);
char *kr_report_summary_json(const kr_scene *scene, double seconds, size_t frame_count);

char *kr_report_tree(const kr_scene *scene);
char *kr_report_dot(const kr_scene *scene);

// `world` has a matrix for each of the scene's nodes.
char *kr_report_pose(const kr_scene *scene, const kr_affine *world);
char *kr_report_pose_json(const kr_scene *scene, const kr_affine *world, double seconds);

char *kr_report_series_csv(const kr_series *series, size_t count);

// The plural names of the solids, by kind.
extern const char *const kr_solid_plurals[KR_SOLID_KINDS];

// Quoted, and with a mark before what a spreadsheet would run as a formula.
char *kr_csv_quote(const char *name);
// Each number after a comma, and the end of the line.
void kr_csv_finish_row(kr_text *text, const double *numbers, size_t count);

#endif
