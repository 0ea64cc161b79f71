// From libassimp's materials to the extension that import/phong.h names.
#include "import/helper/convert.h"
#include "import/phong.h"
#include "model/light_encoding.h"

#include <assimp/material.h>
#include <strings.h>

enum { REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

typedef struct {
    kr_converter *converter;
    const struct aiMaterial *material;
    kr_name_index *images; // by the name that materials give
    size_t *image_count;
} source;

// Leaves the numbers alone if the material lacks them.
static bool get_floats(const source *s, const char *key, unsigned type, float *numbers,
                       unsigned count) {
    return s->converter->assimp->aiGetMaterialFloatArray(s->material, key, type, 0, numbers,
                                                         &count) == aiReturn_SUCCESS;
}

static int get_integer(const source *s, const char *key, unsigned type) {
    int value = 0;
    s->converter->assimp->aiGetMaterialIntegerArray(s->material, key, type, 0, &value,
                                                    &(unsigned){1});
    return value;
}

static bool get_text(const source *s, const char *key, unsigned type, struct aiString *text) {
    return s->converter->assimp->aiGetMaterialString(s->material, key, type, 0, text) ==
               aiReturn_SUCCESS &&
           text->length > 0;
}

static double get_number(const source *s, const char *key, double otherwise) {
    float value = 0;
    return get_floats(s, key, 0, &value, 1) && isfinite(value) ? value : otherwise;
}

// As a screen shows it. glTF's colours are linear.
static kr_vec3 get_colour(const source *s, const char *key, float grey) {
    float rgb[3] = {grey, grey, grey};
    get_floats(s, key, 0, rgb, 3);
    kr_vec3 colour =
        kr_vec3_make(kr_clamp(rgb[0], 0, 1), kr_clamp(rgb[1], 0, 1), kr_clamp(rgb[2], 0, 1));
    return s->converter->format == KR_CONVERT_GLTF ? kr_srgb_encode_colour(colour) : colour;
}

static const char *bare_name(const char *path) {
    for (const char *at = path; *at; at++) {
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    }
    return path;
}

// Named "*0" and so on, or by the file that it once was. NULL if it is not embedded.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    const struct aiTexture *found = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *own = scene->mTextures[i]->mFilename.data;
        if (strcmp(own, name) == 0) {
            return scene->mTextures[i];
        }
        if (!found && strcasecmp(bare_name(own), bare_name(name)) == 0) {
            found = scene->mTextures[i];
        }
    }
    return found;
}

static bool can_decode(const struct aiTexture *texture) {
    static const char *const others[] = {"dds", "tif", "tiff", "psd", "exr", "hdr", "gif"};
    for (size_t i = 0; i < KR_COUNT(others); i++) {
        if (strcasecmp(texture->achFormatHint, others[i]) == 0) {
            return false;
        }
    }
    return texture->mHeight == 0 && texture->mWidth > 0; // else it is bare texels
}

// Its index, or -1.
static int32_t find_image(const source *s, const char *name) {
    kr_converter *c = s->converter;
    int32_t known = kr_name_index_find(s->images, name);
    if (known >= 0) {
        return known;
    }
    const struct aiTexture *embedded = find_embedded(c->scene, name);
    if (embedded && !can_decode(embedded)) {
        kr_convert_leave_out(c, "embedded pictures that are no PNG, JPEG, BMP, TGA or WebP files");
        return -1;
    }
    cJSON *image = kr_glb_append(c->glb.root, "images");
    if (embedded) {
        kr_glb_set_index(image, "bufferView",
                         kr_glb_add_view(&c->glb, embedded->pcData, embedded->mWidth));
    } else {
        kr_glb_set_text(image, "uri", name);
    }
    kr_name_index_add(s->images, kr_text_format("%s", name), (int32_t)*s->image_count);
    return (int32_t)(*s->image_count)++;
}

static size_t find_wrap(const source *s, const char *key, unsigned type) {
    switch (get_integer(s, key, type)) {
    case aiTextureMapMode_Clamp:
        return CLAMP_TO_EDGE;
    case aiTextureMapMode_Mirror:
        return MIRRORED_REPEAT;
    default:
        return REPEAT;
    }
}

// The library's v runs up the picture, and glTF's down.
static void convert_transform(const source *s, unsigned type, cJSON *info) {
    enum { U, V, U_SCALE, V_SCALE, ANGLE, COUNT };
    float given[COUNT] = {0, 0, 1, 1, 0};
    if (!get_floats(s, "$tex.uvtrafo", type, given, COUNT)) {
        return;
    }
    cJSON *json = kr_glb_object(kr_glb_object(info, "extensions"), "KHR_texture_transform");
    kr_glb_set_numbers(json, "scale", (double[]){given[U_SCALE], given[V_SCALE]}, 2);
    kr_glb_set_numbers(json, "offset", (double[]){given[U], 1.0 - given[V_SCALE] - given[V]}, 2);
    if (given[ANGLE] != 0) {
        kr_convert_leave_out(s->converter, "the turn of a texture");
    }
}

static bool convert_map(const source *s, unsigned type, cJSON *phong, const char *key) {
    kr_converter *c = s->converter;
    struct aiString name;
    int32_t image = get_text(s, "$tex.file", type, &name) ? find_image(s, name.data) : -1;
    if (image < 0) {
        return false;
    }
    cJSON *sampler = kr_glb_append(c->glb.root, "samplers");
    kr_glb_set_index(sampler, "wrapS", find_wrap(s, "$tex.mapmodeu", type));
    kr_glb_set_index(sampler, "wrapT", find_wrap(s, "$tex.mapmodev", type));
    cJSON *texture = kr_glb_append(c->glb.root, "textures");
    kr_glb_set_index(texture, "source", (size_t)image);
    kr_glb_set_index(texture, "sampler", c->texture_count);
    cJSON *info = kr_glb_object(phong, key);
    kr_glb_set_index(info, "index", c->texture_count++);
    kr_glb_set_number(info, "texCoord", kr_max(0, get_integer(s, "$tex.uvwsrc", type)));
    convert_transform(s, type, info);
    return true;
}

static void note_other_maps(const source *s) {
    static const struct {
        unsigned type;
        const char *phrase;
    } others[] = {{aiTextureType_SPECULAR, "specular maps"},
                  {aiTextureType_HEIGHT, "height maps"},
                  {aiTextureType_DISPLACEMENT, "height maps"},
                  {aiTextureType_SHININESS, "roughness maps"},
                  {aiTextureType_DIFFUSE_ROUGHNESS, "roughness maps"},
                  {aiTextureType_METALNESS, "metalness maps"},
                  {aiTextureType_REFLECTION, "reflection maps"},
                  {aiTextureType_LIGHTMAP, "occlusion maps"},
                  {aiTextureType_AMBIENT_OCCLUSION, "occlusion maps"}};
    for (size_t i = 0; i < KR_COUNT(others); i++) {
        if (get_text(s, "$tex.file", others[i].type, &(struct aiString){0})) {
            kr_convert_leave_out(s->converter, others[i].phrase);
        }
    }
}

// In these formats a picture takes the place of a colour. Returns whether the diffuse has one.
static bool convert_material(const source *s, cJSON *json) {
    struct aiString name;
    if (get_text(s, "?mat.name", 0, &name)) {
        kr_glb_set_text(json, "name", name.data);
    }
    kr_require_memory(cJSON_AddTrueToObject(json, "doubleSided"));
    cJSON *phong = kr_glb_object(kr_glb_object(json, "extensions"), KR_PHONG_EXTENSION);
    bool is_textured = convert_map(s, aiTextureType_DIFFUSE, phong, "diffuseTexture") ||
                       convert_map(s, aiTextureType_BASE_COLOR, phong, "diffuseTexture");
    bool has_glow_map = convert_map(s, aiTextureType_EMISSIVE, phong, "emissiveTexture");
    bool has_opacity_map = convert_map(s, aiTextureType_OPACITY, phong, "opacityTexture");
    if (!convert_map(s, aiTextureType_NORMALS, phong, "normalTexture")) {
        convert_map(s, aiTextureType_NORMAL_CAMERA, phong, "normalTexture");
    }
    note_other_maps(s);
    kr_vec3 white = kr_vec3_splat(1);
    kr_vec3 diffuse = is_textured ? white : get_colour(s, "$clr.diffuse", 0.8F);
    kr_vec3 emissive = has_glow_map ? white : get_colour(s, "$clr.emissive", 0);
    kr_vec3 specular = get_colour(s, "$clr.specular", 0);
    kr_glb_set_numbers(phong, "diffuse", diffuse.at, 3);
    kr_glb_set_numbers(phong, "emissive", emissive.at, 3);
    kr_glb_set_numbers(phong, "specular", specular.at, 3);
    kr_glb_set_number(phong, "shininess", get_number(s, "$mat.shininess", 0));
    // Exporters disagree on which end is clear, but none means a material to vanish.
    double opacity = get_number(s, "$mat.opacity", 1);
    kr_glb_set_number(phong, "opacity", opacity > 0 && !has_opacity_map ? opacity : 1);
    return is_textured;
}

void kr_convert_materials(kr_converter *converter) {
    const struct aiScene *scene = converter->scene;
    kr_name_index images = {0};
    size_t image_count = 0;
    converter->is_textured = KR_NEW(bool, scene->mNumMaterials);
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        source s = {converter, scene->mMaterials[i], &images, &image_count};
        converter->is_textured[i] =
            convert_material(&s, kr_glb_append(converter->glb.root, "materials"));
    }
}
