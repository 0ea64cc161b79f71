// KHR_draco_mesh_compression. libassimp holds the decoder, so the compressed primitives go to the
// helper as a small model of their own, and all else in the file is still read here.
//
// libassimp gives back floats as they were only for positions, normals, texture coordinates and
// colours. So each attribute travels under one of those names, chosen by its width.
#include "import/bytes.h"
#include "import/gltf/buffer.h"
#include "import/gltf/reader.h"
#include "import/gltf/writer.h"
#include "import/helper/client.h"

#include <stdio.h>

#define EXTENSION "KHR_draco_mesh_compression"

enum { MOST_SETS = 8 }; // of colours, and of texture coordinates, in libassimp

// An accessor that is to be filled.
typedef struct {
    size_t accessor;
    size_t primitive; // among those that are sent
    char alias[32];   // the attribute's name on the way; "" for the indices
} transfer;

typedef struct {
    kr_gltf_reader *reader;
    kr_glb glb;
    cJSON *mesh;
    size_t primitive_count;
    size_t uv_sets, colour_sets; // of the primitive that is being added
    bool has_large_primitive;
    KR_ARRAY(transfer) transfers;
} request;

// False if the attribute is of no use, or there is no name left for it.
static bool choose_alias(request *r, const char *name, size_t width, transfer *t) {
    if (strcmp(name, "POSITION") == 0 || strcmp(name, "NORMAL") == 0) {
        (void)snprintf(t->alias, sizeof t->alias, "%s", name);
        return true;
    }
    size_t *sets = width == 2 ? &r->uv_sets : &r->colour_sets;
    if (name[0] == '_') {
        return false;
    }
    if (*sets == MOST_SETS) {
        kr_import_leave_out(r->reader->gltf.import, "the compressed attribute %s", name);
        return false;
    }
    (void)snprintf(t->alias, sizeof t->alias, "%s_%zu", width == 2 ? "TEXCOORD" : "COLOR",
                   (*sets)++);
    return true;
}

static void add_attribute(request *r, const cJSON *index, size_t id, cJSON *primitive) {
    const kr_gltf_accessors *accessors = &r->reader->accessors;
    const kr_gltf_accessor *accessor = kr_gltf_accessor_at(accessors, index, 1, 4);
    transfer t = {.primitive = r->primitive_count};
    if (!accessor || !choose_alias(r, index->string, accessor->width, &t)) {
        return;
    }
    t.accessor = (size_t)(accessor - accessors->items);
    KR_PUSH(r->transfers, t);
    size_t sent =
        kr_glb_add_accessor(&r->glb, NULL, KR_GLTF_FLOAT, accessor->count, accessor->width);
    cJSON *draco = kr_glb_object(kr_glb_object(primitive, "extensions"), EXTENSION);
    kr_glb_set_index(kr_glb_object(primitive, "attributes"), t.alias, sent);
    kr_glb_set_index(kr_glb_object(draco, "attributes"), t.alias, id);
}

// libassimp 5.2 loses decoded indices of 32 bits, so those are asked for only where they must be.
static size_t choose_index_type(request *r, const cJSON *primitive) {
    const kr_gltf *gltf = &r->reader->gltf;
    const cJSON *index = kr_json_member(kr_json_member(primitive, "attributes"), "POSITION");
    size_t count = kr_gltf_size(gltf, kr_gltf_item(gltf, KR_GLTF_ACCESSORS, index), "count", 0);
    bool is_large = count > UINT16_MAX + 1;
    r->has_large_primitive |= is_large;
    return is_large ? KR_GLTF_UNSIGNED_INT : KR_GLTF_UNSIGNED_SHORT;
}

static void add_primitive(request *r, const cJSON *json, const cJSON *draco) {
    kr_gltf *gltf = &r->reader->gltf;
    const kr_gltf_accessors *accessors = &r->reader->accessors;
    const cJSON *view =
        kr_gltf_item(gltf, KR_GLTF_BUFFER_VIEWS, kr_gltf_require(gltf, draco, "bufferView"));
    kr_bytes bytes = kr_gltf_view_bytes(gltf, view);
    const kr_gltf_accessor *indices =
        kr_gltf_accessor_at(accessors, kr_gltf_require(gltf, json, "indices"), 1, 1);
    if (!bytes.data || !indices || !kr_gltf_spend(gltf, 4 * bytes.size)) {
        return;
    }
    cJSON *primitive = kr_glb_append(r->mesh, "primitives");
    kr_glb_set_index(kr_glb_object(kr_glb_object(primitive, "extensions"), EXTENSION), "bufferView",
                     kr_glb_add_view(&r->glb, bytes.data, bytes.size));
    size_t type = choose_index_type(r, json);
    kr_glb_set_index(primitive, "indices",
                     kr_glb_add_accessor(&r->glb, NULL, type, indices->count, 1));
    KR_PUSH(r->transfers, (transfer){(size_t)(indices - accessors->items), r->primitive_count, ""});
    r->uv_sets = r->colour_sets = 0;
    const cJSON *ids = kr_gltf_object(gltf, draco, "attributes");
    const cJSON *attributes = kr_gltf_object(gltf, json, "attributes");
    KR_JSON_FOR_EACH(index, attributes) {
        size_t id = kr_gltf_size(gltf, ids, index->string, KR_GLTF_NONE);
        if (id != KR_GLTF_NONE) {
            add_attribute(r, index, id, primitive);
        }
    }
    r->primitive_count++;
}

// A primitive that also has its data uncompressed needs no decoder.
static void add_mesh(request *r, const cJSON *mesh) {
    const kr_gltf *gltf = &r->reader->gltf;
    const cJSON *primitives = kr_gltf_array(gltf, mesh, "primitives");
    KR_JSON_FOR_EACH(primitive, primitives) {
        const cJSON *draco = kr_gltf_extension(gltf, primitive, EXTENSION);
        const cJSON *index = kr_json_member(kr_json_member(primitive, "attributes"), "POSITION");
        const cJSON *positions = draco ? kr_gltf_item(gltf, KR_GLTF_ACCESSORS, index) : NULL;
        if (positions && !kr_json_member(positions, "bufferView") && kr_gltf_is_sound(gltf)) {
            add_primitive(r, primitive, draco);
        }
    }
}

static kr_bytes finish_request(request *r) {
    cJSON *root = r->glb.root;
    kr_glb_append_text(root, "extensionsUsed", EXTENSION);
    kr_glb_append_text(root, "extensionsRequired", EXTENSION);
    kr_glb_set_index(kr_glb_append(root, "nodes"), "mesh", 0);
    kr_glb_append_number(kr_glb_append(root, "scenes"), "nodes", 0);
    kr_glb_set_index(root, "scene", 0);
    return kr_glb_finish(&r->glb);
}

// The whole number that stands for 1.
static double full_scale(size_t type) {
    switch (type) {
    case KR_GLTF_BYTE:
        return INT8_MAX;
    case KR_GLTF_UNSIGNED_BYTE:
        return UINT8_MAX;
    case KR_GLTF_SHORT:
        return INT16_MAX;
    default:
        return UINT16_MAX;
    }
}

// The decoder makes fractions of whole numbers only if the encoder marked them, and not all do.
static void normalize(const kr_gltf_accessor *floats, double scale) {
    double largest = 0;
    double numbers[KR_GLTF_WIDEST] = {0};
    for (size_t i = 0; i < floats->count; i++) {
        kr_gltf_read_element(floats, i, numbers);
        for (size_t k = 0; k < floats->width; k++) {
            largest = kr_max(largest, fabs(numbers[k]));
        }
    }
    for (size_t i = 0; i < floats->count && largest >= 2; i++) {
        kr_gltf_read_element(floats, i, numbers);
        char *element = (char *)floats->dense.bytes + i * floats->dense.stride;
        for (size_t k = 0; k < floats->width; k++) {
            uint32_t bits = 0;
            memcpy(&bits, &(float){(float)(numbers[k] / scale)}, sizeof bits);
            kr_store_little_endian(element + k * sizeof bits, bits);
        }
    }
}

static bool receive(kr_gltf_reader *reader, const transfer *t, const kr_gltf_accessors *decoded,
                    const cJSON *primitive) {
    kr_gltf_accessor *accessor = &reader->accessors.items[t->accessor];
    bool is_attribute = t->alias[0] != '\0';
    const cJSON *index = is_attribute
                             ? kr_json_member(kr_json_member(primitive, "attributes"), t->alias)
                             : kr_json_member(primitive, "indices");
    const kr_gltf_accessor *data = kr_gltf_accessor_at(decoded, index, accessor->width, 4);
    if (!data || !data->dense.bytes || data->count != accessor->count ||
        (is_attribute && data->dense.type != KR_GLTF_FLOAT)) {
        return kr_gltf_fail(&reader->gltf, accessor->json, "does not match its Draco data");
    }
    if (accessor->dense.bytes) { // primitives may share it
        return true;
    }
    double scale = accessor->is_normalized ? full_scale(accessor->dense.type) : 0;
    accessor->dense = data->dense;
    accessor->is_normalized = false;
    accessor->sparse_count = 0;
    if (is_attribute && scale > 0) {
        normalize(accessor, scale);
    }
    return true;
}

// Data in the reply's binary chunk outlives its document, so no other buffer is accepted.
static kr_gltf_list list_reply(const kr_gltf *reply) {
    const kr_gltf_list *buffers = &reply->lists[KR_GLTF_BUFFERS];
    const kr_gltf_list *meshes = &reply->lists[KR_GLTF_MESHES];
    if (meshes->count != 1 || buffers->count != 1 || kr_json_member(buffers->items[0], "uri")) {
        return (kr_gltf_list){0};
    }
    return kr_gltf_list_of(reply, kr_gltf_array(reply, meshes->items[0], "primitives"));
}

static void receive_all(const request *r) {
    kr_gltf_reader *reader = r->reader;
    kr_import *import = reader->gltf.import;
    import->bytes_read += reader->decompressed.size;
    kr_gltf reply;
    if (kr_gltf_open(&reply, import, reader->decompressed)) {
        kr_gltf_accessors decoded = kr_gltf_accessors_of(&reply);
        kr_gltf_list primitives = list_reply(&reply);
        bool is_sound = primitives.count == r->primitive_count ||
                        kr_import_fail(import, "its Draco data is damaged");
        for (size_t i = 0; i < r->transfers.count && is_sound && primitives.items; i++) {
            const transfer *t = &r->transfers.items[i];
            is_sound = receive(reader, t, &decoded, primitives.items[t->primitive]);
        }
        free(primitives.items);
        free(decoded.items);
    }
    kr_gltf_close(&reply);
}

static void decode(const request *r, kr_bytes model) {
    kr_import *import = r->reader->gltf.import;
    if (kr_helper_convert(import, "draco.glb", model, &r->reader->decompressed)) {
        receive_all(r);
    } else if (r->has_large_primitive) {
        kr_log_note(import->finder->log, "limit", kr_import_place(import),
                    "libassimp 5.2 decodes no Draco primitive of over 65,536 vertices; export the "
                    "model without compression");
    }
}

void kr_gltf_decompress(kr_gltf_reader *reader) {
    kr_gltf *gltf = &reader->gltf;
    request r = {.reader = reader, .glb = kr_glb_start()};
    r.mesh = kr_glb_append(r.glb.root, "meshes");
    for (size_t i = 0; i < gltf->lists[KR_GLTF_MESHES].count; i++) {
        add_mesh(&r, gltf->lists[KR_GLTF_MESHES].items[i]);
    }
    kr_bytes model = finish_request(&r);
    if (r.primitive_count > 0 && kr_gltf_is_sound(gltf)) {
        decode(&r, model);
    }
    free(model.data);
    free(r.transfers.items);
}
