#include "link/clip_reader.h"

#include "base/path.h"
#include "format/key/reader.h"
#include "import/biovision.h"

#include <strings.h>

bool kr_is_capture_path(const char *path) {
    return strcasecmp(kr_path_ending(path), "bvh") == 0;
}

bool kr_clip_reader_add(kr_clip_reader *reader, const kr_source *source, kr_log *log,
                        kr_scene *scene) {
    kr_capture read = {0};
    if (kr_is_capture_path(source->path) ? !kr_biovision_read(source, log, &read)
                                         : !kr_key_read(source, log, &read.clip)) {
        return false;
    }
    if (!read.bones && reader->map.count == 0) {
        KR_PUSH(scene->clips, read.clip);
        return true;
    }
    kr_clip renamed;
    uint32_t *origins = kr_key_map_apply(&reader->map, &read.clip, log, &renamed);
    if (!origins) {
        kr_capture_release(&read);
        return false;
    }
    KR_PUSH(scene->clips, renamed);
    if (read.bones) {
        KR_PUSH(reader->captures,
                (kr_waiting_capture){read, (uint32_t)scene->clips.count - 1, origins});
    } else {
        kr_capture_release(&read);
        free(origins);
    }
    return true;
}

void kr_clip_reader_finish(const kr_clip_reader *reader, kr_scene *scene) {
    for (size_t i = 0; i < reader->captures.count; i++) {
        const kr_waiting_capture *waiting = &reader->captures.items[i];
        kr_capture_retarget(&waiting->capture, waiting->bones, scene, waiting->clip);
    }
}

void kr_clip_reader_release(kr_clip_reader *reader) {
    for (size_t i = 0; i < reader->captures.count; i++) {
        kr_capture_release(&reader->captures.items[i].capture);
        free(reader->captures.items[i].bones);
    }
    free(reader->captures.items);
    kr_key_map_release(&reader->map);
}
