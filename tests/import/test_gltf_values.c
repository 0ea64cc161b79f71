// The numbers that the glTF reader hands on, where a picture would not show them exactly.
#include "import/gltf/accessor.h"
#include "support/support.h"

// One triangle, of zeros, under material 0.
#define MESH                                                                                       \
    "'accessors': [{'type': 'VEC3', 'componentType': 5126, 'count': 3}],"                          \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}],"

// `members` has single quotes for double ones. The result has no source.
static kr_mesh_file read_model(const char *members) {
    char path[] = "a.gltf";
    char *text = kr_text_format("{'asset': {'version': '2.0'}, %s}", members);
    for (char *at = text; (at = strchr(at, '\''));) {
        *at = '"';
    }
    kr_source source = {path, text, strlen(text), KR_NOWHERE};
    kr_log log;
    kr_finder finder;
    kr_mesh_file file;
    kr_log_open(&log, collect_messages());
    assert_true(kr_finder_open(&finder, path, NULL, &log));
    bool was_read = kr_mesh_file_load(&source, &finder, &file);
    assert_string_equal(said(), "");
    assert_true(was_read);
    kr_finder_release(&finder);
    kr_log_close(&log);
    free(text);
    return file;
}

static kr_material read_material(const char *material) {
    char *members = kr_text_format(MESH "'nodes': [{'mesh': 0}], 'materials': [%s]", material);
    kr_mesh_file file = read_model(members);
    kr_material result = file.prototype.materials.items[0];
    kr_mesh_file_release(&file);
    free(members);
    return result;
}

TEST(physical_values_are_kept) {
    kr_material m = read_material(
        "{'pbrMetallicRoughness': {'roughnessFactor': 0.25}, 'extensions': {"
        "'KHR_materials_transmission': {'transmissionFactor': 0.5}, 'KHR_materials_ior': {'ior': "
        "2},"
        "'KHR_materials_volume': {'thicknessFactor': 3, 'attenuationDistance': 4,"
        "                         'attenuationColor': [1, 0.5, 0]},"
        "'KHR_materials_specular': {'specularFactor': 0.75, 'specularColorFactor': [5, 0, 1]},"
        "'KHR_materials_clearcoat': {'clearcoatFactor': 7, 'clearcoatRoughnessFactor': 0.125}}}");
    double got[] = {m.metalness,          m.roughness,
                    m.transmission,       m.ior,
                    m.thickness,          m.attenuation_distance,
                    m.specular_strength,  m.clearcoat,
                    m.clearcoat_roughness};
    double wanted[] = {1, 0.25, 0.5, 2, 3, 4, 0.75, 1, 0.125};
    assert_true(m.is_physical);
    assert_memory_equal(got, wanted, sizeof got);
    assert_vec3_near(m.attenuation_colour, kr_vec3_make(1, 0.5, 0), 0);
    assert_vec3_near(m.specular_colour, kr_vec3_make(5, 0, 1), 0);
}

// Makes specular and diffuse colours from a metalness by glTF's formulas, and expects it back.
TEST(specular_glossiness_finds_its_metalness) {
    for (int i = 0; i < 50; i++) {
        double metalness = random_between(0.05, 1);
        double grey = random_between(0.1, 0.95);
        double specular = 0.04 * (1 - metalness) + grey * metalness;
        double diffuse = grey * (1 - metalness) * 0.96 / (1 - specular);
        char *text = kr_text_format(
            "{'extensions': {'KHR_materials_pbrSpecularGlossiness': {'glossinessFactor': 0.75,"
            "'diffuseFactor': [%.9f, %.9f, %.9f, 1], 'specularFactor': [%.9f, %.9f, %.9f]}}}",
            diffuse, diffuse, diffuse, specular, specular, specular);
        kr_material m = read_material(text);
        assert_near(m.metalness, metalness, 1e-6);
        assert_vec3_near(m.base_colour, kr_vec3_splat(grey), 1e-6);
        assert_near(m.roughness, 0.25, 0);
        free(text);
    }
}

TEST(a_spot_keeps_its_candela_and_its_cone) {
    kr_mesh_file file = read_model(
        MESH "'materials': [{}],"
             "'nodes': [{'mesh': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
             "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'intensity': 8,"
             "'color': [1, 0.5, 0], 'spot': {'innerConeAngle': 0.25, 'outerConeAngle': 0.5}}]}}");
    const kr_light *light = &file.prototype.lights.items[0].light;
    assert_int_equal(light->kind, KR_LIGHT_SPOT);
    assert_vec3_near(light->intensity, kr_vec3_make(8, 4, 0), 0);
    assert_vec3_near(light->direction, kr_vec3_make(0, 0, -1), 0);
    assert_near(light->inner_cutoff, 0.25, 0);
    assert_near(light->cutoff, 0.5, 0);
    assert_near(light->attenuation.z, KR_PI / 8, 1e-12);
    kr_mesh_file_release(&file);
}

TEST(sparse_elements_replace_just_their_own) {
    enum { COUNT = 40 };
    for (int trial = 0; trial < 50; trial++) {
        int8_t dense[COUNT];
        int8_t values[COUNT];
        uint8_t indices[COUNT];
        int8_t wanted[COUNT];
        size_t count = 0;
        for (int i = 0; i < COUNT; i++) {
            wanted[i] = dense[i] = (int8_t)random_between(-128.9, 127.9);
            if (random_between(0, 50) < trial) {
                indices[count] = (uint8_t)i;
                wanted[i] = values[count++] = (int8_t)random_between(-128.9, 127.9);
            }
        }
        kr_gltf_accessor accessor = {
            .count = COUNT,
            .width = 1,
            .is_normalized = true,
            .dense = {(const char *)dense, 1, KR_GLTF_BYTE},
            .sparse_count = count,
            .sparse_indices = {(const char *)indices, 1, KR_GLTF_UNSIGNED_BYTE},
            .sparse_values = {(const char *)values, 1, KR_GLTF_BYTE}};
        for (size_t i = 0; i < COUNT; i++) {
            double got = NAN;
            assert_true(kr_gltf_read_element(&accessor, i, &got));
            assert_near(got, fmax(wanted[i] / 127.0, -1), 0);
        }
    }
}

RUN_TESTS(T(physical_values_are_kept), T(specular_glossiness_finds_its_metalness),
          T(a_spot_keeps_its_candela_and_its_cone), T(sparse_elements_replace_just_their_own))
