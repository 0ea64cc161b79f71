// zlib streams whose parts are compressed apart, so that threads can share a large picture.
#ifndef KR_MEDIA_DEFLATE_H
#define KR_MEDIA_DEFLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A zeroed one is empty. It keeps its memory between uses.
typedef struct {
    uint8_t *bytes; // its piece of the stream
    size_t size, capacity;
    size_t plain_size;
    uint32_t checksum;
} kr_deflate_part;

// Each part on any thread.
void kr_deflate_compress(kr_deflate_part *part, uint8_t *plain, size_t size, bool is_first,
                         bool is_last);
// Afterwards the parts' bytes, in order, are one stream.
void kr_deflate_finish(kr_deflate_part *parts, size_t count);
void kr_deflate_release(kr_deflate_part *part);

#endif
