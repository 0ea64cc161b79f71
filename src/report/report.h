// Scenes and poses written out for people and programs. The caller frees the text.
#ifndef KR_REPORT_REPORT_H
#define KR_REPORT_REPORT_H

#include "curve/flatten.h"
#include "scene/scene.h"

// The joints and instances, one by one.
char *kr_report_tree(const kr_scene *scene);
char *kr_report_dot(const kr_scene *scene);

// The files and modules, each once.
char *kr_report_module_tree(const kr_scene *scene);
char *kr_report_module_dot(const kr_scene *scene);

// `world` has a matrix for each of the scene's nodes.
char *kr_report_pose(const kr_scene *scene, const kr_affine *world);
char *kr_report_pose_json(const kr_scene *scene, const kr_affine *world, double seconds);

char *kr_report_series_csv(const kr_series *series, size_t count);

// Quoted, and with a mark before what a spreadsheet would run as a formula.
char *kr_csv_quote(const char *name);
// Each number after a comma, and the end of the line.
void kr_csv_finish_row(kr_text *text, const double *numbers, size_t count);

#endif
