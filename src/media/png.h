// PNG files, made in memory.
#ifndef KR_MEDIA_PNG_H
#define KR_MEDIA_PNG_H

#include "image/picture.h"

// Keeps its buffers between pictures. One for each thread.
typedef struct kr_png_encoder kr_png_encoder;

kr_png_encoder *kr_png_encoder_create(void);
void kr_png_encoder_destroy(kr_png_encoder *encoder);

// The file's bytes, which last until the encoder's next use; NULL if libpng fails.
const void *kr_png_encode(kr_png_encoder *encoder, const kr_picture *picture, size_t *size);

#endif
