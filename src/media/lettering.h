// Text on pictures.
#ifndef KR_MEDIA_LETTERING_H
#define KR_MEDIA_LETTERING_H

#include "image/picture.h"

typedef struct {
    char *text; // UTF-8
    kr_rectangle box;
} kr_label;

// A dark picture with each label centred in its box, and shrunk to fit.
kr_picture kr_lettering_draw(int width, int height, const kr_label *labels, size_t count);

#endif
