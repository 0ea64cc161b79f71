// A class is a folder of entries. An entry is a folder or a zip file, and has scenes. Each scene
// becomes a row (class/row.h), and the outputs are made from the rows.
//
// Under the output folder, entries/ID/ holds an entry's rows in result.json, and a numbered folder
// of pictures for each scene. entries/ID.files/ is the entry's working copy, while it runs.
#ifndef KR_CLASS_CLASS_H
#define KR_CLASS_CLASS_H

#include "base/monitor.h"
#include "class/row.h"
#include "media/digest.h"
#include "options/options.h"

#include <keyrender/class.h>

enum {
    KR_MAX_ENTRY_SCENES = 24,  // that are shown
    KR_MAX_ENTRY_CHECKS = 200, // of files that may be scenes, and of pairs of a scene and keys
    KR_MAX_ENTRY_STOPS = 2,    // processes that pass a limit, after which the entry gets no more
    KR_ENTRY_ID_DIGITS = 16
};

typedef struct {
    kr_class_request request;
    const kr_options *options;
    kr_log *log;
    kr_monitor *monitor;

    const char *out;                        // as given
    char *figure;                           // absolute; NULL if none is given
    kr_text_list flags;                     // for every process
    char fingerprint[KR_DIGEST_DIGITS + 1]; // of all but an entry that decides its results
    size_t most_frames;                     // of a scene
    kr_rows rows;                           // by entry and scene; the entries own them
} kr_class_run;

typedef struct {
    const kr_class_run *run;
    char *file_name; // in the class's folder
    char *name;      // printable, and unique in the class
    char id[KR_ENTRY_ID_DIGITS + 1];
    cJSON *rows;
    bool is_kept;

    // While it runs:
    char *copy;     // the working copy's folder
    size_t threads; // for each of its processes
    size_t stops;   // of its processes, by a limit
    bool is_unsure; // something failed that may not be its fault, so its results are not kept
} kr_class_entry;

// class.c. The first four members of `run` are set, and the rest are zeros.
kr_status kr_class_run_all(kr_class_run *run, kr_class_result *result);

// entry.c. Fills `rows` with at least one, from an earlier run if nothing has changed.
void kr_class_entry_run(kr_class_entry *entry);
// Has the next run redo the entry that a row with pictures is of.
void kr_class_forget(const kr_class_run *run, const cJSON *row);

// matches.c. The digest of a file, in which the amount and kind of white space do not count.
void kr_class_digest_file(const char *path, char digits[KR_DIGEST_DIGITS + 1]);

typedef struct {
    kr_text_list names, digests; // of its files
} kr_handout;

// Reads the option "handout", if it is given. Release it even on failure.
bool kr_handout_load(kr_handout *handout, const kr_class_run *run);
void kr_handout_release(kr_handout *handout);
// Gives each row its "same_as".
void kr_class_find_matches(kr_rows rows, const kr_handout *handout);

// outputs.c
kr_status kr_class_write_outputs(const kr_class_run *run);

// table.c and page.c. The caller frees the text.
char *kr_class_table(kr_rows rows);
char *kr_class_key(kr_rows shown);
char *kr_class_report(kr_rows rows);
char *kr_class_page(kr_rows rows);

// sheet.c and reel.c. `shown` has the rows in the order of their numbers.
kr_status kr_class_write_sheet(const kr_class_run *run, kr_rows shown, const char *path);
kr_status kr_class_write_reel(const kr_class_run *run, kr_rows shown, char *path);

#endif
