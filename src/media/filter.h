// libavfilter graphs. The library is loaded only when it is needed, since with all that it links
// it would double every run's start-up time.
#ifndef KR_MEDIA_FILTER_H
#define KR_MEDIA_FILTER_H

#include "base/log.h"

#include <libavutil/frame.h>

typedef struct {
    struct AVFilterGraph *graph;
    struct AVFilterContext *sink;
} kr_filter;

// Before the rest.
bool kr_filter_load(kr_log *log);

// These return 0, or one of libav's error codes. `sink` and `source` name filters of the graph.
int kr_filter_open(kr_filter *filter, const char *graph, const char *sink);
// Empties the frame. NULL ends that source.
int kr_filter_send(kr_filter *filter, const char *source, AVFrame *frame);
int kr_filter_receive(kr_filter *filter, AVFrame *frame);
void kr_filter_release(kr_filter *filter);

#endif
