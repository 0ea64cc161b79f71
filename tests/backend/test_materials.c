// Maps, alpha, sides and deformed meshes in `ray` and `gl`, against geometry.
#include "backend/drawing.h"
#include "model/light_encoding.h"
#include "support/scenes.h"

#include <pthread.h>

// The view is orthographic, down the z axis, and sees from -1 to 1.
enum { SIZE = 32, MIDDLE = SIZE / 2, MOST_SQUARES = 2 };

typedef kr_picture renderer(const kr_snapshot *snapshot, const kr_draw_settings *settings);
static renderer *const renderers[] = {draw_by_rays, draw_in_gl};

// Squares that fill the view, each with a material of its own, under one sun.
typedef struct {
    kr_vertex vertices[MOST_SQUARES][4];
    kr_triangle triangles[MOST_SQUARES][2];
    kr_mesh meshes[MOST_SQUARES];
    kr_body bodies[MOST_SQUARES];
    kr_material materials[MOST_SQUARES];
    kr_picture texture;
    kr_light sun;
    kr_assets assets;
    kr_snapshot snapshot;
    kr_draw_settings settings;
} studio;

static studio s;

static void set_up(void) {
    kr_picture_release(&s.texture);
    s = (studio){
        .sun = {.diffuse = kr_vec3_splat(1),
                .direction = kr_vec3_make(0, 0, -1),
                .attenuation = kr_vec3_make(1, 0, 0)},
        .settings = {SIZE, SIZE, .samples = 1, .depth = 2, .light_samples = 1, .complexity = 16}};
    s.assets.meshes.items = s.meshes;
    s.assets.textures.items = &s.texture;
    s.snapshot =
        (kr_snapshot){.assets = &s.assets,
                      .materials = s.materials,
                      .lights = &s.sun,
                      .light_count = 1,
                      .camera = kr_camera_make(kr_vec3_make(0, 0, 5), kr_vec3_make(0, 0, -1),
                                               kr_vec3_make(0, 1, 0), 0.6),
                      .background = kr_vec3_make(0, 0, 1),
                      .bodies.items = s.bodies,
                      .bounds = kr_bounds_around(kr_vec3_splat(0), kr_vec3_splat(2))};
    s.snapshot.camera.size = 2;
}

// White and matte, facing the camera. A texture fits it once, upright.
static kr_material *add_square(double z) {
    uint32_t i = (uint32_t)s.assets.meshes.count++;
    for (int k = 0; k < 4; k++) {
        float x = k == 1 || k == 2 ? 1 : -1;
        float y = k >= 2 ? 1 : -1;
        s.vertices[i][k] = (kr_vertex){{x, y, 0}, {0, 0, 1}, {(x + 1) / 2, (1 - y) / 2}};
    }
    s.triangles[i][0] = (kr_triangle){{0, 1, 2}, i};
    s.triangles[i][1] = (kr_triangle){{0, 2, 3}, i};
    s.meshes[i] = (kr_mesh){s.vertices[i], 4, s.triangles[i], 2,
                            .bounds = kr_bounds_around(kr_vec3_splat(0), kr_vec3_make(1, 1, 0))};
    s.bodies[i] = (kr_body){KR_BODY_MESH, i, kr_affine_scaling(1, kr_vec3_make(0, 0, z))};
    s.materials[i] = kr_material_default();
    s.materials[i].diffuse = kr_vec3_splat(1);
    s.snapshot.material_count = s.snapshot.bodies.count = i + 1;
    return &s.materials[i];
}

static void turn_away(kr_body *body) {
    body->frame.linear = kr_mat3_diagonal(-1, 1, -1);
}

// One row of texels, each 0xRRGGBBAA.
static kr_map make_map(const uint32_t *texels, int count, kr_texture_sampler sampler) {
    s.texture = kr_picture_create(count, 1);
    kr_picture_add_alpha(&s.texture);
    for (int x = 0; x < count; x++) {
        for (int c = 0; c < 3; c++) {
            kr_picture_at(&s.texture, x, 0)[c] = (uint8_t)(texels[x] >> (24 - 8 * c));
        }
        s.texture.alpha[x] = (uint8_t)texels[x];
    }
    s.assets.textures.count = 1;
    kr_map map = kr_map_make(0);
    map.sampler = sampler;
    return map;
}

// The colour that a pixel of the middle row must have.
typedef struct {
    int x;
    double red, green, blue;
} probe;

static void expect_probes(const probe *probes, size_t count) {
    for (size_t i = 0; i < s.snapshot.material_count; i++) {
        s.snapshot.film_has_glass |= kr_material_is_see_through(&s.materials[i]);
    }
    for (size_t r = 0; r < KR_COUNT(renderers); r++) {
        kr_picture picture = renderers[r](&s.snapshot, &s.settings);
        for (const probe *p = probes; p < probes + count; p++) {
            assert_pixel(&picture, p->x, MIDDLE, p->red, p->green, p->blue);
        }
        kr_picture_release(&picture);
    }
}

#define EXPECT(...) expect_probes((probe[]){__VA_ARGS__}, KR_COUNT(((probe[]){__VA_ARGS__})))
#define GREY(level) level, level, level

static const kr_texture_sampler nearest = {.is_nearest = true};

// u runs from 0 to 2, so the picture's red and green halves are each a quarter of the view.
TEST(a_sampler_repeats_clamps_or_mirrors) {
    static const double reds[][2] = {
        [KR_TEXTURE_REPEAT] = {1, 0}, [KR_TEXTURE_CLAMP] = {0, 0}, [KR_TEXTURE_MIRROR] = {0, 1}};
    for (size_t wrap = 0; wrap < KR_COUNT(reds); wrap++) {
        set_up();
        kr_map *map = &add_square(0)->maps[KR_MAP_BASE_COLOUR];
        *map = make_map((uint32_t[]){0xFF0000FF, 0x00FF00FF}, 2, nearest);
        map->sampler.wrap[0] = (uint8_t)wrap;
        map->transform[0][0] = 2;
        EXPECT({4, 1, 0, 0}, {12, 0, 1, 0}, {20, reds[wrap][0], 1 - reds[wrap][0], 0},
               {28, reds[wrap][1], 1 - reds[wrap][1], 0});
    }
}

// The second UV set lies half way between a black and a white texel, which is half the light.
TEST(an_emission_map_is_filtered_as_light_on_its_own_uv_set) {
    set_up();
    kr_material *material = add_square(0);
    s.meshes[0].second_uvs = (float[4][2]){{0.5F, 0}, {0.5F, 0}, {0.5F, 0}, {0.5F, 0}};
    material->diffuse = kr_vec3_splat(0);
    material->emissive = kr_vec3_make(1, 1, 0);
    material->maps[KR_MAP_EMISSION] =
        make_map((uint32_t[]){0xFF, 0xFFFFFFFF}, 2, (kr_texture_sampler){0});
    material->maps[KR_MAP_EMISSION].uv_set = 1;
    EXPECT({8, 188 / 255.0, 188 / 255.0, 0}, {24, 188 / 255.0, 188 / 255.0, 0});
}

TEST(vertex_colours_blend_as_light_and_an_unlit_surface_needs_no_lamp) {
    set_up();
    add_square(0)->is_unlit = true;
    s.sun.diffuse = kr_vec3_splat(0);
    s.meshes[0].colours = (float[4][4]){{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 1, 0, 1}, {1, 0, 0, 1}};
    double share = 8.5 / SIZE;
    EXPECT({8, kr_srgb_encode(1 - share), kr_srgb_encode(share), 0});
}

// A red square at z = 1 is clear on the left and has this alpha on the right. The sun is on the
// right, at 45 degrees, so the white square behind is in its shadow on the left.
static void expect_alpha(kr_alpha_mode mode, uint8_t alpha, double cover) {
    set_up();
    add_square(0);
    kr_material *front = add_square(1);
    front->is_unlit = true;
    front->alpha_mode = mode;
    front->maps[KR_MAP_BASE_COLOUR] =
        make_map((uint32_t[]){0xFF000000, 0xFF000000 | alpha}, 2, nearest);
    s.sun.direction = kr_vec3_unit(kr_vec3_make(-1, 0, -1));
    s.settings.shadows = true;
    double behind = (1 - cover) * sqrt(0.5);
    EXPECT({8, GREY(behind)}, {24, cover + behind, behind, behind});
}

TEST(a_mask_cuts_the_surface_and_its_shadow) {
    expect_alpha(KR_ALPHA_MASK, 130, 1);
    expect_alpha(KR_ALPHA_MASK, 125, 0);
}

TEST(a_blended_surface_stops_a_share_of_the_view_and_of_the_light) {
    expect_alpha(KR_ALPHA_BLEND, 102, 0.4);
}

TEST(a_one_sided_face_is_absent_from_behind) {
    set_up();
    add_square(0)->diffuse = kr_vec3_make(0, 1, 0);
    add_square(1)->sides = KR_SIDES_FRONT;
    turn_away(&s.bodies[1]);
    s.settings.shadows = true;
    EXPECT({MIDDLE, 0, 1, 0});
}

TEST(a_back_is_lit_only_if_the_material_or_the_settings_say_so) {
    set_up();
    kr_material *material = add_square(0);
    turn_away(&s.bodies[0]);
    EXPECT({MIDDLE, GREY(0)});
    s.settings.two_sided = true;
    EXPECT({MIDDLE, GREY(1)});
    s.settings.two_sided = false;
    material->sides = KR_SIDES_BOTH;
    EXPECT({MIDDLE, GREY(1)});
}

// The map tilts the normal to the picture's right and to its top; the sun is at the upper right.
TEST(a_normal_map_follows_mirrored_coordinates_and_tangents) {
    kr_vec3 tilted = kr_vec3_unit(kr_vec3_make(2 * 180 - 255, 2 * 160 - 255, 2 * 230 - 255));
    kr_vec3 to_sun = kr_vec3_unit(kr_vec3_make(1, 1, 2));
    for (int variant = 0; variant < 4; variant++) {
        float side = variant % 2 ? -1 : 1;
        float tangents[4][4];
        set_up();
        add_square(0)->maps[KR_MAP_NORMAL] = make_map((uint32_t[]){0xB4A0E6FF}, 1, nearest);
        s.sun.direction = kr_vec3_scale(to_sun, -1);
        for (int k = 0; k < 4; k++) {
            s.vertices[0][k].uv[0] *= side;
            memcpy(tangents[k], (float[]){side, 0, 0, side}, sizeof tangents[k]);
        }
        s.meshes[0].tangents = variant >= 2 ? tangents : NULL;
        double lit = kr_vec3_dot(kr_vec3_make(side * tilted.x, tilted.y, tilted.z), to_sun);
        EXPECT({MIDDLE, GREY(lit)});
    }
}

// The ramp rises by 0.2 of the map's strength a texel, which is a quarter of the picture's width.
TEST(a_bump_map_tilts_the_normal_down_its_slope) {
    set_up();
    add_square(0)->maps[KR_MAP_BUMP] = make_map(
        (uint32_t[]){0xFF, 0x333333FF, 0x666666FF, 0x999999FF}, 4, (kr_texture_sampler){0});
    s.materials[0].maps[KR_MAP_BUMP].strength = 0.5F;
    s.sun.direction = kr_vec3_make(0.6, 0, -0.8);
    double lit = kr_vec3_dot(kr_vec3_unit(kr_vec3_make(-0.4, 0, 1)), kr_vec3_make(-0.6, 0, 0.8));
    EXPECT({MIDDLE, GREY(lit)});
}

TEST(noise_spans_its_tint_and_is_the_same_in_both_renderers) {
    set_up();
    add_square(0)->noise = (kr_noise){0.7, 2, kr_vec3_make(1, 0, 0)};
    kr_picture picture = draw_by_rays(&s.snapshot, &s.settings);
    double least = 255;
    double most = 0;
    for (size_t i = 0; i < kr_picture_pixel_count(&picture); i++) {
        assert_int_equal(picture.pixels[3 * i], 255);
        least = kr_min(least, picture.pixels[3 * i + 1]);
        most = kr_max(most, picture.pixels[3 * i + 1]);
    }
    assert_true(least < 80 && most > 175);
    assert_near(share_differing(picture, draw_in_gl(&s.snapshot, &s.settings), 2), 0, 0);
}

TEST(fog_takes_half_of_a_colour_at_its_distance) {
    set_up();
    add_square(0)->diffuse = kr_vec3_make(1, 0, 0);
    s.settings.fog = 2.5;
    s.settings.fog_colour = kr_vec3_splat(NAN);
    EXPECT({MIDDLE, 0.25, 0, 0.75});
}

// From above, a quarter turn counter-clockwise brings what was on the right (+x) to the front (-z).
TEST(the_sky_turns_counter_clockwise) {
    set_up();
    make_map((uint32_t[]){0xFF0000FF, 0xFF0000FF, 0x00FF00FF, 0x00FF00FF}, 4, nearest);
    s.snapshot.sky.picture = &s.texture;
    s.settings.sky_turn = 90;
    EXPECT({MIDDLE, 0, 1, 0});
    s.settings.sky_turn = -450;
    EXPECT({MIDDLE, 1, 0, 0});
}

TEST(glass_lets_the_backdrop_through_in_alpha) {
    set_up();
    kr_material *glass = add_square(0);
    glass->diffuse = kr_vec3_splat(0.2);
    glass->transparent = kr_vec3_make(0.8, 0.6, 0.6);
    s.snapshot.film_has_glass = s.settings.alpha = true;
    for (size_t r = 0; r < KR_COUNT(renderers); r++) {
        kr_picture picture = renderers[r](&s.snapshot, &s.settings);
        assert_pixel(&picture, MIDDLE, MIDDLE, 0.2, 0.2, 0.8);
        assert_near(picture.alpha[MIDDLE * SIZE + MIDDLE], 0.4 * 255, 1);
        kr_picture_release(&picture);
    }
}

// Two copies of one asset are squeezed to opposite sides, and the second is turned from the sun.
TEST(each_instance_of_a_deformed_mesh_has_its_own_shape) {
    set_up();
    add_square(0);
    kr_vertex vertices[2][4];
    kr_deformed_mesh deformed[2];
    for (uint32_t i = 0; i < 2; i++) {
        for (int k = 0; k < 4; k++) {
            vertices[i][k] = s.vertices[0][k];
            vertices[i][k].position[0] =
                0.25F * s.vertices[0][k].position[0] + (i ? 0.75F : -0.75F);
            kr_vec3_to_floats(i ? kr_vec3_make(0.8, 0, 0.6) : kr_vec3_make(0, 0, 1),
                              vertices[i][k].normal);
        }
        deformed[i] = (kr_deformed_mesh){0, s.meshes[0]};
        deformed[i].mesh.vertices = vertices[i];
        s.bodies[i] = (kr_body){KR_BODY_DEFORMED_MESH, i, kr_affine_identity()};
    }
    s.snapshot.deformed_meshes.items = deformed;
    s.snapshot.deformed_meshes.count = s.snapshot.bodies.count = 2;
    EXPECT({4, GREY(1)}, {MIDDLE, 0, 0, 1}, {28, GREY(0.6)});
}

// Random triangles are scattered afresh. A refitted tree must find what a new one does.
TEST(a_refitted_tree_draws_what_a_rebuilt_one_does) {
    enum { COUNT = 700 };
    static kr_vertex vertices[2][3 * COUNT];
    static kr_triangle triangles[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        triangles[i] = (kr_triangle){{3 * i, 3 * i + 1, 3 * i + 2}, 0};
        for (int shape = 0; shape < 2; shape++) {
            kr_vec3 centre = random_vector(0.8);
            for (uint32_t k = 0; k < 3; k++) {
                kr_vec3_to_floats(kr_vec3_add(centre, random_vector(0.1)),
                                  vertices[shape][3 * i + k].position);
            }
        }
    }
    set_up();
    add_square(0);
    s.settings.shadows = true;
    s.sun.direction = kr_vec3_make(0.6, 0, -0.8);
    s.meshes[0] = (kr_mesh){vertices[1], KR_COUNT(vertices[1]), triangles, COUNT,
                            .bounds = kr_bounds_around(kr_vec3_splat(0), kr_vec3_splat(1))};
    kr_picture rebuilt = draw_by_rays(&s.snapshot, &s.settings);
    assert_false(kr_picture_is_one_colour(&rebuilt));
    s.snapshot.deformed_meshes.items = &(kr_deformed_mesh){0, s.meshes[0]};
    s.snapshot.deformed_meshes.count = 1;
    s.meshes[0].vertices = vertices[0];
    s.bodies[0].kind = KR_BODY_DEFORMED_MESH;
    assert_near(share_differing(rebuilt, draw_by_rays(&s.snapshot, &s.settings), 0), 0, 0);
}

TEST(passes_hold_depth_normal_albedo_and_id) {
    set_up();
    add_square(-1);
    add_square(1)->diffuse = kr_vec3_make(1, 188 / 255.0, 0);
    s.bodies[0].frame = kr_affine_scaling(0.1, kr_vec3_make(0, 0, -1));
    s.bodies[1].frame.linear = kr_mat3_diagonal(0.5, 0.5, 0.5);
    kr_frame frame = {.picture = kr_picture_create(SIZE, SIZE)};
    kr_frame_add_passes(&frame, (1U << KR_PASS_COUNT) - 1);
    kr_tracer *tracer = kr_tracer_create(&s.assets);
    kr_trace_moment *moment = kr_trace_moment_create(tracer, &s.snapshot, &s.settings);
    kr_trace_passes(moment, (kr_rectangle){0, 0, SIZE, SIZE}, &frame);
    const float *at[KR_PASS_COUNT];
    for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
        at[pass] = kr_plane_at(&frame.passes[pass], MIDDLE, MIDDLE);
        assert_near(*kr_plane_at(&frame.passes[pass], 1, 1), 0, 0);
    }
    assert_near(*at[KR_PASS_DEPTH], 4, 1e-5);
    assert_vec3_near(kr_vec3_from_floats(at[KR_PASS_NORMAL]), kr_vec3_make(0, 0, 1), 1e-6);
    assert_vec3_near(kr_vec3_from_floats(at[KR_PASS_ALBEDO]), kr_vec3_make(1, 0.5, 0), 0.005);
    assert_near(*at[KR_PASS_ID], 2, 0);
    kr_trace_moment_destroy(moment);
    kr_tracer_destroy(tracer);
    kr_frame_release(&frame);
}

typedef struct {
    kr_raster *raster;
    kr_picture picture;
} job;

static void *draw_job(void *argument) {
    job *own = argument;
    return draw_all_passes(own->raster, &s.snapshot, &own->picture) ? own : NULL;
}

TEST(two_rasters_take_turns_on_any_thread) {
    set_up();
    kr_material *material = add_square(0);
    kr_log log;
    kr_log_open(&log, collect_messages());
    job jobs[2];
    for (int i = 0; i < 2; i++) {
        jobs[i].picture = kr_picture_create(SIZE, SIZE);
        assert_int_equal(kr_raster_create(&s.assets, &s.settings, 1, &log, &jobs[i].raster), KR_OK);
    }
    for (int turn = 0; turn < 4; turn++) {
        material->diffuse = kr_vec3_splat(0.2 * (turn + 1));
        pthread_t thread;
        void *result = NULL;
        assert_int_equal(pthread_create(&thread, NULL, draw_job, &jobs[turn % 2]), 0);
        pthread_join(thread, &result);
        assert_non_null(result);
        assert_vec3_near(
            kr_vec3_splat(*kr_picture_at(&jobs[turn % 2].picture, MIDDLE, MIDDLE) / 255.0),
            material->diffuse, 0.01);
    }
    for (int i = 0; i < 2; i++) {
        kr_raster_destroy(jobs[i].raster);
        kr_picture_release(&jobs[i].picture);
    }
    kr_log_close(&log);
}

// A lone convex ball has nothing to shadow it, however coarse it is.
TEST(a_smooth_mesh_has_no_notch_at_the_edge_of_its_shadow) {
    const char *scene = "#view 0 0 4 #sun 1 0.5 0.35 #model ball.obj";
    enum { AROUND = 12, DOWN = 6 };
    kr_text text = {0};
    for (int i = 0; i < AROUND * (DOWN + 1); i++) {
        int row = i / AROUND;
        double from_axis = sin(KR_PI * row / DOWN);
        double turn = 2 * KR_PI * i / AROUND;
        kr_vec3 p =
            kr_vec3_make(from_axis * sin(turn), cos(KR_PI * row / DOWN), from_axis * cos(turn));
        kr_text_append(&text, "v %f %f %f\nvn %f %f %f\n", p.x, p.y, p.z, p.x, p.y, p.z);
    }
    for (int i = 0; i < AROUND * DOWN; i++) {
        int next = i - i % AROUND + (i + 1) % AROUND;
        int corners[] = {i + 1, i + 1 + AROUND, next + 1 + AROUND, next + 1};
        kr_text_append(&text, "f");
        for (int k = 0; k < 4; k++) {
            kr_text_append(&text, " %d//%d", corners[k], corners[k]);
        }
        kr_text_append(&text, "\n");
    }
    write_file("ball.obj", "%s", text.bytes);
    free(text.bytes);
    assert_near(share_differing(render_text(scene, ""), render_text(scene, "no-shadows"), 8), 0,
                0.0005);
    assert_near(share_differing(render_text(scene, "renderer=gl"),
                                render_text(scene, "renderer=gl no-shadows"), 8),
                0, 0.002);
    assert_near(share_differing(render_text(scene, "renderer=path"),
                                render_text(scene, "renderer=path no-shadows"), 8),
                0, 0.002);
}

// Much of what enters a cube is totally reflected once before it leaves, and none is lost.
TEST(a_glass_cube_under_a_plain_sky_has_no_black_parts) {
    kr_picture picture = render_text("#view 0 1.6 4 #background 0.8 0.8 0.8 #sun 1 1 1 "
                                     "#box 1.1 rotate y 30 paint glass colour 1 1 1",
                                     "depth=20");
    for (size_t i = 0; i < kr_picture_bytes(&picture); i++) {
        assert_in_range(picture.pixels[i], 200, 255);
    }
    kr_picture_release(&picture);
}

// A red, glowing ball in front of blue, half way through each track.
TEST(tracks_set_physical_values_and_alpha) {
    static const struct {
        const char *track;
        double red, green, blue;
    } cases[] = {{"\"alpha\": [[0, 1], [2, 0]]", 0.75, 0, 0.25}, // both its sides cover half
                 {"\"emission\": [[0, [0, 0, 0]], [2, [0, 1, 0]]]", 0, 0.5, 0},
                 {"\"roughness\": 1", 1, 0, 0}};
    for (size_t i = 0; i < 2 * KR_COUNT(cases); i++) {
        write_file("tracks.json", "{\"version\": 1, \"materials\": {\"0\": {%s}}}",
                   cases[i / 2].track);
        kr_picture picture = render_text(
            FRONT_CAMERA GLOWING(
                "1 0 0") "#background 0 0 1 #light_dir 0 0 0  0 0 -1 #shape_sphere 0 0 0 0 2",
            i % 2 ? "shot=tracks.json time=1 spline=linear renderer=gl no-shadows"
                  : "shot=tracks.json time=1 spline=linear");
        assert_pixel(&picture, 48, 36, cases[i / 2].red, cases[i / 2].green, cases[i / 2].blue);
        kr_picture_release(&picture);
    }
}

RUN_TESTS(T(tracks_set_physical_values_and_alpha), T(a_sampler_repeats_clamps_or_mirrors),
          T(an_emission_map_is_filtered_as_light_on_its_own_uv_set),
          T(vertex_colours_blend_as_light_and_an_unlit_surface_needs_no_lamp),
          T(a_mask_cuts_the_surface_and_its_shadow),
          T(a_blended_surface_stops_a_share_of_the_view_and_of_the_light),
          T(a_one_sided_face_is_absent_from_behind),
          T(a_back_is_lit_only_if_the_material_or_the_settings_say_so),
          T(a_normal_map_follows_mirrored_coordinates_and_tangents),
          T(a_bump_map_tilts_the_normal_down_its_slope),
          T(noise_spans_its_tint_and_is_the_same_in_both_renderers),
          T(fog_takes_half_of_a_colour_at_its_distance), T(the_sky_turns_counter_clockwise),
          T(glass_lets_the_backdrop_through_in_alpha),
          T(each_instance_of_a_deformed_mesh_has_its_own_shape),
          T(a_refitted_tree_draws_what_a_rebuilt_one_does),
          T(passes_hold_depth_normal_albedo_and_id), T(two_rasters_take_turns_on_any_thread),
          T(a_smooth_mesh_has_no_notch_at_the_edge_of_its_shadow),
          T(a_glass_cube_under_a_plain_sky_has_no_black_parts))
