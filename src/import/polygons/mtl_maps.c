#include "import/polygons/mtl_maps.h"

#include "base/limits.h"
#include "media/decode.h"

#include <string.h>

// MTL gives heights no unit. At `-bm 1`, white is this share of the picture's width above black.
#define BUMP_HEIGHT 0.004

typedef struct {
    double scale[3], offset[3];
    double strength;
    bool is_clamped;
} map_options;

// Keeps the last word of a line, which is a file's name even if it reads as a number.
static void take_values(kr_words *words, double *values, size_t most) {
    for (size_t i = 0; i < most; i++) {
        kr_words ahead = *words;
        double value = 0;
        if (!kr_words_take_number(&ahead, &value) || !(fabs(value) <= KR_MAX_SHOT_NUMBER)) {
            return;
        }
        const char *after = ahead.at;
        if (kr_words_next(&ahead).length == 0) {
            return;
        }
        values[i] = value;
        words->at = after;
    }
}

// False, with nothing taken, if no option comes next.
static bool read_option(kr_words *words, map_options *options) {
    static const char *const harmless[] = {
        "-blendu", "-blendv", "-cc", "-imfchan", "-boost", "-texres", "-type", "-colorspace", NULL};
    const char *before = words->at;
    kr_word word = kr_words_next(words);
    if (kr_word_is(word, "-s") || kr_word_is(word, "-o")) {
        take_values(words, kr_word_is(word, "-s") ? options->scale : options->offset, 3);
    } else if (kr_word_is(word, "-bm")) {
        take_values(words, &options->strength, 1);
    } else if (kr_word_is(word, "-clamp")) {
        options->is_clamped = kr_word_is(kr_words_next(words), "on");
    } else if (kr_word_is(word, "-mm") || kr_word_is(word, "-t")) {
        double gain = kr_word_is(word, "-mm"); // the second value that changes nothing
        double values[3] = {0, gain, 0};
        take_values(words, values, gain > 0 ? 2 : 3);
        if (values[0] != 0 || values[1] != gain) {
            kr_import_leave_out(words->import, "the map option %.*s", KR_WORD_ARGUMENTS(word));
        }
    } else if (kr_word_is_among(word, harmless)) {
        kr_words_next(words);
    } else {
        words->at = before;
        return false;
    }
    return true;
}

// The path, or NULL with a warning. The caller frees it.
static char *find_picture(kr_words *words) {
    kr_import *import = words->import;
    kr_word word = kr_words_rest(words);
    char *name = kr_word_copy_unquoted(word);
    char *path = kr_import_find_picture(import, name, words->source->path);
    if (!path && *name) {
        kr_import_miss_texture(import, name);
    }
    free(name);
    return path;
}

// Exporters write `bump` for heights and for normals alike. Normals point mostly along blue.
static bool holds_normals(kr_import *import, const char *path) {
    enum { LEAST_BLUE = 180, LEAST_LEAD = 20 }; // mean levels; the lead is over red and over green
    kr_picture picture = {0};
    if (!kr_picture_load(path, KR_NOWHERE, KR_MAX_TEXTURE_PIXELS, &import->silent_log, &picture)) {
        return false;
    }
    double sums[3] = {0};
    for (size_t i = 0; i < kr_picture_bytes(&picture); i++) {
        sums[i % 3] += picture.pixels[i];
    }
    kr_vec3 mean =
        kr_vec3_scale(kr_vec3_from_doubles(sums), 1 / (double)kr_picture_pixel_count(&picture));
    kr_picture_release(&picture);
    return mean.z >= LEAST_BLUE && mean.z - kr_max(mean.x, mean.y) >= LEAST_LEAD;
}

static kr_map_kind classify_bump(kr_import *import, int32_t texture, kr_name_index *bump_kinds) {
    const char *path = import->file->prototype.textures.items[texture].name;
    int32_t kind = kr_name_index_find(bump_kinds, path);
    if (kind < 0) {
        kind = holds_normals(import, path) ? KR_MAP_NORMAL : KR_MAP_BUMP;
        kr_name_index_add(bump_kinds, path, kind);
    }
    return (kr_map_kind)kind;
}

void kr_mtl_read_map(kr_words *words, kr_map_kind kind, kr_name_index *bump_kinds,
                     kr_material *material) {
    kr_import *import = words->import;
    map_options options = {.scale = {1, 1, 1}, .strength = 1};
    while (read_option(words, &options)) {
    }
    char *path = find_picture(words);
    if (!path) {
        return;
    }
    if (kind != KR_MAP_BASE_COLOUR && !kr_import_can_decode(import, path)) {
        free(path);
        return;
    }
    kr_map map = kr_map_make(kr_import_add_texture(import, path));
    if (kind == KR_MAP_BUMP) {
        kind = classify_bump(import, map.texture, bump_kinds);
    }
    map.strength = (float)(options.strength * (kind == KR_MAP_BUMP ? BUMP_HEIGHT : 1));
    map.sampler.wrap[0] = map.sampler.wrap[1] =
        options.is_clamped ? KR_TEXTURE_CLAMP : KR_TEXTURE_REPEAT;
    // The options' v runs up the picture, and ours down.
    const double *scale = options.scale;
    kr_vec3_to_floats(kr_vec3_make(scale[0], 0, options.offset[0]), map.transform[0]);
    kr_vec3_to_floats(kr_vec3_make(0, scale[1], 1 - scale[1] - options.offset[1]),
                      map.transform[1]);
    material->maps[kind] = map;
}
