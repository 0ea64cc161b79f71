// SHA-256, cut to 128 bits, as hexadecimal.
#ifndef KR_MEDIA_DIGEST_H
#define KR_MEDIA_DIGEST_H

#include <stddef.h>

enum { KR_DIGEST_DIGITS = 32 };

typedef struct AVSHA kr_digest;

kr_digest *kr_digest_start(void);
// The size counts too, so that pieces cannot run together.
void kr_digest_add(kr_digest *digest, const void *bytes, size_t size);
// Releases the digest.
void kr_digest_finish(kr_digest *digest, char digits[KR_DIGEST_DIGITS + 1]);

#endif
