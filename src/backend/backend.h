// The renderers behind one face. A frame is prepared from its moments, and then drawn in parts.
#ifndef KR_BACKEND_BACKEND_H
#define KR_BACKEND_BACKEND_H

#include "base/log.h"
#include "trace/tracer.h"

typedef enum {
    KR_PRESET_NORMAL,
    KR_PRESET_DRAFT,
    KR_PRESET_GOOD,
    KR_PRESET_FINAL,
    KR_PRESET_COUNT
} kr_preset;

// All of it outlives the backend's state.
typedef struct {
    const kr_assets *assets;
    const kr_draw_settings *draw;
    size_t threads;
    kr_log *log;
} kr_backend_request;

// The snapshots of one frame, spread over the time that the shutter is open.
typedef struct {
    kr_snapshot *items;
    size_t count;
} kr_moments;

typedef struct {
    kr_frame_encoding encoding;
    bool is_serial;    // it draws on the job's first thread alone
    bool adds_moments; // its adaptive sampling makes more moments cheap, for what moves fast
    int samples[KR_PRESET_COUNT], depth[KR_PRESET_COUNT];

    // The state is closed even on failure.
    kr_status (*open)(kr_backend_request request, void **state);
    void (*close)(void *state);
    // Of each frame. A part should take well under a second, so that an interruption is prompt.
    size_t (*count_parts)(const void *state);
    // The Whitted tracer's BVHs of the assets, if it has built them, for a probe. May be NULL.
    const kr_tracer *(*tracer)(const void *state);

    // Any thread may call the rest, for several frames and parts at once.
    // What it returns borrows the moments. These two may be NULL.
    void *(*prepare)(void *state, kr_moments moments);
    void (*release)(void *prepared, kr_moments moments);
    // Fills every pixel of its part: of the picture or of the light, as `encoding` says, and of
    // each pass that the frame has. False, with an error, on failure.
    bool (*draw)(void *state, kr_moments moments, const void *prepared, size_t part,
                 kr_frame *frame);
} kr_backend;

// A row for each renderer, the default first. backend/NAME.c defines kr_NAME_backend.
#define KR_BACKENDS(ROW) ROW(ray) ROW(gl) ROW(path)

#define KR_DECLARE_BACKEND(name) extern const kr_backend kr_##name##_backend;
KR_BACKENDS(KR_DECLARE_BACKEND)

// In the order of the rows. The names end with NULL.
extern const kr_backend *const kr_backends[];
extern const char *const kr_backend_names[];

static inline size_t kr_moment_count(const kr_draw_settings *draw) {
    return draw->shutter > 0 ? (size_t)draw->moments : 1;
}

// A picture cut into tiles of one size, for renderers whose parts are tiles.
typedef struct {
    int width, height;
    int tile_width, tile_height;
} kr_tiling;

size_t kr_tiling_count(kr_tiling tiling);
// Those at the right and the bottom are cut short.
kr_rectangle kr_tiling_tile(kr_tiling tiling, size_t index);

#endif
