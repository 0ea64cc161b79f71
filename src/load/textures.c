#include "load/textures.h"

#include "base/limits.h"
#include "media/decode.h"

// Sampling blurs an edge over one texel, so the squares are drawn large.
enum { CHECKER_SIDE = 1024, TILED_CHECKER_SIDE = 512 };

static kr_picture draw_checker(kr_checker checker) {
    int square = (checker.squares == 2 ? TILED_CHECKER_SIDE : CHECKER_SIDE) / checker.squares;
    kr_picture picture = kr_picture_create(square * checker.squares, square * checker.squares);
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            kr_vec3 colour = checker.colours[(x / square + y / square) % 2];
            for (int c = 0; c < 3; c++) {
                kr_picture_at(&picture, x, y)[c] = kr_level_from_float((float)colour.at[c]);
            }
        }
    }
    return picture;
}

static bool make_texture(const kr_texture_file *file, bool keeps_alpha, size_t pixels_left,
                         kr_log *log, kr_picture *picture) {
    if (file->embedded.data) {
        return (keeps_alpha ? kr_picture_decode_with_alpha : kr_picture_decode)(
            file->embedded, file->path, file->place, pixels_left, log, picture);
    }
    if (file->checker.squares == 0) {
        return (keeps_alpha ? kr_picture_load_with_alpha
                            : kr_picture_load)(file->path, file->place, pixels_left, log, picture);
    }
    if (pixels_left < (size_t)CHECKER_SIDE * CHECKER_SIDE) {
        kr_log_error(log, "limit", file->place,
                     "with this checker, the textures pass the limit of %d pixels in all",
                     KR_MAX_TEXTURE_PIXELS);
        return false;
    }
    *picture = draw_checker(file->checker);
    return true;
}

// By texture: whether some material may read its alpha. The courses' textures have none.
static bool *find_maps(const kr_scene *scene) {
    bool *is_map = KR_NEW(bool, scene->texture_files.count);
    for (size_t m = 0; m < scene->materials.count; m++) {
        const kr_map *maps = scene->materials.items[m].maps;
        for (size_t i = 0; i < KR_MAP_COUNT; i++) {
            if (maps[i].is_used) {
                is_map[maps[i].texture] = true;
            }
        }
    }
    return is_map;
}

bool kr_scene_decode_textures(kr_scene *scene, kr_log *log) {
    bool *is_map = find_maps(scene);
    size_t pixels_left = KR_MAX_TEXTURE_PIXELS;
    bool decoded = true;
    for (size_t i = 0; i < scene->texture_files.count; i++) {
        kr_picture picture = {0};
        decoded &=
            make_texture(&scene->texture_files.items[i], is_map[i], pixels_left, log, &picture);
        pixels_left -= kr_picture_pixel_count(&picture);
        KR_PUSH(scene->assets.textures, picture);
    }
    free(is_map);
    return decoded;
}
