// One walk over a message serves both to write it and to read it.
#include "import/message.h"

#include "base/limits.h"

#include <string.h>

typedef struct {
    FILE *stream;
    const kr_source *source; // NULL when writing
    bool broken;
} wire;

static void carry(wire *w, void *bytes, size_t size) {
    if (size > 0 && !w->broken) {
        w->broken =
            (w->source ? fread(bytes, size, 1, w->stream) : fwrite(bytes, size, 1, w->stream)) != 1;
    }
    if (size > 0 && w->broken && w->source) {
        memset(bytes, 0, size);
    }
}

// When reading, makes room for that many zeroed items and one more.
static void *carry_count(wire *w, void *items, size_t *count, size_t size) {
    carry(w, count, sizeof *count);
    w->broken |= *count > KR_MAX_FILE_BYTES;
    *count = w->broken ? 0 : *count;
    return w->source ? kr_allocate(*count + 1, size) : items;
}

#define CARRY_COUNT(w, array)                                                                      \
    ((array).items = carry_count(w, (array).items, &(array).count, sizeof(*(array).items)),        \
     (array).capacity = (array).count)
#define CARRY_ARRAY(w, array)                                                                      \
    (CARRY_COUNT(w, array), carry(w, (array).items, (array).count * sizeof(*(array).items)))

static void carry_bytes(wire *w, kr_bytes *bytes) {
    bytes->data = carry_count(w, bytes->data, &bytes->size, 1);
    carry(w, bytes->data, bytes->size);
}

// NULL and "" both arrive as NULL, unless there is a stand-in.
static void carry_text(wire *w, char **text, const char *stand_in) {
    kr_bytes bytes = {*text, !w->source && *text ? strlen(*text) : 0};
    carry_bytes(w, &bytes);
    if (w->source) {
        const char *kept = bytes.size > 0 ? bytes.data : stand_in;
        *text = kept ? kr_text_format("%s", kept) : NULL;
        free(bytes.data);
    }
}

static void carry_list(wire *w, kr_text_list *list, const char *stand_in) {
    CARRY_COUNT(w, *list);
    for (size_t i = 0; i < list->count; i++) {
        carry_text(w, &list->items[i], stand_in);
    }
}

static void carry_textures(wire *w, kr_module *module, kr_place whole) {
    CARRY_COUNT(w, module->textures);
    for (size_t i = 0; i < module->textures.count; i++) {
        carry_text(w, &module->textures.items[i].name, "");
        module->textures.items[i].place = whole;
    }
    CARRY_COUNT(w, module->own_textures);
    for (size_t i = 0; i < module->own_textures.count; i++) {
        kr_texture_file *texture = &module->own_textures.items[i];
        carry_text(w, &texture->path, "");
        carry_bytes(w, &texture->embedded);
        texture->place = whole;
    }
}

static void carry_module(wire *w, kr_module *module, kr_place whole) {
    CARRY_ARRAY(w, module->materials);
    CARRY_ARRAY(w, module->vertices);
    CARRY_ARRAY(w, module->triangles);
    CARRY_ARRAY(w, module->runs);
    for (size_t i = 0; i < module->runs.count; i++) {
        module->runs.items[i].place = whole;
        module->runs.items[i].anchor.csg = KR_NO_CSG;
    }
    CARRY_COUNT(w, module->nodes);
    for (size_t i = 0; i < module->nodes.count; i++) {
        kr_module_node *node = &module->nodes.items[i];
        carry(w, &node->anchor, sizeof node->anchor);
        carry_text(w, &node->name, i > 0 ? "node" : NULL);
        node->anchor.csg = KR_NO_CSG;
        node->kind = i > 0 ? KR_NODE_JOINT : KR_NODE_ROOT;
        node->place = whole;
        node->may_rest = true;
        node->binding = KR_UNBOUND;
    }
    carry_list(w, &module->material_names, NULL);
    carry_textures(w, module, whole);
}

static void carry_clip(wire *w, kr_clip *clip, kr_place whole) {
    clip->place = whole;
    clip->tracks = carry_count(w, clip->tracks, &clip->track_count, sizeof(kr_track));
    for (size_t i = 0; i < clip->track_count; i++) {
        carry_text(w, &clip->tracks[i].name, "node");
        clip->tracks[i].place = whole;
    }
    size_t count = clip->track_count * clip->key_count;
    clip->keys = carry_count(w, clip->keys, &count, sizeof(kr_affine));
    carry(w, clip->keys, count * sizeof(kr_affine));
    carry(w, &clip->duration, sizeof clip->duration);
    clip->key_count = clip->track_count > 0 ? count / clip->track_count : 0;
}

static void carry_parcel(wire *w, kr_message *message) {
    kr_place whole = {w->source, KR_WHOLE_FILE};
    carry_text(w, &message->error, NULL);
    carry_list(w, &message->warnings, "");
    carry_list(w, &message->file.companions, "");
    if (!message->error) {
        carry_module(w, &message->file.module, whole);
        carry_clip(w, &message->file.clip, whole);
    }
}

bool kr_message_send(kr_message *message, FILE *stream) {
    wire w = {.stream = stream};
    carry_parcel(&w, message);
    return fflush(stream) == 0 && !w.broken;
}

// The sender's memory may have been trampled, so no index is taken on trust.
static bool is_sound(const kr_module *module) {
    bool sound = module->nodes.count > 0;
    for (size_t i = 1; i < module->nodes.count; i++) {
        sound &= module->nodes.items[i].anchor.node < i;
    }
    for (size_t i = 0; i < module->runs.count; i++) {
        const kr_triangle_run *run = &module->runs.items[i];
        sound &= run->anchor.node < module->nodes.count && run->first <= module->triangles.count &&
                 run->count <= module->triangles.count - run->first;
    }
    for (size_t i = 0; i < module->triangles.count; i++) {
        const kr_triangle *triangle = &module->triangles.items[i];
        sound &= triangle->material < module->materials.count;
        for (int k = 0; k < 3; k++) {
            sound &= triangle->corners[k] < module->vertices.count;
        }
    }
    for (size_t i = 0; i < module->materials.count; i++) {
        int32_t texture = module->materials.items[i].texture;
        sound &= texture == KR_NO_TEXTURE ||
                 (size_t)texture < module->textures.count + module->own_textures.count;
    }
    return sound;
}

bool kr_message_receive(const kr_source *source, FILE *stream, kr_message *message) {
    wire w = {stream, source, false};
    kr_clip *clip = &message->file.clip;
    message->file.module.source = source;
    carry_parcel(&w, message);
    kr_clip_index_names(clip);
    bool has_keys = clip->track_count == 0 || (clip->key_count > 0 && clip->duration > 0);
    return !w.broken && (message->error || (is_sound(&message->file.module) && has_keys));
}
