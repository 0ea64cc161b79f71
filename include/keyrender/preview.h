// The live preview: a page for a browser, served on the loopback interface.
#ifndef KR_KEYRENDER_PREVIEW_H
#define KR_KEYRENDER_PREVIEW_H

#include <keyrender/keyrender.h>

#ifdef __cplusplus
extern "C" {
#endif

// Serves the project that the options name, on the option "port", until the observer's
// `should_stop` says so; it then returns KR_INTERRUPTED. `wrote` is called once, with the page's
// address. Problems in the project's files are shown on the page, and only those that keep it from
// being served go to the reporter. It draws on the calling thread, and writes no file.
KR_API kr_status kr_preview(const kr_options *options, kr_reporter reporter, kr_observer observer);

#ifdef __cplusplus
}
#endif

#endif
