#include "import/gltf/gltf.h"

#include "base/path.h"
#include "import/gltf/reader.h"
#include "import/helper/client.h"
#include "import/phong.h"

#include <string.h>

static const char *const known_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_xmp", // this and the next hold only credits and the like
    "KHR_xmp_json_ld",
    KR_PHONG_EXTENSION,
};

static bool is_known(const char *extension) {
    for (size_t i = 0; i < KR_COUNT(known_extensions); i++) {
        if (strcmp(extension, known_extensions[i]) == 0) {
            return true;
        }
    }
    return false;
}

// The items borrow from the document. The caller frees the array.
static kr_text_list find_unknown_extensions(const kr_gltf *gltf, const char *key) {
    kr_text_list unknown = {0};
    const cJSON *names = kr_gltf_array(gltf, gltf->root, key);
    KR_JSON_FOR_EACH(name, names) {
        if (!cJSON_IsString(name)) {
            kr_gltf_fail(gltf, name, "must be a string");
        } else if (!is_known(name->valuestring)) {
            KR_PUSH(unknown, name->valuestring);
        }
    }
    return unknown;
}

static void check_extensions(const kr_gltf *gltf) {
    kr_text_list required = find_unknown_extensions(gltf, "extensionsRequired");
    kr_text_list used = find_unknown_extensions(gltf, "extensionsUsed");
    kr_text names = {0};
    for (size_t i = 0; i < required.count; i++) {
        kr_text_append(&names, "%s%s", i > 0 ? ", " : "", required.items[i]);
    }
    if (required.count > 0) {
        kr_import_fail_at(gltf->import, "unsupported-extension", kr_import_place(gltf->import),
                          "it requires the extension%s %s, which keyrender lacks",
                          kr_plural(required.count), names.bytes);
    }
    for (size_t i = 0; i < used.count; i++) {
        kr_import_leave_out(gltf->import, "the extension %s", used.items[i]);
    }
    free(names.bytes);
    free(required.items);
    free(used.items);
}

static void release_reader(kr_gltf_reader *reader) {
    const kr_gltf_list *lists = reader->gltf.lists;
    for (size_t i = 0; i < lists[KR_GLTF_MESHES].count; i++) {
        kr_text_list_release(&reader->meshes[i].target_names);
    }
    for (size_t i = 0; i < lists[KR_GLTF_NODES].count; i++) {
        if (reader->nodes[i].joint == 0) {
            free(reader->nodes[i].name);
        }
    }
    kr_name_set_release(&reader->joint_names);
    free(reader->accessors.items);
    free(reader->nodes);
    free(reader->meshes);
    free(reader->materials);
    free(reader->images);
    free(reader->skins);
    free(reader->vertex_map);
    free(reader->decompressed.data);
}

// Of a reader that holds only its open document.
static void read_document(kr_gltf_reader *reader) {
    kr_gltf *gltf = &reader->gltf;
    reader->accessors = kr_gltf_accessors_of(gltf);
    reader->prototype = &gltf->import->file->prototype;
    reader->nodes = KR_NEW(kr_gltf_node, gltf->lists[KR_GLTF_NODES].count);
    reader->meshes = KR_NEW(kr_gltf_mesh, gltf->lists[KR_GLTF_MESHES].count);
    reader->materials = KR_NEW(kr_gltf_material, gltf->lists[KR_GLTF_MATERIALS].count + 1);
    reader->images = KR_NEW(kr_gltf_image, gltf->lists[KR_GLTF_IMAGES].count);
    reader->skins = KR_NEW(uint32_t, gltf->lists[KR_GLTF_SKINS].count);
    check_extensions(gltf);
    void (*const steps[])(kr_gltf_reader *) = {kr_gltf_decompress, kr_gltf_read_scene,
                                               kr_gltf_read_animations};
    for (size_t i = 0; i < KR_COUNT(steps) && kr_gltf_is_sound(gltf); i++) {
        steps[i](reader);
    }
    kr_gltf_number_textures(reader->prototype);
    release_reader(reader);
}

void kr_gltf_read_converted(kr_import *import, kr_bytes glb) {
    kr_gltf_reader reader = {.is_converted = true};
    import->bytes_read += glb.size;
    if (kr_gltf_open(&reader.gltf, import, glb) && !kr_gltf_is_version_1(&reader.gltf)) {
        read_document(&reader);
    }
    kr_gltf_close(&reader.gltf);
}

void kr_gltf_read_through_helper(kr_import *import) {
    const kr_source *source = import->source;
    kr_bytes glb;
    if (kr_helper_convert(import, kr_path_name(source->path),
                          (kr_bytes){source->text, source->length}, &glb)) {
        kr_gltf_read_converted(import, glb);
        free(glb.data);
    }
}

void kr_gltf_read(kr_import *import) {
    kr_gltf_reader reader = {0};
    kr_bytes file = {import->source->text, import->source->length};
    if (kr_gltf_open(&reader.gltf, import, file)) {
        if (kr_gltf_is_version_1(&reader.gltf)) {
            kr_gltf_read_through_helper(import);
        } else {
            read_document(&reader);
        }
    }
    kr_gltf_close(&reader.gltf);
}
