// From glTF's materials, and the extensions to them, to ours. Factors are brought into range.
#include "base/limits.h"
#include "import/gltf/reader.h"
#include "import/phong.h"

// The share of light that a non-metal of index 1.5 reflects straight back.
#define DIELECTRIC_F0 0.04
#define MOST_EMISSION 1e9

// What a material costs, counted against the limit on numbers.
enum { NUMBERS_A_MATERIAL = 300 };

typedef struct {
    kr_gltf_reader *reader;
    const kr_gltf *gltf;
    const cJSON *json;
    kr_gltf_material *info;
    kr_material material;
} builder;

static double share(const builder *b, const cJSON *holder, const char *key, double otherwise) {
    return kr_clamp(kr_gltf_number(b->gltf, holder, key, otherwise), 0, 1);
}

static void read_map(builder *b, kr_map_kind kind, const cJSON *holder, const char *key) {
    b->material.maps[kind] = kr_gltf_read_map(b->reader, holder, key, b->info);
}

static const cJSON *extension(const builder *b, const char *name) {
    return kr_gltf_extension(b->gltf, b->json, name);
}

static void read_base_colour(builder *b, const cJSON *holder, const char *factor,
                             const char *texture) {
    double rgba[4] = {1, 1, 1, 1};
    kr_gltf_numbers(b->gltf, holder, factor, rgba, 4);
    for (int c = 0; c < 3; c++) {
        b->material.base_colour.at[c] = kr_clamp(rgba[c], 0, 1);
    }
    b->material.alpha = kr_clamp(rgba[3], 0, 1);
    read_map(b, KR_MAP_BASE_COLOUR, holder, texture);
}

static void read_metal_roughness(builder *b) {
    const cJSON *pbr = kr_gltf_object(b->gltf, b->json, "pbrMetallicRoughness");
    read_base_colour(b, pbr, "baseColorFactor", "baseColorTexture");
    if (!b->material.is_unlit) {
        b->material.metalness = share(b, pbr, "metallicFactor", 1);
        b->material.roughness = share(b, pbr, "roughnessFactor", 1);
        read_map(b, KR_MAP_METAL_ROUGH, pbr, "metallicRoughnessTexture");
    }
}

// A metalness m and base colour c give the diffuse colour c (1 - m)(1 - F0), and the specular
// colour F0 (1 - m) + c m. Without c, that is a quadratic in m.
static void solve_metalness(kr_material *material, kr_vec3 specular) {
    double reflected = kr_vec3_largest(specular);
    kr_vec3 diffuse = kr_vec3_scale(material->base_colour, (1 - reflected) / (1 - DIELECTRIC_F0));
    double linear = kr_vec3_largest(diffuse) + reflected - 2 * DIELECTRIC_F0;
    double root = sqrt(linear * linear + 4 * DIELECTRIC_F0 * (reflected - DIELECTRIC_F0));
    double m = kr_clamp((root - linear) / (2 * DIELECTRIC_F0), 0, 1);
    material->metalness = m;
    for (int c = 0; c < 3; c++) { // c (1 - m) + c m
        double sum = diffuse.at[c] + specular.at[c] - DIELECTRIC_F0 * (1 - m);
        material->base_colour.at[c] = kr_clamp(sum, 0, 1);
    }
}

static void read_specular_glossiness(builder *b, const cJSON *pbr) {
    kr_material *material = &b->material;
    read_base_colour(b, pbr, "diffuseFactor", "diffuseTexture");
    if (material->is_unlit) {
        return;
    }
    kr_vec3 specular = kr_gltf_colour(b->gltf, pbr, "specularFactor", 1, 1);
    material->roughness = 1 - share(b, pbr, "glossinessFactor", 1);
    read_map(b, KR_MAP_SPECULAR_COLOUR, pbr, "specularGlossinessTexture");
    material->maps[KR_MAP_GLOSSINESS] = material->maps[KR_MAP_SPECULAR_COLOUR];
    bool is_plain = !material->maps[KR_MAP_SPECULAR_COLOUR].is_used &&
                    !material->maps[KR_MAP_BASE_COLOUR].is_used;
    if (is_plain && kr_vec3_largest(specular) > DIELECTRIC_F0) {
        solve_metalness(material, specular);
    } else { // a non-metal, which reflects as much as it is told to
        material->specular_colour = kr_vec3_scale(specular, 1 / DIELECTRIC_F0);
    }
}

static void read_emission(builder *b) {
    const cJSON *strength = extension(b, "KHR_materials_emissive_strength");
    b->material.emission = kr_gltf_colour(b->gltf, b->json, "emissiveFactor", 0, MOST_EMISSION);
    b->material.emission_strength =
        kr_clamp(kr_gltf_number(b->gltf, strength, "emissiveStrength", 1), 0, MOST_EMISSION);
    if (kr_vec3_largest(b->material.emission) > 0) {
        read_map(b, KR_MAP_EMISSION, b->json, "emissiveTexture");
    }
    // Without its lost map, the factor would make the whole surface glow.
    if (kr_json_member(b->json, "emissiveTexture") && !b->material.maps[KR_MAP_EMISSION].is_used) {
        b->material.emission = kr_vec3_splat(0);
    }
}

static void read_glass(builder *b) {
    const double most_ior = 1000;
    kr_material *material = &b->material;
    double ior = kr_gltf_number(b->gltf, extension(b, "KHR_materials_ior"), "ior", material->ior);
    material->ior = ior == 0 ? most_ior : kr_clamp(ior, 1, most_ior); // 0 stands for infinity

    const cJSON *transmission = extension(b, "KHR_materials_transmission");
    material->transmission = share(b, transmission, "transmissionFactor", 0);
    read_map(b, KR_MAP_TRANSMISSION, transmission, "transmissionTexture");

    const cJSON *volume = extension(b, "KHR_materials_volume");
    material->thickness = kr_max(0, kr_gltf_number(b->gltf, volume, "thicknessFactor", 0));
    material->attenuation_colour = kr_gltf_colour(b->gltf, volume, "attenuationColor", 1, 1);
    material->attenuation_distance =
        kr_max(0, kr_gltf_number(b->gltf, volume, "attenuationDistance", 0));
    read_map(b, KR_MAP_THICKNESS, volume, "thicknessTexture");
}

static void read_coatings(builder *b) {
    kr_material *material = &b->material;
    const cJSON *specular = extension(b, "KHR_materials_specular");
    if (specular) {
        material->specular_strength = share(b, specular, "specularFactor", 1);
        material->specular_colour =
            kr_gltf_colour(b->gltf, specular, "specularColorFactor", 1, MOST_EMISSION);
        read_map(b, KR_MAP_SPECULAR, specular, "specularTexture");
        read_map(b, KR_MAP_SPECULAR_COLOUR, specular, "specularColorTexture");
    }
    const cJSON *coat = extension(b, "KHR_materials_clearcoat");
    material->clearcoat = share(b, coat, "clearcoatFactor", 0);
    material->clearcoat_roughness = share(b, coat, "clearcoatRoughnessFactor", 0);
    read_map(b, KR_MAP_CLEARCOAT, coat, "clearcoatTexture");
    read_map(b, KR_MAP_CLEARCOAT_ROUGHNESS, coat, "clearcoatRoughnessTexture");
    read_map(b, KR_MAP_CLEARCOAT_NORMAL, coat, "clearcoatNormalTexture");
}

// The maps that matter most come first, since a material has only two sets of coordinates.
static void read_physical(builder *b) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    static const kr_alpha_mode alpha_modes[] = {KR_ALPHA_OPAQUE, KR_ALPHA_MASK, KR_ALPHA_BLEND};
    kr_material *material = &b->material;
    material->is_unlit = extension(b, "KHR_materials_unlit") != NULL;
    material->alpha_mode = alpha_modes[kr_gltf_choice(b->gltf, b->json, "alphaMode", modes)];
    material->alpha_cutoff = kr_max(0, kr_gltf_number(b->gltf, b->json, "alphaCutoff", 0.5));
    const cJSON *glossy = extension(b, "KHR_materials_pbrSpecularGlossiness");
    if (glossy) {
        read_specular_glossiness(b, glossy);
    } else {
        read_metal_roughness(b);
    }
    if (!material->is_unlit) {
        read_emission(b);
        read_map(b, KR_MAP_NORMAL, b->json, "normalTexture");
        read_map(b, KR_MAP_OCCLUSION, b->json, "occlusionTexture");
        read_glass(b);
        read_coatings(b);
    }
    kr_material_derive_phong(material);
}

static void read_phong(builder *b, const cJSON *json) {
    kr_phong phong = {.diffuse = kr_gltf_colour(b->gltf, json, "diffuse", 1, 1),
                      .specular = kr_gltf_colour(b->gltf, json, "specular", 0, 1),
                      .emissive = kr_gltf_colour(b->gltf, json, "emissive", 0, 1),
                      .shininess = kr_gltf_number(b->gltf, json, "shininess", 0),
                      .opacity = share(b, json, "opacity", 1)};
    read_map(b, KR_MAP_BASE_COLOUR, json, "diffuseTexture");
    read_map(b, KR_MAP_OPACITY, json, "opacityTexture");
    read_map(b, KR_MAP_EMISSION, json, "emissiveTexture");
    read_map(b, KR_MAP_NORMAL, json, "normalTexture");
    if (kr_json_member(json, "emissiveTexture") && !b->material.maps[KR_MAP_EMISSION].is_used) {
        phong.emissive = kr_vec3_splat(0);
    }
    kr_phong_apply(&phong, &b->material);
}

const kr_gltf_material *kr_gltf_read_material(kr_gltf_reader *reader, const cJSON *index) {
    kr_gltf *gltf = &reader->gltf;
    const kr_gltf_list *list = &gltf->lists[KR_GLTF_MATERIALS];
    size_t number = kr_gltf_index(gltf, KR_GLTF_MATERIALS, index);
    builder b = {.reader = reader,
                 .gltf = gltf,
                 .json = number == KR_GLTF_NONE ? NULL : list->items[number],
                 .info = &reader->materials[number == KR_GLTF_NONE ? list->count : number]};
    if (b.info->was_read) {
        return b.info;
    }
    kr_gltf_spend(gltf, NUMBERS_A_MATERIAL);
    b.material = kr_material_default();
    b.material.sides = kr_gltf_flag(b.json, "doubleSided") ? KR_SIDES_BOTH : KR_SIDES_FRONT;
    const cJSON *phong = extension(&b, KR_PHONG_EXTENSION);
    if (phong) {
        read_phong(&b, phong);
    } else {
        read_physical(&b);
    }
    const char *name = cJSON_GetStringValue(kr_json_member(b.json, "name"));
    b.info->was_read = true;
    b.info->index = (uint32_t)reader->prototype->materials.count;
    KR_PUSH(reader->prototype->materials, b.material);
    KR_PUSH(reader->prototype->material_names, name && *name ? kr_gltf_name(b.json, "", 0) : NULL);
    return b.info;
}
