#include "display/srgb.h"

#include <pthread.h>

static kr_srgb_curve curve;

static void fill_curve(void) {
    for (int step = 0; step < KR_SRGB_STEPS + 2; step++) {
        double root = (double)step / KR_SRGB_STEPS;
        double light = root * root;
        curve.values[step] =
            (float)(light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
    }
}

const kr_srgb_curve *kr_srgb_curve_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_curve);
    return &curve;
}
