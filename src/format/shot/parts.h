// What the readers of a shot file's parts share. Each reports what is wrong, and reads on.
#ifndef KR_FORMAT_SHOT_PARTS_H
#define KR_FORMAT_SHOT_PARTS_H

#include "base/limits.h"
#include "format/json.h"
#include "format/shot/reader.h"

typedef struct {
    KR_ARRAY(kr_json) files; // each after those that it includes, so the shot itself is last
    kr_json json;            // a copy of the one whose values are being read
    const kr_finder *finder;
    kr_script *script;
    kr_shot_options *options;
    size_t pieces; // that the curves so far will take
} kr_shot_reader;

// Hands an array's items to the script.
#define KR_SHOT_KEEP(r, array) kr_script_keep((r)->script, (array).items)

// includes.c. Opens the shot and all that it includes. Close them even on failure.
bool kr_shot_open_files(kr_shot_reader *r, const kr_source *source);
void kr_shot_close_files(kr_shot_reader *r);

// An item of a top-level list or object, in one of the files.
typedef struct {
    const cJSON *value;
    size_t file;
} kr_shot_entry;

typedef KR_ARRAY(kr_shot_entry) kr_shot_entries;

// All the files' items under that key. Lists are joined, the included first. Objects are merged,
// the including first, and its names hide the same names further in. The caller frees the items.
kr_shot_entries kr_shot_gather(kr_shot_reader *r, const char *key, bool is_list);
// Calls `read` with each of those.
void kr_shot_read_each(kr_shot_reader *r, const char *key, bool is_list,
                       void (*read)(kr_shot_reader *r, const cJSON *value));

// Turns to the entry's file, so that places are found in it.
static inline const cJSON *kr_shot_enter(kr_shot_reader *r, kr_shot_entry entry) {
    r->json = r->files.items[entry.file];
    return entry.value;
}

// Turns to that file, and returns its top-level member, or NULL.
static inline const cJSON *kr_shot_enter_member(kr_shot_reader *r, size_t file, const char *key) {
    r->json = r->files.items[file];
    return kr_json_member(r->json.root, key);
}

// members.c. These read an object's member, and leave their result alone if it is absent.
void kr_shot_read_number(kr_shot_reader *r, const cJSON *object, const char *key, double least,
                         double most, double *number);
void kr_shot_read_vector(kr_shot_reader *r, const cJSON *object, const char *key, kr_vec3 *vector);
// A unit vector, or "x", "y" or "z".
void kr_shot_read_direction(kr_shot_reader *r, const cJSON *object, const char *key,
                            kr_vec3 *direction);
void kr_shot_read_flag(kr_shot_reader *r, const cJSON *object, const char *key, bool *flag);
// Two numbers, or one for both.
void kr_shot_read_pair(kr_shot_reader *r, const cJSON *object, const char *key, double least,
                       double most, double *first, double *second);
// The script keeps what these four allocate.
void kr_shot_read_name(kr_shot_reader *r, const cJSON *object, const char *key,
                       kr_written_name *name);
void kr_shot_read_joint(kr_shot_reader *r, const cJSON *object, const char *key,
                        kr_joint_link *link);
void kr_shot_read_joints(kr_shot_reader *r, const cJSON *object, const char *key,
                         kr_joint_links *links);
char *kr_shot_keep_text(kr_shot_reader *r, const char *text);
// Adds the track to the script's channels.
void kr_shot_read_channel(kr_shot_reader *r, const cJSON *object, const char *key,
                          kr_property property, int32_t *channel);
// Adds the file that the value names. Returns its index there, or KR_NONE.
int32_t kr_shot_read_file(kr_shot_reader *r, const cJSON *value, kr_references *files);
// One key needs another beside it, or cannot stand with it.
void kr_shot_check_pair(kr_shot_reader *r, const cJSON *object, const char *key, const char *other,
                        bool needed);
// Whether it is there, is a list or else an object, and is within KR_MAX_SHOT_NAMES.
bool kr_shot_check_collection(kr_shot_reader *r, const cJSON *all, bool is_list);

// subjects.c
void kr_shot_read_subjects(kr_shot_reader *r, kr_subject_kind kind);
// An object, or for a joint a list of them.
void kr_shot_read_subject(kr_shot_reader *r, const cJSON *member, kr_subject_kind kind,
                          kr_subject *subject);
// Points, or a file's name. The caller frees the items.
void kr_shot_read_path(kr_shot_reader *r, const cJSON *path, kr_point_list *points);

// cast.c, constraints.c, physics.c and timing.c, each from the files' roots.
void kr_shot_read_cast(kr_shot_reader *r);
void kr_shot_read_constraints(kr_shot_reader *r);
void kr_shot_read_physics(kr_shot_reader *r);
// Cuts and sounds, once the cameras and the cast are read.
void kr_shot_read_timing(kr_shot_reader *r);

#endif
