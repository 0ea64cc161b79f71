#include "media/deflate.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

// On rendered frames libdeflate's fastest level takes half the time of zlib's, and gives smaller
// files.
enum { LEVEL = 1, FRAMING_BYTES = 16 };

// In z_stream.data_type.
enum { UNUSED_BITS = 7, IN_LAST_BLOCK = 64 };

// libdeflate always ends the stream. This finds its last block by inflating it, unmarks that, and
// adds an empty stored block, which ends on a whole byte. Returns the new size.
static size_t leave_open(uint8_t *packed, size_t size, uint8_t *plain, size_t plain_size) {
    z_stream stream = {.avail_in = (uInt)size, .avail_out = (uInt)plain_size};
    stream.next_in = packed;
    stream.next_out = plain;
    kr_require_memory(inflateInit2(&stream, -MAX_WBITS) == Z_OK ? &stream : NULL);
    size_t start = 0; // in bits
    size_t end = 0;
    do {
        start = end;
        // Only memory can run out.
        kr_require_memory(inflate(&stream, Z_BLOCK) >= Z_OK ? &stream : NULL);
        end = 8 * stream.total_in - (size_t)(stream.data_type & UNUSED_BITS);
    } while (!(stream.data_type & IN_LAST_BLOCK));
    inflateEnd(&stream);
    packed[start / 8] &= (uint8_t) ~(1U << start % 8);
    memset(packed + size, 0, 2);
    packed[end / 8] &= (uint8_t)((1U << end % 8) - 1);
    size = (end + 3 + 7) / 8; // the block's header is three bits of zero
    memcpy(packed + size, (uint8_t[]){0, 0, 0xFF, 0xFF}, 4);
    return size + 4;
}

void kr_deflate_compress(kr_deflate_part *part, uint8_t *plain, size_t size, bool is_first,
                         bool is_last) {
    if (!part->compressor) {
        part->compressor = kr_require_memory(libdeflate_alloc_compressor(LEVEL));
    }
    size_t bound = libdeflate_deflate_compress_bound(part->compressor, size);
    if (bound + FRAMING_BYTES > part->capacity) {
        part->capacity = bound + FRAMING_BYTES;
        part->bytes = kr_reallocate(part->bytes, part->capacity, 1);
    }
    static const uint8_t header[] = {0x78, 0x01};
    memcpy(part->bytes, header, sizeof header);
    size_t start = is_first ? sizeof header : 0;
    size_t packed =
        libdeflate_deflate_compress(part->compressor, plain, size, part->bytes + start, bound);
    part->size = start + (is_last ? packed : leave_open(part->bytes + start, packed, plain, size));
    part->plain_size = size;
    part->checksum = libdeflate_adler32(1, plain, size);
}

void kr_deflate_finish(kr_deflate_part *parts, size_t count) {
    uLong checksum = parts[0].checksum;
    for (size_t i = 1; i < count; i++) {
        checksum = adler32_combine(checksum, parts[i].checksum, (z_off_t)parts[i].plain_size);
    }
    kr_deflate_part *last = &parts[count - 1];
    for (int shift = 24; shift >= 0; shift -= 8) {
        last->bytes[last->size++] = (uint8_t)(checksum >> shift);
    }
}

void kr_deflate_release(kr_deflate_part *part) {
    libdeflate_free_compressor(part->compressor);
    free(part->bytes);
}
