#include "display/srgb.h"

#include "model/light_encoding.h"

#include <pthread.h>

static kr_srgb_curve curve;

static void fill_curve(void) {
    for (int step = 0; step < KR_SRGB_STEPS + 2; step++) {
        double root = (double)step / KR_SRGB_STEPS;
        curve.values[step] = (float)kr_srgb_encode(root * root);
    }
}

const kr_srgb_curve *kr_srgb_curve_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_curve);
    return &curve;
}
