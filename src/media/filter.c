#include "media/filter.h"

#include <dlfcn.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavfilter/version.h>
#include <string.h>

#define LIBRARY "libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR)

// The header's declaration gives the type; nothing is linked.
#define CALL(name) ((__typeof__(&(name)))find(#name))

static void *library;

static void (*find(const char *name))(void) {
    void *symbol = dlsym(library, name);
    void (*function)(void) = NULL;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

static void load(void) {
    library = dlopen(LIBRARY, RTLD_LAZY);
}

bool kr_filter_load(kr_log *log) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!library) {
        kr_log_error(log, "not-installed", KR_NOWHERE, "GIF needs %s; install libavfilter%d",
                     LIBRARY, LIBAVFILTER_VERSION_MAJOR);
    }
    return library != NULL;
}

int kr_filter_open(kr_filter *filter, const char *graph) {
    filter->graph = kr_require_memory(CALL(avfilter_graph_alloc)());
    filter->graph->nb_threads = 1;
    int result = CALL(avfilter_graph_parse_ptr)(filter->graph, graph, NULL, NULL, NULL);
    return result < 0 ? result : CALL(avfilter_graph_config)(filter->graph, NULL);
}

int kr_filter_send(kr_filter *filter, const char *source, AVFrame *frame) {
    return CALL(av_buffersrc_add_frame)(CALL(avfilter_graph_get_filter)(filter->graph, source),
                                        frame);
}

int kr_filter_receive(kr_filter *filter, AVFrame *frame) {
    av_frame_unref(frame);
    return CALL(av_buffersink_get_frame)(
        CALL(avfilter_graph_get_filter)(filter->graph, "buffersink@out"), frame);
}

void kr_filter_release(kr_filter *filter) {
    if (filter->graph) {
        CALL(avfilter_graph_free)(&filter->graph);
    }
}
