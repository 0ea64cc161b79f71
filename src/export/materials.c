#include "export/materials.h"

#include "export/bitmap.h"

#include <string.h>

enum { LOST_MAPS, LOST_CUT_OUTS, LOST_NOISE, LOST_WRAPPING, LOST_BACKS, LOSS_KINDS };

static const char *const loss_names[LOSS_KINDS] = {
    "maps beside the colour texture", "see-through parts of textures", "noise",
    "textures that do not repeat", "light on both sides of a face (see --two-sided)"};

kr_export_materials kr_export_materials_create(const kr_scene *scene, const kr_snapshot *snapshot,
                                               const kr_sky_shell *sky_shell,
                                               kr_export_folder *folder) {
    return (kr_export_materials){
        scene, snapshot, sky_shell, folder, KR_NEW(const char *, scene->assets.textures.count + 1),
        0};
}

void kr_export_materials_release(kr_export_materials *materials) {
    free(materials->texture_names);
}

const kr_map *kr_export_find_map(const kr_material *material) {
    const kr_map *maps = material->maps;
    if (material->texture != KR_NO_TEXTURE) {
        return NULL;
    }
    if (maps[KR_MAP_EMISSION].is_used && kr_vec3_largest(material->diffuse) == 0) {
        return &maps[KR_MAP_EMISSION];
    }
    return maps[KR_MAP_BASE_COLOUR].is_used ? &maps[KR_MAP_BASE_COLOUR] : NULL;
}

static unsigned find_losses(const kr_material *material) {
    const kr_map *kept = kr_export_find_map(material);
    bool has_other_maps = false;
    for (int i = 0; i < KR_MAP_COUNT; i++) {
        has_other_maps |= material->maps[i].is_used && &material->maps[i] != kept;
    }
    bool cuts_out =
        material->alpha_mode != KR_ALPHA_OPAQUE && (kept || material->maps[KR_MAP_OPACITY].is_used);
    bool wraps_otherwise = kept && (kept->sampler.wrap[0] != KR_TEXTURE_REPEAT ||
                                    kept->sampler.wrap[1] != KR_TEXTURE_REPEAT);
    return (unsigned)has_other_maps << LOST_MAPS | (unsigned)cuts_out << LOST_CUT_OUTS |
           (unsigned)(material->noise.size > 0) << LOST_NOISE |
           (unsigned)wraps_otherwise << LOST_WRAPPING |
           (unsigned)(material->sides == KR_SIDES_BOTH && !material->is_unlit) << LOST_BACKS;
}

// A surface that is partly there is glass that does not bend light.
static void blend_into_glass(kr_material *material) {
    double alpha = material->alpha;
    kr_vec3 *terms[] = {&material->emissive, &material->ambient, &material->diffuse,
                        &material->specular, &material->transparent};
    material->refraction = kr_material_is_glass(material) ? material->refraction : 1;
    for (size_t i = 0; i < KR_COUNT(terms); i++) {
        *terms[i] = kr_vec3_scale(*terms[i], alpha);
    }
    material->transparent = kr_vec3_add(material->transparent, kr_vec3_splat(1 - alpha));
}

kr_material kr_export_material(kr_export_materials *materials, uint32_t index) {
    if (index == materials->snapshot->material_count) {
        return materials->sky_shell->material;
    }
    const kr_material *own = &materials->snapshot->materials[index];
    const kr_map *map = kr_export_find_map(own);
    kr_material material = *own;
    materials->losses |= find_losses(own);
    if (map) {
        material.texture = map->texture;
    }
    if (own->maps[KR_MAP_EMISSION].is_used && map != &own->maps[KR_MAP_EMISSION]) {
        material.emissive = kr_vec3_splat(0); // without its map, the whole surface would glow
    }
    if (own->is_unlit) {
        material.emissive = own->diffuse;
        material.ambient = material.diffuse = material.specular = kr_vec3_splat(0);
    }
    if (own->alpha_mode == KR_ALPHA_BLEND && own->alpha < 1) {
        blend_into_glass(&material);
    }
    return material;
}

char *kr_export_material_name(const kr_export_materials *materials, uint32_t index) {
    const kr_text_list *names = &materials->scene->material_names;
    if (index == materials->snapshot->material_count) {
        return kr_text_format("backdrop");
    }
    bool has_name = index < names->count && names->items[index];
    return has_name ? kr_export_word(names->items[index]) : kr_text_format("%s", "");
}

// The texture's own bytes if they are a JPEG file's, which is far smaller than a bitmap; or none.
static kr_bytes copy_jpeg(const kr_texture_file *file) {
    kr_bytes bytes = {0};
    if (file->embedded.data) {
        bytes =
            (kr_bytes){kr_text_copy(file->embedded.data, file->embedded.size), file->embedded.size};
    } else if (file->checker.squares == 0) {
        bytes = kr_export_read_quietly(file->path);
    }
    if (bytes.size < 2 || memcmp(bytes.data, "\xFF\xD8", 2) != 0) {
        free(bytes.data);
        return (kr_bytes){0};
    }
    return bytes;
}

static const char *add_texture_file(const kr_export_materials *materials, size_t texture) {
    const kr_scene *scene = materials->scene;
    if (texture == scene->assets.textures.count) {
        return kr_export_folder_add(materials->folder, "_sky", "bmp",
                                    kr_bitmap_encode(&materials->sky_shell->picture));
    }
    kr_bytes jpeg = copy_jpeg(&scene->texture_files.items[texture]);
    kr_bytes bytes = jpeg.data ? jpeg : kr_bitmap_encode(&scene->assets.textures.items[texture]);
    char *role = kr_text_format("_texture%zu", texture);
    const char *name =
        kr_export_folder_add(materials->folder, role, jpeg.data ? "jpg" : "bmp", bytes);
    free(role);
    return name;
}

const char *kr_export_texture_name(kr_export_materials *materials, int32_t texture) {
    if (!materials->texture_names[texture]) {
        materials->texture_names[texture] = add_texture_file(materials, (size_t)texture);
    }
    return materials->texture_names[texture];
}

void kr_export_materials_report(const kr_export_materials *materials, kr_place place, kr_log *log) {
    const char *names[LOSS_KINDS + 1] = {0};
    size_t count = 0;
    for (int i = 0; i < LOSS_KINDS; i++) {
        if (materials->losses & 1U << i) {
            names[count++] = loss_names[i];
        }
    }
    if (count > 0) {
        char *list = kr_text_list_choices(names);
        kr_log_warning(log, "left-out", place, "the courses' materials cannot hold %s", list);
        free(list);
    }
}
