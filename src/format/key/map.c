#include "format/key/map.h"

#include "base/limits.h"
#include "base/name_set.h"
#include "format/lexer.h"

#include <string.h>

// Whether the next token is on the line of `place`.
static bool is_on_line(const kr_lexer *lexer, kr_place place) {
    return lexer->token.kind != KR_TOKEN_END && !memchr(place.source->text + place.offset, '\n',
                                                        kr_lexer_here(lexer).offset - place.offset);
}

static void read_line(kr_lexer *lexer, kr_name_set *targets, kr_key_map *map) {
    kr_renaming line = {.from_place = kr_lexer_here(lexer)};
    line.from = kr_lexer_take_name(lexer);
    line.to_place = kr_lexer_here(lexer);
    line.to = is_on_line(lexer, line.from_place) ? kr_lexer_take_name(lexer) : NULL;
    if (!line.to || is_on_line(lexer, line.to_place)) {
        kr_log_error(lexer->log, "bad-value", line.from_place,
                     "a line of a key map has two names, the keys' and the scene's; put quotes "
                     "round one with spaces");
        for (kr_place last = line.to_place; line.to && is_on_line(lexer, last);) {
            last = kr_lexer_here(lexer);
            kr_lexer_advance(lexer);
        }
    } else if (strcmp(line.to, "-") == 0) {
        free(line.to);
        line.to = NULL;
    } else {
        char *unique = kr_name_set_claim(targets, line.to);
        if (strcmp(unique, line.to) != 0) {
            kr_log_error(lexer->log, "bad-value", line.to_place,
                         "an earlier line gives keys to '%s' already", line.to);
        }
        free(unique);
    }
    KR_PUSH(*map, line);
}

bool kr_key_map_read(const kr_source *source, kr_log *log, kr_key_map *map) {
    size_t errors = log->errors;
    kr_name_set targets = {0};
    kr_lexer lexer = kr_lexer_start(source, log);
    *map = (kr_key_map){0};
    if (lexer.token.kind == KR_TOKEN_END) {
        kr_log_warning(log, "empty-key-map", (kr_place){source, KR_WHOLE_FILE},
                       "the key map is empty");
    }
    while (lexer.token.kind != KR_TOKEN_END && map->count < KR_MAX_KEY_JOINTS) {
        read_line(&lexer, &targets, map);
    }
    if (lexer.token.kind != KR_TOKEN_END) {
        kr_log_error(log, "limit", kr_lexer_here(&lexer),
                     "the key map passes the limit of %d lines", KR_MAX_KEY_JOINTS);
    }
    kr_name_set_release(&targets);
    return log->errors == errors;
}

void kr_key_map_release(kr_key_map *map) {
    for (size_t i = 0; i < map->count; i++) {
        free(map->items[i].from);
        free(map->items[i].to);
    }
    free(map->items);
    *map = (kr_key_map){0};
}

static void add_track(kr_clip *clip, const char *name, kr_place place) {
    clip->tracks[clip->track_count++] =
        (kr_track){.name = kr_text_format("%s", name), .place = place};
}

// A track that the map leaves out keeps its name, unless that is given to another.
static void rename_tracks(kr_key_map *map, const kr_clip *clip, kr_clip *renamed,
                          uint32_t *origins) {
    bool *is_replaced = KR_NEW(bool, clip->track_count);
    for (size_t i = 0; i < map->count; i++) {
        kr_renaming *line = &map->items[i];
        int32_t from = kr_clip_match_track(clip, line->from);
        if (from == KR_NO_TRACK) {
            continue;
        }
        line->was_used = is_replaced[from] = true;
        if (line->to) {
            int32_t rival = kr_clip_find_track(clip, line->to, true);
            is_replaced[rival == KR_NO_TRACK ? from : rival] = true;
            origins[renamed->track_count] = (uint32_t)from;
            add_track(renamed, line->to, line->to_place);
        }
    }
    for (uint32_t i = 0; i < clip->track_count; i++) {
        if (!is_replaced[i]) {
            origins[renamed->track_count] = i;
            add_track(renamed, clip->tracks[i].name, clip->tracks[i].place);
        }
    }
    free(is_replaced);
}

static void copy_keys(const kr_clip *clip, const uint32_t *origins, kr_clip *renamed) {
    size_t count = renamed->track_count;
    if (clip->has_channels) {
        for (size_t i = 0; i < count; i++) {
            kr_track_copy_channels(&clip->tracks[origins[i]], &renamed->tracks[i]);
        }
        return;
    }
    renamed->keys = KR_NEW(kr_affine, count * clip->key_count);
    for (size_t i = 0; i < count * clip->key_count; i++) {
        renamed->keys[i] = *kr_clip_key(clip, origins[i % count], i / count);
    }
}

uint32_t *kr_key_map_apply(kr_key_map *map, const kr_clip *clip, kr_log *log, kr_clip *renamed) {
    uint32_t *origins = KR_NEW(uint32_t, clip->track_count + map->count);
    *renamed = *clip; // for its timing
    renamed->tracks = KR_NEW(kr_track, clip->track_count + map->count);
    renamed->track_count = 0;
    renamed->name = clip->name ? kr_text_format("%s", clip->name) : NULL;
    renamed->by_name = (kr_name_index){0};
    renamed->keys = NULL;
    rename_tracks(map, clip, renamed, origins);
    size_t count = renamed->track_count;
    if ((count == 0 && clip->track_count > 0) || count * clip->key_count > KR_MAX_KEYS) {
        kr_log_error(log, "bad-value", clip->place, "under the key map, this file has %s",
                     count ? "more keys than the limit" : "no keys left");
        kr_clip_release(renamed);
        free(origins);
        return NULL;
    }
    copy_keys(clip, origins, renamed);
    kr_clip_index_names(renamed);
    return origins;
}

void kr_key_map_warn_of_unused(const kr_key_map *map, kr_log *log) {
    for (size_t i = 0; i < map->count; i++) {
        if (!map->items[i].was_used) {
            kr_log_warning(log, "unused-key-map", map->items[i].from_place,
                           "none of the keys given has a joint '%s', so this line does nothing",
                           map->items[i].from);
        }
    }
}
