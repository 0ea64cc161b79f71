#include "load/scene.h"

#include "base/limits.h"
#include "link/linker.h"
#include "load/textures.h"
#include "media/decode.h"
#include "media/hdr/panorama.h"

static bool load_sky(kr_shot *shot, kr_log *log) {
    const kr_options *options = shot->options;
    kr_sky *sky = &shot->evaluator.sky;
    *sky = (kr_sky){.has_zenith = !isnan(options->zenith.x), .zenith = options->zenith};
    if (!options->sky_path) {
        return true;
    }
    sky->picture = &shot->sky_picture;
    kr_bytes file;
    if (!kr_file_read(options->sky_path, KR_NOWHERE, log, &file)) {
        return false;
    }
    bool decoded = false;
    if (kr_panorama_is_hdr(file)) {
        bool lights = kr_backends[options->renderer]->encoding == KR_LINEAR_FLOATS;
        sky->light = lights ? &shot->sky_light : NULL;
        decoded = kr_panorama_decode(file, options->sky_path, KR_NOWHERE, KR_MAX_TEXTURE_PIXELS,
                                     log, lights ? &shot->sky_light : NULL, &shot->sky_picture);
    } else {
        decoded = kr_picture_decode(file, options->sky_path, KR_NOWHERE, KR_MAX_TEXTURE_PIXELS, log,
                                    &shot->sky_picture);
    }
    free(file.data);
    return decoded;
}

bool kr_shot_load_scene(kr_shot *shot, kr_log *log) {
    const kr_options *options = shot->options;
    // Of --key files that are actions, only the first plays without a cue.
    bool are_actions = shot->script.cast.has_key_actions;
    kr_link_request request = {.scene_path = options->scene_path,
                               .key_paths = (const char *const *)options->key_paths.items,
                               .key_count = are_actions ? 1 : options->key_paths.count,
                               .root = options->root,
                               .key_map_path = options->key_map_path,
                               .decode_picture = kr_picture_decode,
                               .inputs = &shot->inputs,
                               .clip = options->clip,
                               .z_is_up = options->up_axis == KR_UP_Z,
                               .is_lenient = options->lenient};
    // Each step runs even if one before it fails, so that all problems are reported at once.
    bool loaded = kr_link(request, log, &shot->scene, &shot->script);
    loaded &= kr_scene_decode_textures(&shot->scene, log);
    loaded &= load_sky(shot, log);
    shot->evaluator.background =
        isnan(options->background.x) ? shot->scene.setting.background : options->background;
    return loaded;
}
