// The project as the page sees it: the user's files and flags, with the page's trial on top.
// A trial is {"options": [[NAME, VALUE], ...], "cues": TEXT}.
#ifndef KR_PREVIEW_SESSION_H
#define KR_PREVIEW_SESSION_H

#include "api/project.h"
#include "preview/queue.h"
#include "render/source.h"

typedef enum { KR_QUICK, KR_SHARP, KR_QUALITIES } kr_quality;

// A sequence at one quality.
typedef struct {
    kr_project *project; // the session's own for sharp frames, and a smaller copy for quick ones
    kr_run run;
    kr_frame_source *source;
} kr_session_film;

// It must stay where it is. What it has loaded lasts until kr_session_unload.
typedef struct {
    const kr_options *flags;
    kr_monitor *monitor; // which stops long work
    cJSON *trial;
    kr_project *project;
    kr_status status;     // of loading, or of the last fault in drawing
    cJSON *diagnostics;   // an array
    kr_timeline timeline; // of the whole film, whatever the options pick of it

    // Each is made when it is first needed.
    kr_renderer *renderers[KR_QUALITIES];
    kr_session_film films[KR_QUALITIES];
    kr_tracer *tracer; // for picking
} kr_session;

// Whether the page may ask for it. It can name no file.
bool kr_trial_is_valid(const cJSON *trial);

// Copies the trial, which may be the session's own or NULL. See `status` for the outcome.
void kr_session_load(kr_session *session, const cJSON *trial);
void kr_session_unload(kr_session *session);
// Loads the project once more, at that size. Destroy it even on failure.
kr_status kr_session_load_draft(kr_session *session, int width, int height, kr_project **project);

bool kr_session_files_have_changed(const kr_session *session);

// A run that writes no file.
kr_run kr_session_run(kr_session *session, kr_project *project);

#endif
