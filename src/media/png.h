// PNG files, made in memory.
#ifndef KR_MEDIA_PNG_H
#define KR_MEDIA_PNG_H

#include "image/picture.h"

// Keeps its buffers between pictures. One for each thread.
typedef struct kr_png_encoder kr_png_encoder;

kr_png_encoder *kr_png_encoder_create(void);
// It shares a large picture among this many threads. The bytes are the same.
kr_png_encoder *kr_png_encoder_create_threaded(size_t threads);
void kr_png_encoder_destroy(kr_png_encoder *encoder);

// The keyword of the text chunk that holds a stamp.
#define KR_PNG_STAMP_KEY "keyrender"

// The file's bytes, which last until the encoder's next use; NULL if libpng fails. A picture with
// alpha is parted from its backdrop, 0xRRGGBB. `stamp` may be NULL.
const void *kr_png_encode(kr_png_encoder *encoder, const kr_picture *picture, unsigned backdrop,
                          const char *stamp, size_t *size);

// These succeed only if the file is whole, and all its checksums hold. Colours under alpha are as
// stored. `stamp` may be NULL; else it starts as NULL, and the caller frees it.
bool kr_png_decode(const void *bytes, size_t size, kr_picture *picture, char **stamp);
bool kr_png_load(const char *path, kr_picture *picture, char **stamp);

#endif
