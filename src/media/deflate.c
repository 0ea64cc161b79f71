#include "media/deflate.h"

#include "base/memory.h"

#include <assert.h>
#include <isa-l/igzip_lib.h>
#include <string.h>
#include <zlib.h>

// On rendered frames ISA-L is two to three times as fast as libdeflate, for files a tenth larger.
enum { LEVEL = 1, FRAMING_BYTES = 1024 };

static void reserve(kr_deflate_part *part, size_t more) {
    if (part->size + more > part->capacity) {
        part->capacity = part->size + more;
        part->bytes = kr_reallocate(part->bytes, part->capacity, 1);
    }
}

static void append(kr_deflate_part *part, const uint8_t *bytes, size_t size) {
    reserve(part, size);
    memcpy(part->bytes + part->size, bytes, size);
    part->size += size;
}

// When it starts with no history, ISA-L 2.30 hashes the address of its stream in place of a byte,
// and about one output in 5,000 differs. So the first byte is stored as it is, in a block of its
// own (RFC 1951, 3.2.4), and becomes the history of the rest.
static void store_first_byte(kr_deflate_part *part, struct isal_zstream *stream, uint8_t *plain) {
    const uint8_t block[] = {0x00, 0x01, 0x00, 0xFE, 0xFF, plain[0]};
    append(part, block, sizeof block);
    isal_deflate_set_dict(stream, plain, 1);
}

void kr_deflate_compress(kr_deflate_part *part, uint8_t *plain, size_t size, bool is_first,
                         bool is_last) {
    assert(size > 0);
    part->size = 0;
    part->plain_size = size;
    part->checksum = isal_adler32(1, plain, size);
    if (is_first) {
        append(part, (const uint8_t[]){0x78, 0x01}, 2); // zlib's header
    }
    struct isal_zstream *stream = KR_NEW(struct isal_zstream, 1);
    isal_deflate_init(stream);
    stream->level = LEVEL;
    stream->level_buf = KR_NEW(uint8_t, ISAL_DEF_LVL1_DEFAULT);
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    store_first_byte(part, stream, plain);
    stream->next_in = plain + 1;
    stream->avail_in = (uint32_t)size - 1;
    stream->flush = is_last ? NO_FLUSH : FULL_FLUSH; // that ends on a whole byte
    stream->end_of_stream = is_last;
    size_t room = size + size / 1024 + FRAMING_BYTES; // as stored blocks, so one round is usual
    do {
        reserve(part, room);
        stream->next_out = part->bytes + part->size;
        stream->avail_out = (uint32_t)room;
        kr_require_memory(isal_deflate(stream) == COMP_OK ? stream : NULL);
        part->size += room - stream->avail_out;
    } while (stream->avail_out == 0);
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
        append(last, &(uint8_t){(uint8_t)(checksum >> shift)}, 1);
    }
}

void kr_deflate_release(kr_deflate_part *part) {
    free(part->bytes);
}
