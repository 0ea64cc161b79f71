// The files that a shot is made of, and their members taken together.
#include "format/encoding.h"
#include "format/shot/parts.h"

#include <string.h>

typedef struct {
    kr_file_id id;
    bool is_being_read;
} known_file;

typedef struct {
    kr_shot_reader *reader;
    KR_ARRAY(known_file) known;
    size_t bytes;
} opener;

static void open_file(opener *o, const kr_source *source);

// A file that two others include is read once.
static void include_path(opener *o, const char *path, kr_place place) {
    kr_log *log = o->reader->finder->log;
    kr_file_id id = {0};
    bool exists = kr_file_identify(path, &id);
    for (size_t i = 0; exists && i < o->known.count; i++) {
        if (!kr_file_id_equal(o->known.items[i].id, id)) {
            continue;
        }
        if (o->known.items[i].is_being_read) {
            kr_log_error(log, "include-cycle", place,
                         "an include cycle: '%s' is already being read", path);
        }
        return;
    }
    if (o->known.count > KR_MAX_SHOT_INCLUDES) {
        kr_log_error(log, "limit", place, "the shot passes the limit of %d included files",
                     KR_MAX_SHOT_INCLUDES);
        return;
    }
    kr_source *source = kr_source_load(path, place, log);
    if (!source) {
        return;
    }
    KR_PUSH(o->reader->script->includes, source);
    if (o->bytes + source->length > KR_MAX_SHOT_BYTES) {
        kr_log_error(log, "limit", place, "with this file the shot passes the limit of %d MiB",
                     KR_MAX_SHOT_BYTES >> 20);
        return;
    }
    open_file(o, source);
}

static void include(opener *o, const kr_json *json, const cJSON *name) {
    if (!kr_json_expect(json, name, cJSON_IsString(name), "a shot file's path")) {
        return;
    }
    kr_place place = kr_json_place(json, name);
    char *path = kr_finder_find(o->reader->finder, name->valuestring, place);
    if (path) {
        include_path(o, path, place);
    }
    free(path);
}

static void open_file(opener *o, const kr_source *source) {
    size_t own = o->known.count;
    known_file file = {.is_being_read = true};
    kr_file_identify(source->path, &file.id);
    KR_PUSH(o->known, file);
    o->bytes += source->length;
    kr_json json;
    if (kr_json_open(&json, source, o->reader->finder->log) && kr_shot_check_version(&json)) {
        const cJSON *names = kr_json_member(json.root, "include");
        size_t errors = json.log->errors;
        if (cJSON_IsArray(names)) {
            for (const cJSON *name = names->child; name && json.log->errors == errors;
                 name = name->next) {
                include(o, &json, name);
            }
        } else if (names) {
            include(o, &json, names);
        }
    }
    o->known.items[own].is_being_read = false;
    KR_PUSH(o->reader->files, json);
}

bool kr_shot_open_files(kr_shot_reader *r, const kr_source *source) {
    size_t errors = r->finder->log->errors;
    opener o = {.reader = r};
    open_file(&o, source);
    free(o.known.items);
    r->json = KR_LAST(r->files);
    return r->finder->log->errors == errors;
}

void kr_shot_close_files(kr_shot_reader *r) {
    for (size_t i = 0; i < r->files.count; i++) {
        kr_json_close(&r->files.items[i]);
    }
    free(r->files.items);
}

// Whether an earlier item had exactly that name. If not, one now has.
static bool is_hidden(kr_name_index *seen, const char *name) {
    kr_named_list matches = kr_name_index_matches(seen, name);
    for (size_t i = 0; i < matches.count; i++) {
        if (strcmp(matches.items[i].name, name) == 0) {
            return true;
        }
    }
    kr_name_index_add(seen, name, 0);
    return false;
}

kr_shot_entries kr_shot_gather(kr_shot_reader *r, const char *key, bool is_list) {
    kr_shot_entries entries = {0};
    kr_name_index seen = {0};
    for (size_t i = 0; i < r->files.count; i++) {
        size_t file = is_list ? i : r->files.count - 1 - i;
        const cJSON *all = kr_shot_enter_member(r, file, key);
        if (!kr_shot_check_collection(r, all, is_list)) {
            continue;
        }
        KR_JSON_FOR_EACH(item, all) {
            if (is_list || r->files.count == 1 || !is_hidden(&seen, item->string)) {
                KR_PUSH(entries, (kr_shot_entry){item, file});
            }
        }
        if (entries.count > KR_MAX_SHOT_NAMES) {
            kr_log_error(r->json.log, "limit", kr_json_key_place(&r->json, all),
                         "the shot passes the limit of %d %s", KR_MAX_SHOT_NAMES, key);
            entries.count = 0;
            break;
        }
    }
    kr_name_index_release(&seen);
    return entries;
}

void kr_shot_read_each(kr_shot_reader *r, const char *key, bool is_list,
                       void (*read)(kr_shot_reader *r, const cJSON *value)) {
    kr_shot_entries entries = kr_shot_gather(r, key, is_list);
    for (size_t i = 0; i < entries.count; i++) {
        read(r, kr_shot_enter(r, entries.items[i]));
    }
    free(entries.items);
}
