// A bake file: a line that says what it is and what it was made from, the records, and a checksum.
#include "base/file.h"
#include "batch/simulation.h"
#include "batch/stamp.h"
#include "sim/bake_codec.h"

#include <string.h>

#define SIGNATURE "keyrender-bake "
#define VERSION "1 "

// The caller frees it.
static char *make_header(const kr_project *project) {
    char fingerprint[KR_DIGEST_DIGITS + 1];
    kr_digest *digest = kr_digest_start();
    kr_stamp_add_motion(digest, project);
    kr_digest_finish(digest, fingerprint);
    return kr_text_format(SIGNATURE VERSION "%s\n", fingerprint);
}

static void sum_up(const char *bytes, size_t size, char checksum[KR_DIGEST_DIGITS + 1]) {
    kr_digest *digest = kr_digest_start();
    kr_digest_add(digest, bytes, size);
    kr_digest_finish(digest, checksum);
}

bool kr_project_save_bake(kr_project *project, const char *path) {
    char *header = make_header(project);
    kr_text bytes = {0};
    kr_text_append(&bytes, "%s", header);
    kr_bake_encode(&project->bake, &bytes);
    char checksum[KR_DIGEST_DIGITS + 1];
    sum_up(bytes.bytes, bytes.length, checksum);
    kr_text_append_bytes(&bytes, checksum, KR_DIGEST_DIGITS);
    bool saved = kr_project_write_file(project, path, bytes.bytes, bytes.length);
    free(bytes.bytes);
    free(header);
    return saved;
}

static bool is_whole(kr_bytes file) {
    char checksum[KR_DIGEST_DIGITS + 1];
    if (file.size < KR_DIGEST_DIGITS) {
        return false;
    }
    sum_up(file.data, file.size - KR_DIGEST_DIGITS, checksum);
    return memcmp(checksum, file.data + file.size - KR_DIGEST_DIGITS, KR_DIGEST_DIGITS) == 0;
}

// NULL if it is loaded.
static const char *decode(kr_project *project, kr_bytes file) {
    char *header = make_header(project);
    size_t start = strlen(header);
    bool is_current = strncmp(file.data, header, start) == 0;
    free(header);
    if (!is_whole(file) || file.size < start + KR_DIGEST_DIGITS) {
        return "is damaged";
    }
    if (!is_current) {
        bool is_ours = strncmp(file.data, SIGNATURE VERSION, strlen(SIGNATURE VERSION)) == 0;
        return is_ours ? "was made from other inputs" : "is of another version";
    }
    return kr_bake_decode(&project->bake, file.data + start, file.size - start - KR_DIGEST_DIGITS)
               ? NULL
               : "is damaged";
}

bool kr_project_load_bake(kr_project *project, const char *path) {
    kr_file_id id;
    if (!kr_file_identify(path, &id)) {
        return false;
    }
    kr_log unheard;
    kr_log_open(&unheard, (kr_reporter){0});
    kr_bytes file = {0};
    const char *fault =
        kr_file_read(path, KR_NOWHERE, &unheard, &file) ? decode(project, file) : "cannot be read";
    if (fault) {
        kr_log_note(&project->log, "stale-bake", KR_NOWHERE,
                    "the bake '%s' %s, so it is simulated again", path, fault);
    }
    kr_log_close(&unheard);
    free(file.data);
    return !fault;
}
