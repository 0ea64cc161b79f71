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

static bool make_texture(const kr_texture_file *file, size_t pixels_left, kr_log *log,
                         kr_picture *picture) {
    if (file->embedded.data) {
        return kr_picture_decode(file->embedded, file->path, file->place, pixels_left, log,
                                 picture);
    }
    if (file->checker.squares == 0) {
        return kr_picture_load(file->path, file->place, pixels_left, log, picture);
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

bool kr_scene_decode_textures(kr_scene *scene, kr_log *log) {
    size_t pixels_left = KR_MAX_TEXTURE_PIXELS;
    bool decoded = true;
    for (size_t i = 0; i < scene->texture_files.count; i++) {
        kr_picture picture = {0};
        decoded &= make_texture(&scene->texture_files.items[i], pixels_left, log, &picture);
        pixels_left -= kr_picture_pixel_count(&picture);
        KR_PUSH(scene->assets.textures, picture);
    }
    return decoded;
}
