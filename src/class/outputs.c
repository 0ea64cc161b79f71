// Writes the files that the user sees.
#include "base/file.h"
#include "base/path.h"
#include "base/staged_file.h"
#include "class/class.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    char lot[KR_DIGEST_DIGITS + 1];
    cJSON *row;
} drawn_row;

static int compare_lots(const void *a, const void *b) {
    return strcmp(((const drawn_row *)a)->lot, ((const drawn_row *)b)->lot);
}

// By a digest of each scene's names and files: the same in every run, and no guide to its author.
static void shuffle(kr_rows rows) {
    drawn_row *drawn = KR_NEW(drawn_row, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        cJSON *row = drawn[i].row = rows.items[i];
        char *files = kr_row_join(row, "digests", "");
        const char *const parts[] = {kr_row_text(row, "entry"), kr_row_text(row, "scene"), files};
        kr_digest *digest = kr_digest_start();
        for (size_t part = 0; part < KR_COUNT(parts); part++) {
            kr_digest_add(digest, parts[part], strlen(parts[part]));
        }
        kr_digest_finish(digest, drawn[i].lot);
        free(files);
    }
    qsort(drawn, rows.count, sizeof *drawn, compare_lots);
    for (size_t i = 0; i < rows.count; i++) {
        rows.items[i] = drawn[i].row;
    }
    free(drawn);
}

// Frees the text.
static bool write_text(const kr_class_run *run, const char *name, char *text) {
    char *path = kr_path_join(run->out, name);
    bool is_written = kr_staged_file_write(path, text, strlen(text), run->log);
    if (is_written) {
        kr_monitor_wrote(run->monitor, path);
    }
    free(path);
    free(text);
    return is_written;
}

// An earlier key would give the wrong names to this reel's numbers.
static bool write_key(const kr_class_run *run, kr_rows shown) {
    if (run->options->blind) {
        return write_text(run, "key.csv", kr_class_key(shown));
    }
    char *path = kr_path_join(run->out, "key.csv");
    char *earlier = kr_file_read_quietly(path).data;
    char *heading = kr_class_key((kr_rows){0});
    if (earlier && strncmp(earlier, heading, strlen(heading)) == 0) {
        (void)unlink(path);
    }
    free(heading);
    free(earlier);
    free(path);
    return true;
}

// The reel goes first since it takes longest, so an interrupted run leaves the last set whole.
static kr_status write_all(const kr_class_run *run, kr_rows shown) {
    char *reel = kr_path_join(run->out, "reel.mp4");
    char *sheet = kr_path_join(run->out, "sheet.png");
    kr_status status = kr_class_write_reel(run, shown, reel);
    if (status == KR_OK) {
        status = write_key(run, shown) ? kr_class_write_sheet(run, shown, sheet) : KR_ERROR_OUTPUT;
    }
    free(sheet);
    free(reel);
    if (status != KR_OK) {
        return status;
    }
    bool is_written = write_text(run, "table.csv", kr_class_table(run->rows)) &&
                      write_text(run, "report.json", kr_class_report(run->rows)) &&
                      write_text(run, "index.html", kr_class_page(run->rows));
    return is_written ? KR_OK : KR_ERROR_OUTPUT;
}

kr_status kr_class_write_outputs(const kr_class_run *run) {
    kr_rows shown = {0};
    for (size_t i = 0; i < run->rows.count; i++) {
        KR_PUSH(shown, run->rows.items[i]);
    }
    if (run->options->blind && shown.count > 1) {
        shuffle(shown);
    }
    kr_status status = write_all(run, shown);
    free(shown.items);
    return status;
}
