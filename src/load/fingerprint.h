// Digests of all that decides a shot's frames, or its simulation. They hold the contents of files
// and never their paths, so that machines which mount a folder differently agree.
#ifndef KR_LOAD_FINGERPRINT_H
#define KR_LOAD_FINGERPRINT_H

#include "load/shot.h"
#include "media/digest.h"

typedef struct {
    char digits[KR_DIGEST_DIGITS + 1];
} kr_fingerprint;

#define KR_DIGEST_NUMBERS(digest, ...)                                                             \
    kr_digest_add(digest, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

// `text` may be NULL.
void kr_digest_add_text(kr_digest *digest, const char *text);
// A piece at a time, so that a large file is never in memory whole. False if it cannot be read.
bool kr_digest_add_file(kr_digest *digest, const char *path);
// Releases the digest.
kr_fingerprint kr_digest_take(kr_digest *digest);

// Of the file as it was when it was noted.
kr_fingerprint kr_fingerprint_file(const kr_input *input);
// Adds each option that has one of the flags. The files that it reads must be among the inputs.
void kr_digest_add_options(kr_digest *digest, const kr_options *options, unsigned flags,
                           const kr_inputs *inputs);

// All that decides its pixels, but for the frame's time and the denoiser that is installed.
kr_fingerprint kr_fingerprint_pixels(const kr_shot *shot);
// All that decides how things move.
kr_fingerprint kr_fingerprint_motion(const kr_shot *shot);
// Likewise, as keyrender 0.1.0 computed it, whose bakes are still good. False if that release could
// not have had the shot's options.
bool kr_fingerprint_motion_of_0_1(const kr_shot *shot, kr_fingerprint *fingerprint);

#endif
