#include "media/hdr/exr_lossy.h"

#include "base/memory.h"
#include "base/shared_library.h"
#include "display/half.h"

#include <ImfCRgbaFile.h>
#include <sys/mman.h>
#include <unistd.h>

#define FUNCTIONS(F)                                                                               \
    F(ImfOpenInputFile) F(ImfInputSetFrameBuffer) F(ImfInputReadPixels) F(ImfCloseInputFile)

typedef struct {
    FUNCTIONS(KR_FUNCTION_POINTER)
} functions;

static bool load(functions *api) {
    kr_shared_library library = kr_shared_library_open("libOpenEXR-3_1.so.30", NULL);
#define BIND(name) KR_BIND_FUNCTION(&library, *api, name);
    FUNCTIONS(BIND)
#undef BIND
    return kr_shared_library_is_whole(&library);
}

// The library takes only a path, so it is given that of a copy in memory.
static ImfInputFile *open_copy(const functions *api, kr_bytes bytes) {
    int descriptor = memfd_create("panorama", MFD_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    char *path = kr_text_format("/proc/self/fd/%d", descriptor);
    bool copied = write(descriptor, bytes.data, bytes.size) == (ssize_t)bytes.size;
    ImfInputFile *file = copied ? api->ImfOpenInputFile(path) : NULL;
    free(path);
    close(descriptor);
    return file;
}

static bool read_rows(const functions *api, ImfInputFile *file, int left, int top,
                      const kr_plane *plane) {
    ImfRgba *row = KR_NEW(ImfRgba, (size_t)plane->width);
    // It adds each pixel's own x to this address. With no stride, every row lands in one place.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    ImfRgba *origin = (ImfRgba *)((intptr_t)row - (intptr_t)left * (intptr_t)sizeof *row);
    bool read = api->ImfInputSetFrameBuffer(file, origin, 1, 0);
    for (int y = 0; read && y < plane->height; y++) {
        read = api->ImfInputReadPixels(file, top + y, top + y);
        for (int x = 0; x < plane->width; x++) {
            const uint16_t halves[4] = {row[x].r, row[x].g, row[x].b, row[x].a};
            for (int c = 0; c < plane->channels && c < 4; c++) {
                kr_plane_at(plane, x, y)[c] = kr_half_to_float(halves[c]);
            }
        }
    }
    free(row);
    return read;
}

kr_hdr_result kr_exr_read_lossy(kr_bytes bytes, int left, int top, kr_hdr_reading *reading,
                                const kr_plane *plane) {
    functions api;
    if (!load(&api)) {
        return kr_hdr_refuse(reading, "is compressed as DWA, which needs libOpenEXR; install that, "
                                      "or save it as ZIP or PIZ");
    }
    ImfInputFile *file = open_copy(&api, bytes);
    if (!file) {
        return KR_HDR_DAMAGED;
    }
    bool read = read_rows(&api, file, left, top, plane);
    api.ImfCloseInputFile(file);
    return read ? KR_HDR_READ : KR_HDR_DAMAGED;
}
