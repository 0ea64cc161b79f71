#include "media/digest.h"

#include "base/memory.h"

#include <libavutil/mem.h>
#include <libavutil/murmur3.h>
#include <stdio.h>

kr_digest *kr_digest_start(void) {
    kr_digest *digest = kr_require_memory(av_murmur3_alloc());
    av_murmur3_init(digest);
    return digest;
}

void kr_digest_add(kr_digest *digest, const void *bytes, size_t size) {
    uint64_t count = size;
    av_murmur3_update(digest, (const uint8_t *)&count, sizeof count);
    if (size > 0) {
        av_murmur3_update(digest, bytes, size);
    }
}

void kr_digest_finish(kr_digest *digest, char digits[KR_DIGEST_DIGITS + 1]) {
    uint8_t sum[KR_DIGEST_DIGITS / 2];
    av_murmur3_final(digest, sum);
    av_free(digest);
    for (size_t i = 0; i < KR_DIGEST_DIGITS / 2; i++) {
        (void)snprintf(digits + 2 * i, 3, "%02x", sum[i]);
    }
}
