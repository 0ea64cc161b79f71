// Renames the joints of clips, by a file with a key's name and a scene's on each line.
#ifndef KR_FORMAT_KEY_MAP_H
#define KR_FORMAT_KEY_MAP_H

#include "base/log.h"
#include "model/clip.h"

typedef struct {
    char *from, *to; // `to` is NULL to drop the keys
    kr_place from_place, to_place;
    bool was_used;
} kr_renaming;

// A zeroed one renames nothing.
typedef KR_ARRAY(kr_renaming) kr_key_map;

// Release the map even on failure.
bool kr_key_map_read(const kr_source *source, kr_log *log, kr_key_map *map);
void kr_key_map_release(kr_key_map *map);

// Makes a renamed copy, and returns the old track of each of its tracks; the caller frees both.
// Returns NULL, with an error, if it would be empty or pass a limit.
uint32_t *kr_key_map_apply(kr_key_map *map, const kr_clip *clip, kr_log *log, kr_clip *renamed);
void kr_key_map_warn_of_unused(const kr_key_map *map, kr_log *log);

#endif
