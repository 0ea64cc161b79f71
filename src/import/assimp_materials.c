// From libassimp's materials to ours.
#include "base/limits.h"
#include "base/path.h"
#include "import/assimp.h"
#include "import/mtl_notes.h"

#include <assimp/scene.h>
#include <search.h>
#include <string.h>

// Every shiny surface is a mirror to the tracer, which a highlight in these files does not mean.
#define MOST_SHINE 0.12
#define GAMMA 2.2

enum { TINT_STEPS = 31, MIRROR_MODEL = 3 };

typedef struct {
    uint32_t original, levels[3];
    uint32_t material;
} tint;

// Of the first texture of that type, or of none.
static const struct aiMaterialProperty *find(const struct aiMaterial *material, const char *key,
                                             unsigned texture_type) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        if (strcmp(property->mKey.data, key) == 0 && property->mSemantic == texture_type &&
            property->mIndex == 0) {
            return property;
        }
    }
    return NULL;
}

static double number_in(const struct aiMaterialProperty *property, size_t index, double otherwise) {
    float real = 0;
    int32_t whole = 0;
    if (!property || property->mDataLength < (index + 1) * sizeof real) {
        return otherwise;
    }
    memcpy(&real, property->mData + index * sizeof real, sizeof real);
    memcpy(&whole, &real, sizeof whole);
    if (property->mType == aiPTI_Integer) {
        return whole;
    }
    return isfinite(real) ? real : otherwise;
}

static double number(const struct aiMaterial *material, const char *key, double otherwise) {
    return number_in(find(material, key, 0), 0, otherwise);
}

static double share(const struct aiMaterial *material, const char *key, double otherwise) {
    return kr_clamp(number(material, key, otherwise), 0, 1);
}

// A string is stored after its length.
static const char *text(const struct aiMaterial *material, const char *key, unsigned type) {
    const struct aiMaterialProperty *property = find(material, key, type);
    return property && property->mType == aiPTI_String ? property->mData + sizeof(uint32_t) : "";
}

// glTF's colours are linear, and ours are as shown.
static kr_vec3 as_shown(const kr_import *import, kr_vec3 colour) {
    for (int c = 0; c < 3; c++) {
        colour.at[c] = pow(kr_clamp(colour.at[c], 0, 1), import->is_gltf ? 1 / GAMMA : 1);
    }
    return colour;
}

static kr_vec3 colour(const kr_import *import, const struct aiMaterial *material, const char *key,
                      double otherwise) {
    const struct aiMaterialProperty *property = find(material, key, 0);
    return as_shown(import, kr_vec3_make(number_in(property, 0, otherwise),
                                         number_in(property, 1, otherwise),
                                         number_in(property, 2, otherwise)));
}

static void set_shine(const kr_import *import, const struct aiMaterial *source, kr_material *made) {
    if (!find(source, "$mat.metallicFactor", 0) || !import->is_gltf) {
        bool is_mirror = number(source, "$mat.illum", 0) == MIRROR_MODEL;
        made->shininess = kr_clamp(number(source, "$mat.shininess", 0), 10, 1000);
        made->specular =
            kr_vec3_scale(colour(import, source, "$clr.specular", 0), is_mirror ? 1 : MOST_SHINE);
        return;
    }
    double smoothness = 1 - share(source, "$mat.roughnessFactor", 1);
    double mirroring = 0.5 * share(source, "$mat.metallicFactor", 0) * smoothness;
    made->shininess = 10 + 200 * smoothness * smoothness;
    made->specular =
        kr_vec3_add_scaled(kr_vec3_splat(MOST_SHINE * smoothness), made->diffuse, mirroring);
    made->diffuse = kr_vec3_scale(made->diffuse, 1 - mirroring);
}

static const kr_mtl_note *find_note(const kr_import *import, const struct aiMaterial *material) {
    return kr_mtl_notes_find(&import->mtl_notes, text(material, "?mat.name", 0));
}

static kr_material convert(const kr_import *import, const struct aiMaterial *source) {
    kr_material made = {
        .diffuse = colour(import, source, "$clr.diffuse", 0.8), .shininess = 1, .refraction = 1};
    if (!import->is_gltf && !import->is_obj) { // the rest are the library's inventions
        made.ambient = made.diffuse = kr_vec3_scale(made.diffuse, 0.85);
        return made;
    }
    const kr_mtl_note *note = find_note(import, source);
    if (note && !note->has_colour && *text(source, "$tex.file", aiTextureType_DIFFUSE)) {
        made.diffuse = kr_vec3_splat(1); // the library's grey would darken the texture
    }
    // The factor alone would make all of the surface glow.
    if (!*text(source, "$tex.file", aiTextureType_EMISSIVE)) {
        made.emissive = colour(import, source, "$clr.emissive", 0);
    }
    set_shine(import, source, &made);
    bool blends = !import->is_gltf || strcmp(text(source, "$mat.gltf.alphaMode", 0), "BLEND") == 0;
    double opacity = blends ? share(source, "$mat.opacity", 1) : 1;
    double clear = share(source, "$mat.transmission.factor", 0) * opacity;
    made.transparent = kr_vec3_add_scaled(kr_vec3_splat(1 - opacity), made.diffuse, clear);
    made.ambient = made.diffuse = kr_vec3_scale(made.diffuse, opacity - clear);
    return made;
}

// Its reference holds the path at which it was found.
static int32_t add_texture_file(kr_import *import, const char *written, const kr_mtl_note *note) {
    kr_references *textures = &import->message->file.module.textures;
    char *name = kr_text_copy_trimmed(written, strlen(written)); // the library keeps blanks
    char *path = kr_import_find(import, name, note ? note->path : import->source->path);
    path = path ? path : kr_import_find(import, name, import->source->path);
    if (path) {
        KR_PUSH(*textures, (kr_reference){.name = path});
    } else {
        kr_import_warn(import, "cannot find the texture '%s', so it is left out", name);
    }
    free(name);
    return path ? (int32_t)textures->count - 1 : KR_NO_TEXTURE;
}

// Embedded ones are named "*0" and so on. They count down from -2, until the files are counted.
static int32_t add_embedded(kr_import *import, const char *name, int32_t *known) {
    kr_module *module = &import->message->file.module;
    unsigned long index = strtoul(name + 1, NULL, 10);
    if (index >= import->scene->mNumTextures || import->scene->mTextures[index]->mHeight != 0 ||
        module->own_textures.count == KR_MAX_TEXTURES) {
        kr_import_fail(import, "its texture %lu is missing, or past the limit", index);
        return KR_NO_TEXTURE;
    }
    if (!known[index]) {
        const struct aiTexture *texture = import->scene->mTextures[index];
        known[index] = -2 - (int32_t)module->own_textures.count;
        KR_PUSH(module->own_textures,
                (kr_texture_file){.path = kr_text_format("%s", import->source->path),
                                  .embedded = {(char *)texture->pcData, texture->mWidth}});
    }
    return known[index];
}

static void warn_if_undefined(kr_import *import, const struct aiMaterial *material) {
    const char *name = text(material, "?mat.name", 0);
    if (find_note(import, material) || strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0) {
        return;
    }
    if (import->missing_materials) {
        kr_import_warn(import, "cannot find '%s', so its materials are grey",
                       import->missing_materials);
    } else if (import->message->file.companions.count > 0 && strcmp(name, "(null)") != 0 &&
               strcmp(name, "None") != 0) {
        // Those two are Blender's names for no material.
        kr_import_warn(import, "no .mtl file defines the material '%s', so it is grey", name);
    }
}

void kr_import_materials(kr_import *import) {
    kr_module *module = &import->message->file.module;
    int32_t *embedded = KR_NEW(int32_t, import->scene->mNumTextures);
    for (unsigned i = 0; i < import->scene->mNumMaterials; i++) {
        const struct aiMaterial *source = import->scene->mMaterials[i];
        const char *picture = text(source, "$tex.file", aiTextureType_DIFFUSE);
        kr_material material = convert(import, source);
        material.texture = KR_NO_TEXTURE;
        if (import->is_obj) {
            warn_if_undefined(import, source);
        }
        if (*picture) {
            material.texture = *picture == '*'
                                   ? add_embedded(import, picture, embedded)
                                   : add_texture_file(import, picture, find_note(import, source));
        }
        KR_PUSH(module->materials, material);
        KR_PUSH(module->material_names, kr_text_format("%s", text(source, "?mat.name", 0)));
    }
    for (size_t i = 0; i < module->materials.count; i++) {
        int32_t *texture = &module->materials.items[i].texture;
        *texture =
            *texture < KR_NO_TEXTURE ? (int32_t)module->textures.count - 2 - *texture : *texture;
    }
    free(embedded);
}

// glTF's own texture transform. The library restates it for turns about the picture's middle, but
// not rightly under an uneven scale, so that is undone here.
static kr_affine find_uv_transform(const struct aiMaterial *material) {
    const struct aiMaterialProperty *given = find(material, "$tex.uvtrafo", aiTextureType_DIFFUSE);
    double u_scale = number_in(given, 2, 1);
    double v_scale = number_in(given, 3, 1);
    double c = cos(-number_in(given, 4, 0));
    double s = sin(-number_in(given, 4, 0));
    return (kr_affine){
        {{{c * u_scale, s * v_scale, 0}, {-s * u_scale, c * v_scale, 0}, {0, 0, 0}}},
        kr_vec3_make(number_in(given, 0, 0) - u_scale * (s - c + 1) / 2,
                     v_scale * (s + c - 1) / 2 + 1 - v_scale - number_in(given, 1, 0), 0)};
}

unsigned kr_import_uv_set(const kr_import *import, uint32_t material, kr_affine *map) {
    kr_affine downwards = {kr_mat3_diagonal(1, -1, 0), kr_vec3_make(0, 1, 0)};
    *map = kr_affine_compose(find_uv_transform(import->scene->mMaterials[material]), downwards);
    const kr_mtl_note *note = find_note(import, import->scene->mMaterials[material]);
    if (note) {
        kr_affine options = {kr_mat3_diagonal(note->scale.x, note->scale.y, 0), note->offset};
        *map = kr_affine_compose(downwards, options);
    }
    const struct aiMaterialProperty *set =
        find(import->scene->mMaterials[material], "$tex.uvwsrc", aiTextureType_DIFFUSE);
    return (unsigned)kr_clamp(number_in(set, 0, 0), 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
}

static int compare_tints(const void *left, const void *right) {
    return memcmp(left, right, offsetof(tint, material));
}

uint32_t kr_import_tint(kr_import *import, uint32_t material, kr_vec3 colour) {
    kr_module *module = &import->message->file.module;
    tint wanted = {.original = material, .material = (uint32_t)module->materials.count};
    kr_material tinted = module->materials.items[material];
    colour = as_shown(import, colour);
    for (int c = 0; c < 3; c++) {
        wanted.levels[c] = (uint32_t)lround(colour.at[c] * TINT_STEPS);
        // In the older formats the colour stands in for the material's.
        double base = import->is_gltf ? tinted.diffuse.at[c] : 1;
        tinted.ambient.at[c] = tinted.diffuse.at[c] = base * wanted.levels[c] / TINT_STEPS;
    }
    tint *const *known = tfind(&wanted, &import->tints, compare_tints);
    if (known) {
        return (*known)->material;
    }
    kr_require_memory(
        tsearch(kr_duplicate(&wanted, 1, sizeof wanted), &import->tints, compare_tints));
    KR_PUSH(module->materials, tinted);
    KR_PUSH(module->material_names, module->material_names.items[material]);
    return wanted.material;
}
