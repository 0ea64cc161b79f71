#include "batch/textures.h"

#include "base/limits.h"
#include "media/decode.h"

bool kr_scene_decode_textures(kr_scene *scene, kr_log *log) {
    size_t pixels_left = KR_MAX_TEXTURE_PIXELS;
    bool decoded = true;
    for (size_t i = 0; i < scene->texture_files.count; i++) {
        const kr_texture_file *file = &scene->texture_files.items[i];
        kr_picture picture;
        decoded &= kr_picture_load(file->path, file->place, pixels_left, log, &picture);
        pixels_left -= kr_picture_pixel_count(&picture);
        KR_PUSH(scene->assets.textures, picture);
    }
    return decoded;
}
