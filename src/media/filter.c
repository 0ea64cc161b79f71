#include "media/filter.h"

#include "base/shared_library.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavfilter/version.h>

#define LIBRARY "libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR)

// clang-format off
#define FUNCTIONS(F) \
    F(av_buffersink_get_frame) F(av_buffersrc_add_frame) F(avfilter_graph_alloc) \
    F(avfilter_graph_config) F(avfilter_graph_free) F(avfilter_graph_get_filter) \
    F(avfilter_graph_parse_ptr)
// clang-format on

static struct { FUNCTIONS(KR_FUNCTION_POINTER) } api;
static kr_shared_library library;

static void load(void) {
    library = kr_shared_library_open(LIBRARY, NULL);
#define BIND(name) KR_BIND_FUNCTION(&library, api, name);
    FUNCTIONS(BIND)
#undef BIND
}

bool kr_filter_load(kr_log *log) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!kr_shared_library_is_whole(&library)) {
        kr_log_error(log, "not-installed", KR_NOWHERE,
                     "GIF and mixed sound need %s; install libavfilter%d (%s)", LIBRARY,
                     LIBAVFILTER_VERSION_MAJOR, library.fault);
        return false;
    }
    return true;
}

int kr_filter_open(kr_filter *filter, const char *graph, const char *sink) {
    filter->graph = kr_require_memory(api.avfilter_graph_alloc());
    filter->graph->nb_threads = 1;
    int result = api.avfilter_graph_parse_ptr(filter->graph, graph, NULL, NULL, NULL);
    filter->sink = api.avfilter_graph_get_filter(filter->graph, sink);
    return result < 0 ? result : api.avfilter_graph_config(filter->graph, NULL);
}

int kr_filter_send(kr_filter *filter, const char *source, AVFrame *frame) {
    return api.av_buffersrc_add_frame(api.avfilter_graph_get_filter(filter->graph, source), frame);
}

int kr_filter_receive(kr_filter *filter, AVFrame *frame) {
    av_frame_unref(frame);
    return api.av_buffersink_get_frame(filter->sink, frame);
}

void kr_filter_release(kr_filter *filter) {
    if (filter->graph) {
        api.avfilter_graph_free(&filter->graph);
    }
}
