#include "output/stamp.h"

#include "base/limits.h"
#include "base/text.h"

#include <string.h>

// Version 2 is version 1 and the content.
char *kr_stamp_format(const kr_stamp *stamp) {
    bool has_content = *stamp->content;
    return kr_text_format("%d %s %zu %zu %d/%d %06x%s%s", has_content ? 2 : 1, stamp->fingerprint,
                          stamp->frame, stamp->film_frames, stamp->rate.frames, stamp->rate.seconds,
                          stamp->backdrop, has_content ? " " : "", stamp->content);
}

// Reads a space and a digest, if they are there. Returns what follows.
static char *read_digest(const char *text, char digits[KR_DIGEST_DIGITS + 1]) {
    if (*text != ' ' || strlen(text) < 1 + KR_DIGEST_DIGITS) {
        return (char *)text;
    }
    memcpy(digits, text + 1, KR_DIGEST_DIGITS);
    return (char *)text + 1 + KR_DIGEST_DIGITS;
}

bool kr_stamp_parse(const char *text, kr_stamp *stamp) {
    *stamp = (kr_stamp){0};
    if (!text || !*text) {
        return false;
    }
    char *rest = read_digest(text + 1, stamp->fingerprint);
    stamp->frame = strtoul(rest, &rest, 10);
    stamp->film_frames = strtoul(rest, &rest, 10);
    stamp->rate.frames = (int)strtol(rest, &rest, 10);
    stamp->rate.seconds = (int)strtol(rest + (*rest == '/'), &rest, 10);
    stamp->backdrop = (unsigned)strtoul(rest, &rest, 16);
    read_digest(rest, stamp->content);
    char *again = kr_stamp_format(stamp); // any oddity fails to come back
    bool valid = strcmp(again, text) == 0 && *stamp->fingerprint && stamp->rate.frames > 0 &&
                 stamp->rate.seconds > 0 && stamp->frame < stamp->film_frames &&
                 stamp->film_frames <= KR_MAX_FRAMES;
    free(again);
    return valid;
}
