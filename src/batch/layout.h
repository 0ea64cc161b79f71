// What a frame shows: one shot, or several side by side.
#ifndef KR_BATCH_LAYOUT_H
#define KR_BATCH_LAYOUT_H

#include "batch/project.h"

typedef struct {
    const kr_evaluator *shot; // borrowed
    double seconds;           // NAN for the frame's time
    int x, y;
} kr_panel;

typedef struct {
    KR_ARRAY(kr_panel) panels;
    kr_draw_settings draw; // with a panel's size
    kr_picture backdrop;   // of the frame's size; without pixels if one panel fills the frame
} kr_layout;

// Renders the project's chosen frames in this layout, to its outputs.
kr_status kr_project_render_layout(kr_project *project, const kr_layout *layout,
                                   kr_observer observer);

#endif
