// From glTF's images, samplers and textures to a material's maps.
#include "base/limits.h"
#include "import/gltf/buffer.h"
#include "import/gltf/reader.h"

enum { NEAREST = 9728, REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

// Takes the bytes.
static int32_t add_embedded(kr_gltf_reader *reader, kr_bytes bytes) {
    kr_import *import = reader->gltf.import;
    KR_PUSH(reader->prototype->own_textures,
            (kr_texture_file){.path = kr_text_format("%s", import->source->path),
                              .place = kr_import_place(import),
                              .embedded = bytes});
    return -1 - (int32_t)reader->prototype->own_textures.count;
}

static int32_t read_image_file(kr_gltf_reader *reader, const char *uri) {
    kr_import *import = reader->gltf.import;
    char *path = kr_gltf_find_file(&reader->gltf, uri, kr_import_find_picture);
    if (!path) {
        kr_import_miss_texture(import, uri);
        return KR_NO_TEXTURE;
    }
    // Older formats' maps come in kinds that glTF forbids, which need not cost the whole model.
    if (reader->is_converted && !kr_import_can_decode(import, path)) {
        free(path);
        return KR_NO_TEXTURE;
    }
    return kr_import_add_texture(import, path);
}

static int32_t read_image(kr_gltf_reader *reader, const cJSON *image) {
    kr_gltf *gltf = &reader->gltf;
    const char *uri = kr_gltf_text(gltf, image, "uri", NULL);
    if (reader->prototype->textures.count + reader->prototype->own_textures.count >=
        KR_MAX_TEXTURES) {
        kr_gltf_fail(gltf, image, "passes the limit of %d textures", KR_MAX_TEXTURES);
        return KR_NO_TEXTURE;
    }
    if (uri && !kr_gltf_is_data_uri(uri)) {
        return read_image_file(reader, uri);
    }
    kr_bytes bytes = {0};
    if (uri) {
        bytes = kr_gltf_decode_data_uri(gltf, image, uri);
    } else {
        const cJSON *view = kr_gltf_require(gltf, image, "bufferView");
        kr_bytes held = kr_gltf_view_bytes(gltf, kr_gltf_item(gltf, KR_GLTF_BUFFER_VIEWS, view));
        if (held.data && kr_gltf_spend(gltf, 4 * held.size)) {
            bytes = (kr_bytes){kr_text_copy(held.data, held.size), held.size};
        }
    }
    if (bytes.size == 0) {
        kr_gltf_fail(gltf, image, "is empty");
        free(bytes.data);
        return KR_NO_TEXTURE;
    }
    return add_embedded(reader, bytes);
}

static int32_t find_picture(kr_gltf_reader *reader, const cJSON *texture) {
    const kr_gltf *gltf = &reader->gltf;
    const cJSON *webp =
        kr_json_member(kr_gltf_extension(gltf, texture, "EXT_texture_webp"), "source");
    size_t index =
        kr_gltf_index(gltf, KR_GLTF_IMAGES, webp ? webp : kr_json_member(texture, "source"));
    if (index == KR_GLTF_NONE) {
        kr_import_leave_out(gltf->import, "textures that have no PNG, JPEG or WebP picture");
        return KR_NO_TEXTURE;
    }
    kr_gltf_image *image = &reader->images[index];
    if (!image->was_read) {
        *image =
            (kr_gltf_image){true, read_image(reader, gltf->lists[KR_GLTF_IMAGES].items[index])};
    }
    return image->texture;
}

static uint8_t read_wrap(const kr_gltf *gltf, const cJSON *sampler, const char *key) {
    switch (kr_gltf_size(gltf, sampler, key, REPEAT)) {
    case REPEAT:
        return KR_TEXTURE_REPEAT;
    case CLAMP_TO_EDGE:
        return KR_TEXTURE_CLAMP;
    case MIRRORED_REPEAT:
        return KR_TEXTURE_MIRROR;
    default:
        kr_import_leave_out(gltf->import, "a sampler's unknown %s", key);
        return KR_TEXTURE_REPEAT;
    }
}

static kr_texture_sampler read_sampler(const kr_gltf *gltf, const cJSON *texture) {
    const cJSON *sampler = kr_gltf_item(gltf, KR_GLTF_SAMPLERS, kr_json_member(texture, "sampler"));
    return (kr_texture_sampler){
        .wrap = {read_wrap(gltf, sampler, "wrapS"), read_wrap(gltf, sampler, "wrapT")},
        .is_nearest = kr_gltf_size(gltf, sampler, "magFilter", 0) == NEAREST};
}

// KHR_texture_transform scales, turns counter-clockwise as seen with v down, and then moves.
static void read_transform(const kr_gltf *gltf, const cJSON *transform, float rows[2][3]) {
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    kr_gltf_numbers(gltf, transform, "offset", offset, 2);
    kr_gltf_numbers(gltf, transform, "scale", scale, 2);
    double angle = kr_gltf_number(gltf, transform, "rotation", 0);
    double c = cos(angle);
    double s = sin(angle);
    kr_vec3_to_floats(kr_vec3_make(c * scale[0], s * scale[1], offset[0]), rows[0]);
    kr_vec3_to_floats(kr_vec3_make(-s * scale[0], c * scale[1], offset[1]), rows[1]);
}

// Returns KR_UV_SETS if the material has no room for another.
static size_t find_uv_slot(kr_gltf_material *material, size_t set) {
    size_t slot = 0;
    while (slot < material->uv_set_count && material->uv_sets[slot] != set) {
        slot++;
    }
    if (slot == material->uv_set_count && slot < KR_UV_SETS) {
        material->uv_sets[material->uv_set_count++] = set;
    }
    return slot;
}

kr_map kr_gltf_read_map(kr_gltf_reader *reader, const cJSON *holder, const char *key,
                        kr_gltf_material *material) {
    const kr_gltf *gltf = &reader->gltf;
    const cJSON *info = kr_gltf_object(gltf, holder, key);
    const cJSON *texture =
        info ? kr_gltf_item(gltf, KR_GLTF_TEXTURES, kr_gltf_require(gltf, info, "index")) : NULL;
    if (!texture) {
        return (kr_map){0};
    }
    const cJSON *transform = kr_gltf_extension(gltf, info, "KHR_texture_transform");
    size_t set = kr_gltf_size(gltf, transform, "texCoord", kr_gltf_size(gltf, info, "texCoord", 0));
    size_t slot = find_uv_slot(material, set);
    if (slot == KR_UV_SETS) {
        kr_import_leave_out(gltf->import, "maps on a material's third set of texture coordinates");
        return (kr_map){0};
    }
    int32_t picture = find_picture(reader, texture);
    if (picture == KR_NO_TEXTURE) {
        return (kr_map){0};
    }
    kr_map map = kr_map_make(picture);
    map.uv_set = (uint8_t)slot;
    map.sampler = read_sampler(gltf, texture);
    map.strength = (float)kr_gltf_number(gltf, info, "scale", 1);
    if (kr_json_member(info, "strength")) {
        map.strength = (float)kr_clamp(kr_gltf_number(gltf, info, "strength", 1), 0, 1);
    }
    read_transform(gltf, transform, map.transform);
    return map;
}

void kr_gltf_number_textures(kr_prototype *prototype) {
    for (size_t i = 0; i < prototype->materials.count; i++) {
        int32_t *indices[KR_MOST_MATERIAL_TEXTURES];
        for (size_t k = kr_material_textures(&prototype->materials.items[i], indices); k-- > 0;) {
            if (*indices[k] < 0) {
                *indices[k] = (int32_t)prototype->textures.count - 2 - *indices[k];
            }
        }
    }
}
