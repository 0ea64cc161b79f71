// Polygons, text, paints and lamps, by what the reader makes of them.
#include "format/encoding.h"
#include "format/ray/reader.h"
#include "support/support.h"

typedef struct {
    kr_source *source;
    kr_prototype prototype;
    bool is_good;
} reading;

static reading read_scene(const char *text) {
    kr_log log;
    kr_log_open(&log, collect_messages());
    write_file("a.ray", "%s", text);
    reading r = {.source = kr_source_load("a.ray", KR_NOWHERE, &log)};
    r.is_good = kr_ray_read(r.source, true, NULL, &log, &r.prototype);
    kr_log_close(&log);
    return r;
}

static reading read_good_scene(const char *text) {
    reading r = read_scene(text);
    assert_string_equal(said(), "");
    return r;
}

static void release(reading *r) {
    kr_prototype_release(&r->prototype);
    kr_source_destroy(r->source);
}

typedef struct {
    kr_vec3 directed_area; // zero for a closed surface
    double area, volume;
    kr_bounds bounds;
} measures;

// Of the triangles. Releases the reading.
static measures measure(reading r) {
    measures m = {.bounds = kr_bounds_empty()};
    for (size_t i = 0; i < r.prototype.triangles.count; i++) {
        kr_vec3 p[3];
        for (int k = 0; k < 3; k++) {
            p[k] = r.prototype.vertices.items[r.prototype.triangles.items[i].corners[k]].position;
            m.bounds = kr_bounds_add(m.bounds, p[k]);
        }
        kr_vec3 face = kr_vec3_cross(kr_vec3_subtract(p[1], p[0]), kr_vec3_subtract(p[2], p[0]));
        m.directed_area = kr_vec3_add_scaled(m.directed_area, face, 0.5);
        m.area += kr_vec3_length(face) / 2;
        m.volume += kr_vec3_dot(face, p[0]) / 6;
    }
    release(&r);
    return m;
}

TEST(a_concave_polygon_is_covered_once_from_any_corner_and_in_any_plane) {
    static const double ell[6][2] = {{0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 2}, {0, 2}}; // of area 4
    for (int first = 0; first < 6; first++) {
        kr_mat3 turn = random_rotation();
        kr_text text = {0};
        kr_text_append(&text, "#shape_polygon 0 6  0 1 2 3 4 5\n");
        for (int i = 0; i < 6; i++) {
            const double *corner = ell[(first + i) % 6];
            kr_vec3 p = kr_mat3_apply(&turn, kr_vec3_make(corner[0], corner[1], 5));
            kr_text_append(&text, "#vertex %.17g %.17g %.17g  0 0 0  0 0\n", p.x, p.y, p.z);
        }
        measures m = measure(read_good_scene(text.bytes));
        assert_near(m.area, 4, 1e-9);
        assert_vec3_near(m.directed_area, kr_mat3_apply(&turn, kr_vec3_make(0, 0, 4)), 1e-9);
        free(text.bytes);
    }
}

// An extruded text is closed, and its volume is its depth times the area of the flat one's front.
TEST(letters_are_closed_and_their_holes_are_empty) {
    static const char *const fonts[] = {"DejaVu Sans", "DejaVu Serif Bold"};
    for (size_t i = 0; i < KR_COUNT(fonts); i++) {
        const char *letters = "ABDOPQRabdegopq04689#%&@$\u00ae\u03b8\u0424";
        char *flat = kr_text_format("#text \"%s\" font \"%s\" #layer_gap 1e-30", letters, fonts[i]);
        char *deep = kr_text_format("#text \"%s\" font \"%s\" depth 0.5", letters, fonts[i]);
        measures solid = measure(read_good_scene(deep));
        assert_vec3_near(solid.directed_area, kr_vec3_splat(0), 1e-9);
        assert_near(solid.volume, 0.5 * measure(read_good_scene(flat)).area / 2, 1e-9);
        free(flat);
        free(deep);
    }
    measures ring = measure(read_good_scene("#text \"O\" depth 1"));
    kr_vec3 reach = kr_bounds_reach(ring.bounds);
    assert_true(ring.volume < 0.6 * KR_PI * reach.x * reach.y); // far less than a filled ellipse
}

TEST(text_stands_on_its_baseline_at_its_size) {
    kr_bounds one = measure(read_good_scene("#text 'HH' depth 1")).bounds;
    kr_bounds left = measure(read_good_scene("#text 'HH' depth 1 size 3 align left")).bounds;
    kr_bounds two =
        measure(read_good_scene("#module m #text 'H //\\nHH' depth 1 #module_end #use m")).bounds;
    assert_near(one.low.y, 0, 1e-3);
    assert_near(kr_bounds_centre(one).x, 0, 1e-2);
    assert_near(left.high.y, 3 * one.high.y, 1e-9);
    assert_true(left.low.x >= 0);
    assert_near(two.low.y, -1.2, 1e-3);
}

TEST(a_paint_has_physical_values_beside_phongs) {
    reading r = read_good_scene(
        "#define_material brushed like metal roughness 0.6 specular 0.25 noise 2 noise_tint 1 0 0 "
        "#define_material phong diffuse 0.2 "
        "#define_material tiles texture a.png bump_map b.png relief 3 attenuation_color 1 "
        "#colour 1 0.5 0 #box 1 paint metal #box 1 paint glow #box 1 paint brushed "
        "#box 1 paint phong #box 1 paint tiles #texture numbered.png");
    const kr_material *m = r.prototype.materials.items;
    kr_vec3 orange = kr_vec3_make(1, 0.21404114, 0); // in linear light, by IEC 61966-2-1
    assert_true(m[0].is_physical && m[0].metalness == 1);
    assert_vec3_near(m[0].base_colour, orange, 1e-7);
    assert_vec3_near(m[0].specular, kr_vec3_make(0.55, 0.3, 0.05), 1e-12);
    assert_vec3_near(m[1].emission, orange, 1e-7);
    assert_true(m[2].metalness == 1 && m[2].roughness == 0.6 && m[2].noise.size == 2);
    assert_vec3_near(m[2].specular, kr_vec3_splat(0.25), 0);
    assert_false(m[3].is_physical);
    const kr_map *bump = &m[4].maps[KR_MAP_BUMP];
    assert_string_equal(r.prototype.textures.items[m[4].texture].name, "a.png");
    assert_string_equal(r.prototype.textures.items[bump->texture].name, "b.png");
    assert_near(bump->strength, 0.03, 1e-7);
    release(&r);
}

TEST(a_lamp_with_a_size_is_a_rectangle) {
    reading r = read_good_scene("#scale 2 #lamp 0 3 0 size 1 0.5");
    kr_light light = r.prototype.setting.lights.items[0];
    assert_int_equal(light.kind, KR_LIGHT_RECTANGLE);
    assert_vec3_near(light.direction, kr_vec3_make(0, -1, 0), 1e-12);
    assert_vec3_near(kr_vec3_make(light.width, light.height, light.position.y),
                     kr_vec3_make(2, 1, 6), 1e-12);
    release(&r);
}

#define VERTICES " #vertex 0 0 0 0 0 1 0 0 #vertex 1 0 0 0 0 1 0 0 #vertex 0 1 0 0 0 1 0 0"

TEST(each_fault_gets_one_message) {
    static const char *const faults[][2] = {
        {"#shape_polygon 0 4 0 1 2" VERTICES,
         "1:1: error: #shape_polygon takes a material, a count"},
        {"#shape_polygon 0 4 0 1 2 3" VERTICES, "1:26: error: there is no vertex 3"},
        {"#shape_polygon 0 3 0 1 2.5" VERTICES, "1:24: error: 2.5 cannot be an index"},
        {"#shape_polygon 1 4 0 1 3 2 #material 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 1 -1 !!" VERTICES
         " #vertex 1 1 0 0 0 1 0 0",
         "1:16: error: there is no material 1"},
        {"#text \" \"", "needs a text that is not blank"},
        {"#text \"a\" align up", "left, centre or right"},
        {"#define_material m roughness 2", "'roughness' takes a number, from 0 to 1"},
        {"#define_material m rougness 1", "did you mean 'roughness'?"},
        {"#define_material m relief 1", "a normal_map or a bump_map"},
        {"#lamp 0 1 0 size 1 radius 1", "no 'angle' or 'radius'"},
    };
    for (size_t i = 0; i < KR_COUNT(faults); i++) {
        reading r = read_scene(faults[i][0]);
        assert_false(r.is_good);
        assert_said(faults[i][1]);
        assert_null(strstr(strstr(said(), "error: ") + 1, "error: "));
        release(&r);
    }
}

RUN_TESTS(T(a_concave_polygon_is_covered_once_from_any_corner_and_in_any_plane),
          T(letters_are_closed_and_their_holes_are_empty),
          T(text_stands_on_its_baseline_at_its_size), T(a_paint_has_physical_values_beside_phongs),
          T(a_lamp_with_a_size_is_a_rectangle), T(each_fault_gets_one_message))
