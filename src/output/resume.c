#include "output/resume.h"

#include "base/staged_file.h"
#include "base/threads.h"
#include "output/passes.h"
#include "output/stored_frame.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A stored frame of a sequence.
typedef struct {
    char content[KR_DIGEST_DIGITS + 1]; // "" if it is of no use
    size_t frame;
    size_t offset, size; // of its copy in the spool; the size is 0 if it has none
} found_frame;

struct kr_resume {
    const kr_output *output;
    found_frame *found; // sorted by content
    size_t found_count;
    atomic_size_t next;   // of those, while threads examine them
    kr_staged_file spool; // never committed
    size_t spool_size;
};

// Under --root a link is not followed, since it could lead outside.
static kr_bytes read_frame(const kr_output *output, size_t frame) {
    char *path = kr_pattern_path(&output->pattern, frame);
    struct stat status;
    bool is_barred =
        output->run->options->root && lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    kr_bytes bytes = is_barred ? (kr_bytes){0} : kr_file_read_quietly(path);
    free(path);
    return bytes;
}

// Frees the bytes.
static kr_stored_frame decode(const kr_output *output, kr_bytes file) {
    kr_stored_frame stored = kr_stored_frame_decode(output->format->still, file);
    free(file.data);
    return stored;
}

static void examine(void *context, KR_UNUSED size_t thread) {
    kr_resume *resume = context;
    const kr_output *output = resume->output;
    for (size_t i = resume->next++;
         i < resume->found_count && !kr_monitor_stops(output->run->monitor); i = resume->next++) {
        found_frame *found = &resume->found[i];
        kr_stored_frame stored = decode(output, read_frame(output, found->frame));
        memcpy(found->content, stored.stamp.content, sizeof found->content);
        kr_frame_release(&stored.frame);
    }
}

static int compare_contents(const void *a, const void *b) {
    return strcmp(((const found_frame *)a)->content, ((const found_frame *)b)->content);
}

static found_frame *find(const kr_resume *resume, const kr_stamp *wanted) {
    if (resume->found_count == 0) {
        return NULL;
    }
    found_frame key = {0};
    memcpy(key.content, wanted->content, sizeof key.content);
    return bsearch(&key, resume->found, resume->found_count, sizeof key, compare_contents);
}

static void list_frames(kr_resume *resume) {
    kr_frame_numbers numbers = kr_pattern_list(&resume->output->pattern);
    resume->found = KR_NEW(found_frame, numbers.count);
    resume->found_count = numbers.count;
    for (size_t i = 0; i < numbers.count; i++) {
        resume->found[i].frame = numbers.items[i];
    }
    free(numbers.items);
    kr_threads_run(kr_options_threads(resume->output->run->options), examine, resume);
    qsort(resume->found, resume->found_count, sizeof(found_frame), compare_contents);
}

static bool set_aside(kr_resume *resume, found_frame *found) {
    const kr_output *output = resume->output;
    if (!resume->spool.staging_path &&
        !kr_staged_file_open(&resume->spool, output->path, output->run->log)) {
        return false;
    }
    kr_bytes file = read_frame(output, found->frame);
    bool copied = kr_staged_file_append(&resume->spool, file.data, file.size, output->run->log);
    found->offset = resume->spool_size;
    found->size = file.size;
    resume->spool_size += file.size;
    free(file.data);
    return copied;
}

kr_status kr_resume_open(const kr_output *output, kr_stamper *stamp_at, const void *context,
                         kr_resume **resume) {
    *resume = KR_NEW(kr_resume, 1);
    (*resume)->output = output;
    if (!*stamp_at(context, 0).content) { // the frames of one shot never move
        return KR_OK;
    }
    list_frames(*resume);
    for (size_t position = 0; position < output->run->timeline->chosen_count; position++) {
        if (kr_monitor_stops(output->run->monitor)) {
            return KR_INTERRUPTED;
        }
        kr_stamp wanted = stamp_at(context, position);
        found_frame *found = find(*resume, &wanted);
        if (found && found->frame != wanted.frame && found->size == 0 &&
            !set_aside(*resume, found)) {
            return KR_ERROR_OUTPUT;
        }
    }
    return KR_OK;
}

void kr_resume_close(kr_resume *resume) {
    if (resume) {
        kr_staged_file_discard(&resume->spool);
        free(resume->found);
        free(resume);
    }
}

static bool shows_the_same(const kr_stamp *found, const kr_stamp *wanted) {
    if (*wanted->content) {
        return strcmp(found->content, wanted->content) == 0;
    }
    return strcmp(found->fingerprint, wanted->fingerprint) == 0 && found->frame == wanted->frame;
}

// Frees the file's bytes.
static kr_recall accept(const kr_output *output, kr_bytes file, const kr_stamp *wanted,
                        kr_frame *frame) {
    kr_stored_frame stored = decode(output, file);
    const kr_draw_settings *draw = &output->run->options->draw;
    const kr_picture *picture = &stored.frame.picture;
    if (!shows_the_same(&stored.stamp, wanted) || picture->width != draw->width ||
        picture->height != draw->height) {
        kr_frame_release(&stored.frame);
        return KR_RECALL_NOTHING;
    }
    *frame = stored.frame;
    bool is_exact = strcmp(stored.stamp.fingerprint, wanted->fingerprint) == 0 &&
                    stored.stamp.frame == wanted->frame &&
                    stored.stamp.film_frames == wanted->film_frames;
    return is_exact ? KR_RECALL_FILE : KR_RECALL_PIXELS;
}

static kr_bytes read_spool(const kr_resume *resume, const found_frame *found) {
    kr_bytes file = {KR_NEW(char, found->size + 1), found->size};
    if (pread(resume->spool.descriptor, file.data, file.size, (off_t)found->offset) < 0) {
        file.size = 0; // which is not a whole frame
    }
    return file;
}

kr_recall kr_resume_recall(const kr_resume *resume, size_t position, const kr_stamp *wanted,
                           kr_frame *frame) {
    const kr_output *output = resume->output;
    if (!kr_output_has_passes(output, position, wanted)) {
        return KR_RECALL_NOTHING;
    }
    size_t number = kr_timeline_frame(output->run->timeline, position);
    kr_recall recall = accept(output, read_frame(output, number), wanted, frame);
    const found_frame *found = recall == KR_RECALL_NOTHING ? find(resume, wanted) : NULL;
    if (!found || found->size == 0) {
        return recall;
    }
    bool is_good = accept(output, read_spool(resume, found), wanted, frame) != KR_RECALL_NOTHING;
    return is_good ? KR_RECALL_PIXELS : KR_RECALL_NOTHING;
}
