#include "display/oidn.h"

#include "base/memory.h"
#include "base/shared_library.h"

// The part of the library's C interface that is used. Its header is not needed to build.
enum { DEVICE_CPU = 1, FORMAT_FLOAT3 = 3, QUALITY_BALANCED = 5 };
void *oidnNewDevice(int type);
void oidnSetDeviceBool(void *device, const char *name, bool value);
void oidnSetDeviceInt(void *device, const char *name, int value);
int oidnGetDeviceInt(void *device, const char *name);
int oidnGetDeviceError(void *device, const char **message);
void oidnCommitDevice(void *device);
void oidnReleaseDevice(void *device);
void *oidnNewFilter(void *device, const char *type);
void oidnSetSharedFilterImage(void *filter, const char *name, void *pixels, int format,
                              size_t width, size_t height, size_t offset, size_t pixel_stride,
                              size_t row_stride);
void oidnSetFilterBool(void *filter, const char *name, bool value);
void oidnSetFilterInt(void *filter, const char *name, int value);
void oidnSetFilterFloat(void *filter, const char *name, float value);
void oidnCommitFilter(void *filter);
void oidnExecuteFilter(void *filter);
void oidnReleaseFilter(void *filter);

// clang-format off
#define FUNCTIONS(F) \
    F(oidnNewDevice) F(oidnSetDeviceBool) F(oidnSetDeviceInt) F(oidnGetDeviceInt) \
    F(oidnGetDeviceError) F(oidnCommitDevice) F(oidnReleaseDevice) F(oidnNewFilter) \
    F(oidnSetSharedFilterImage) F(oidnSetFilterBool) F(oidnSetFilterInt) F(oidnSetFilterFloat) \
    F(oidnCommitFilter) F(oidnExecuteFilter) F(oidnReleaseFilter)
// clang-format on

// It works in overlapping tiles to stay near this, which does not change the pixels.
enum { MOST_MEGABYTES = 600 };

struct kr_oidn {
    struct {
        FUNCTIONS(KR_FUNCTION_POINTER)
    } api;
    void *device, *filter;
    pthread_mutex_t lock;
};

// NULL if there was none.
static const char *take_error(const kr_oidn *o) {
    const char *message = NULL;
    if (o->api.oidnGetDeviceError(o->device, &message) == 0) {
        return NULL;
    }
    return message ? message : "an unknown error";
}

// Always on the CPU, since a GPU computes in half precision and gives other pixels.
static const char *start_device(kr_oidn *o, size_t threads) {
    o->device = o->api.oidnNewDevice(DEVICE_CPU);
    if (!o->device) {
        // conda-forge's build needs its own libstdc++, and libavutil has loaded the system's.
        return "its CPU device does not load; is its folder in LD_LIBRARY_PATH?";
    }
    o->api.oidnSetDeviceInt(o->device, "numThreads", (int)threads);
    o->api.oidnSetDeviceBool(o->device, "setAffinity", false);
    o->api.oidnCommitDevice(o->device);
    o->filter = o->api.oidnNewFilter(o->device, "RT");
    return take_error(o);
}

kr_oidn *kr_oidn_open(size_t threads, char **fault, bool *is_installed) {
    kr_oidn *o = KR_NEW(kr_oidn, 1);
    pthread_mutex_init(&o->lock, NULL);
    kr_shared_library library =
        kr_shared_library_open("libOpenImageDenoise.so.2", KR_OIDN_VARIABLE);
#define BIND(name) KR_BIND_FUNCTION(&library, o->api, name);
    FUNCTIONS(BIND)
#undef BIND
    *is_installed = library.handle != NULL;
    const char *error =
        kr_shared_library_is_whole(&library) ? start_device(o, threads) : library.fault;
    if (error) {
        *fault = kr_text_format("%s", error);
        kr_oidn_close(o);
        return NULL;
    }
    return o;
}

void kr_oidn_close(kr_oidn *oidn) {
    if (!oidn) {
        return;
    }
    if (oidn->filter) {
        oidn->api.oidnReleaseFilter(oidn->filter);
    }
    if (oidn->device) {
        oidn->api.oidnReleaseDevice(oidn->device);
    }
    pthread_mutex_destroy(&oidn->lock);
    free(oidn);
}

int kr_oidn_version(const kr_oidn *oidn) {
    return oidn->api.oidnGetDeviceInt(oidn->device, "version");
}

static void set_image(const kr_oidn *o, const char *name, const kr_plane *plane, size_t offset) {
    o->api.oidnSetSharedFilterImage(o->filter, name, plane->values, FORMAT_FLOAT3,
                                    (size_t)plane->width, (size_t)plane->height, offset,
                                    (size_t)plane->channels * sizeof(float), 0);
}

bool kr_oidn_apply(kr_oidn *oidn, const kr_frame *frame, float gain, kr_log *log,
                   const kr_plane *clean) {
    pthread_mutex_lock(&oidn->lock);
    set_image(oidn, "color", &frame->light, 0);
    set_image(oidn, "albedo", &frame->guides, offsetof(kr_guide, albedo));
    set_image(oidn, "normal", &frame->guides, offsetof(kr_guide, normal));
    set_image(oidn, "output", clean, 0);
    oidn->api.oidnSetFilterBool(oidn->filter, "hdr", true);
    oidn->api.oidnSetFilterInt(oidn->filter, "quality", QUALITY_BALANCED);
    oidn->api.oidnSetFilterInt(oidn->filter, "maxMemoryMB", MOST_MEGABYTES);
    // Left to itself it scales by the frame's mean, and one moving thing makes all the rest
    // flicker.
    oidn->api.oidnSetFilterFloat(oidn->filter, "inputScale", gain);
    oidn->api.oidnCommitFilter(oidn->filter);
    oidn->api.oidnExecuteFilter(oidn->filter);
    const char *error = take_error(oidn);
    if (error) {
        kr_log_error(log, "denoiser-failed", KR_NOWHERE,
                     "Open Image Denoise failed (%s); try --denoise builtin", error);
    }
    pthread_mutex_unlock(&oidn->lock);
    return !error;
}
