#include "media/digest.h"

#include "base/memory.h"

#include <libavutil/mem.h>
#include <libavutil/sha.h>
#include <stdio.h>

kr_digest *kr_digest_start(void) {
    kr_digest *digest = kr_require_memory(av_sha_alloc());
    av_sha_init(digest, 256);
    return digest;
}

void kr_digest_add(kr_digest *digest, const void *bytes, size_t size) {
    uint64_t count = size;
    av_sha_update(digest, (const uint8_t *)&count, sizeof count);
    if (size > 0) {
        av_sha_update(digest, bytes, size);
    }
}

void kr_digest_finish(kr_digest *digest, char digits[KR_DIGEST_DIGITS + 1]) {
    uint8_t sum[32];
    av_sha_final(digest, sum);
    av_free(digest);
    for (size_t i = 0; i < KR_DIGEST_DIGITS / 2; i++) {
        (void)snprintf(digits + 2 * i, 3, "%02x", sum[i]);
    }
}
