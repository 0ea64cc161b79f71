#include "media/deflate.h"
#include "support/support.h"

#include <zlib.h>

enum { PARTS = 3, MOST_BYTES = 200000 };

// zlib is the judge. `noise` is the share of the bytes that are random.
static void assert_round_trip(size_t part_size, double noise) {
    static uint8_t plain[PARTS * MOST_BYTES];
    static uint8_t back[PARTS * MOST_BYTES];
    for (size_t i = 0; i < PARTS * part_size; i++) {
        plain[i] = random_between(0, 1) < noise ? (uint8_t)random_between(0, 256) : 7;
    }
    kr_deflate_part parts[PARTS] = {0};
    for (size_t i = 0; i < PARTS; i++) {
        kr_deflate_compress(&parts[i], plain + i * part_size, part_size, i == 0, i + 1 == PARTS);
    }
    kr_deflate_finish(parts, PARTS);
    kr_text stream = {0};
    for (size_t i = 0; i < PARTS; i++) {
        kr_text_append_bytes(&stream, parts[i].bytes, parts[i].size);
        kr_deflate_release(&parts[i]);
    }
    uLongf size = sizeof back;
    assert_int_equal(uncompress(back, &size, (const Bytef *)stream.bytes, stream.length), Z_OK);
    assert_int_equal(size, PARTS * part_size);
    assert_memory_equal(back, plain, size);
    free(stream.bytes);
}

TEST(parts_of_any_size_and_content_join_into_one_stream) {
    for (size_t size = 1; size <= MOST_BYTES; size += 1 + size) {
        assert_round_trip(size, 0);
        assert_round_trip(size, 0.2);
        assert_round_trip(size, 1);
    }
}

RUN_TESTS(T(parts_of_any_size_and_content_join_into_one_stream))
