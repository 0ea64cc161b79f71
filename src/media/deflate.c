#include "media/deflate.h"

#include "base/memory.h"

#include <isa-l/igzip_lib.h>
#include <string.h>
#include <zlib.h>

// On rendered frames ISA-L is two to three times as fast as libdeflate, for files a tenth larger.
enum { LEVEL = 1, FRAMING_BYTES = 1024 };

void kr_deflate_compress(kr_deflate_part *part, uint8_t *plain, size_t size, bool is_first,
                         bool is_last) {
    size_t bound = size + size / 1024 + FRAMING_BYTES; // as stored blocks
    if (bound + FRAMING_BYTES > part->capacity) {
        part->capacity = bound + FRAMING_BYTES;
        part->bytes = kr_reallocate(part->bytes, part->capacity, 1);
    }
    static const uint8_t header[] = {0x78, 0x01};
    memcpy(part->bytes, header, sizeof header);
    size_t start = is_first ? sizeof header : 0;
    struct isal_zstream *stream = KR_NEW(struct isal_zstream, 1);
    isal_deflate_stateless_init(stream);
    stream->level = LEVEL;
    stream->level_buf = KR_NEW(uint8_t, ISAL_DEF_LVL1_DEFAULT);
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->next_in = plain;
    stream->avail_in = (uint32_t)size;
    stream->next_out = part->bytes + start;
    stream->avail_out = (uint32_t)bound;
    stream->flush = is_last ? NO_FLUSH : FULL_FLUSH; // that ends on a whole byte
    stream->end_of_stream = is_last;
    kr_require_memory(isal_deflate_stateless(stream) == COMP_OK ? stream : NULL);
    part->size = start + stream->total_out;
    part->plain_size = size;
    part->checksum = isal_adler32(1, plain, size);
    free(stream->level_buf);
    free(stream);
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
    free(part->bytes);
}
