// The 128-bit MurmurHash3, as hexadecimal. It tells edits, not forgeries, at many times SHA's
// speed.
#ifndef KR_MEDIA_DIGEST_H
#define KR_MEDIA_DIGEST_H

#include <stddef.h>

enum { KR_DIGEST_DIGITS = 32 };

typedef struct AVMurMur3 kr_digest;

kr_digest *kr_digest_start(void);
// The size counts too, so that pieces cannot run together.
void kr_digest_add(kr_digest *digest, const void *bytes, size_t size);
// Releases the digest.
void kr_digest_finish(kr_digest *digest, char digits[KR_DIGEST_DIGITS + 1]);

#endif
