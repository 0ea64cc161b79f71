// A bake file: a line that says what it is and what it was made from, the records, and a checksum.
#include "load/fingerprint.h"
#include "render/playback.h"
#include "sim/bake_codec.h"

#include <string.h>

#define SIGNATURE "keyrender-bake 1 "

enum { HEADER_BYTES = sizeof SIGNATURE - 1 + KR_DIGEST_DIGITS + 1 };

static kr_fingerprint sum_up(const char *bytes, size_t size) {
    kr_digest *digest = kr_digest_start();
    kr_digest_add(digest, bytes, size);
    return kr_digest_take(digest);
}

bool kr_playback_save_bake(const kr_playback *playback, const char *path, const kr_run *run) {
    kr_text bytes = {0};
    kr_fingerprint motion = kr_fingerprint_motion(playback->shot);
    kr_text_append(&bytes, SIGNATURE "%s\n", motion.digits);
    kr_bake_encode(&playback->bake, &bytes);
    kr_fingerprint checksum = sum_up(bytes.bytes, bytes.length);
    kr_text_append_bytes(&bytes, checksum.digits, KR_DIGEST_DIGITS);
    bool saved = kr_run_write_file(run, path, bytes.bytes, bytes.length);
    free(bytes.bytes);
    return saved;
}

static bool starts_with(const char *bytes, kr_fingerprint fingerprint) {
    return memcmp(bytes, fingerprint.digits, KR_DIGEST_DIGITS) == 0;
}

static bool is_current(const kr_shot *shot, const char *digits) {
    kr_fingerprint older;
    return starts_with(digits, kr_fingerprint_motion(shot)) ||
           (kr_fingerprint_motion_of_0_1(shot, &older) && starts_with(digits, older));
}

// Says what is wrong with the file; NULL if it is loaded.
static const char *decode(kr_playback *playback, kr_bytes file) {
    if (!file.data) {
        return "cannot be read";
    }
    if (file.size < HEADER_BYTES + KR_DIGEST_DIGITS) {
        return "is damaged";
    }
    size_t end = file.size - KR_DIGEST_DIGITS;
    if (!starts_with(file.data + end, sum_up(file.data, end))) {
        return "is damaged";
    }
    if (strncmp(file.data, SIGNATURE, strlen(SIGNATURE)) != 0) {
        return "is of another version";
    }
    if (!is_current(playback->shot, file.data + strlen(SIGNATURE))) {
        return "was made from other inputs";
    }
    bool is_whole = kr_bake_decode(&playback->bake, file.data + HEADER_BYTES, end - HEADER_BYTES);
    return is_whole ? NULL : "is damaged";
}

bool kr_playback_load_bake(kr_playback *playback, const char *path, kr_log *log) {
    kr_file_id id;
    if (!kr_file_identify(path, &id)) {
        return false;
    }
    kr_bytes file = kr_file_read_quietly(path);
    const char *fault = decode(playback, file);
    if (fault) {
        kr_log_note(log, "stale-bake", KR_NOWHERE, "the bake '%s' %s, so it is simulated again",
                    path, fault);
    }
    free(file.data);
    return !fault;
}
