// Sprites in both renderers, against the formula of docs/effects.md.
#include "backend/drawing.h"

// The view is orthographic unless a test changes it, with ten pixels a unit.
enum { SIZE = 61, MIDDLE = 30 };

typedef enum { RAY, GL, MULTISAMPLED_GL, RENDERERS } renderer;

static const kr_assets no_assets;

static kr_snapshot make_snapshot(kr_sprite *sprites, size_t count) {
    kr_snapshot snapshot = {.assets = &no_assets,
                            .camera = kr_camera_make(kr_vec3_make(0, 0, 10), kr_vec3_make(0, 0, -1),
                                                     kr_vec3_make(0, 1, 0), 0.6),
                            .background = kr_vec3_make(0, 0, 0.5),
                            .sprites = {sprites, count, count},
                            .bounds = kr_bounds_around(kr_vec3_splat(0), kr_vec3_splat(30))};
    snapshot.camera.size = SIZE / 10.0;
    return snapshot;
}

static kr_picture draw(const kr_snapshot *snapshot, renderer which) {
    kr_draw_settings settings = {SIZE,
                                 SIZE,
                                 .samples = which == MULTISAMPLED_GL ? 4 : 1,
                                 .depth = 2,
                                 .light_samples = 1,
                                 .complexity = 16,
                                 .shadows = true};
    return which == RAY ? draw_by_rays(snapshot, &settings) : draw_in_gl(snapshot, &settings);
}

static void expect_middle(const kr_snapshot *snapshot, renderer which, double red, double green,
                          double blue) {
    kr_picture picture = draw(snapshot, which);
    assert_pixel(&picture, MIDDLE, MIDDLE, red, green, blue);
    kr_picture_release(&picture);
}

static kr_sprite ball(double x, double z, float red, float green, float opacity, bool glows) {
    kr_vec3 centre = kr_vec3_make(x, 0, z);
    return (kr_sprite){centre, centre, 1, {red, green, 0}, opacity, glows, 7};
}

// A slab whose front is at z = 0.
static void add_wall(kr_snapshot *snapshot, kr_material material) {
    static kr_solid wall;
    static kr_material only;
    wall = (kr_solid){kr_affine_scaling(5, kr_vec3_make(0, 0, -5)), KR_BOX, 0, 0};
    only = material;
    only.texture = KR_NO_TEXTURE;
    snapshot->solids.items = &wall;
    snapshot->materials = &only;
    snapshot->solids.count = snapshot->material_count = 1;
}

TEST(smoke_hides_and_sparks_add_in_any_order) {
    kr_sprite sprites[] = {ball(0, 0, 1, 0, 0.5F, false), ball(0, 3, 0, 1, 0.5F, false),
                           ball(0, 1, 0.2F, 0, 0.5F, true), ball(0, 12, 1, 1, 1, true)};
    kr_snapshot snapshot = make_snapshot(sprites, KR_COUNT(sprites));
    for (renderer which = RAY; which < RENDERERS; which++) {
        expect_middle(&snapshot, which, 0.375 + 0.1, 0.375, 0.5 * 0.25);
        sprites[0].head.z = sprites[0].tail.z = 6 - sprites[0].head.z;
    }
}

TEST(a_surface_hides_the_part_behind_it) {
    kr_sprite sprites[] = {ball(0, 0, 1, 0, 1, true), ball(0, -1.1, 0, 1, 1, true)};
    kr_snapshot snapshot = make_snapshot(sprites, KR_COUNT(sprites));
    add_wall(&snapshot, (kr_material){0});
    for (renderer which = RAY; which < RENDERERS; which++) {
        snapshot.camera.size = which == GL ? snapshot.camera.size : 0;
        expect_middle(&snapshot, which, 0.5, 0, 0);
        snapshot.camera.size = SIZE / 10.0;
    }
}

// The profile's integral over a disc is a third of its area.
TEST(a_spark_below_a_pixel_keeps_its_light_wherever_it_lies) {
    for (int trial = 0; trial < 20; trial++) {
        kr_sprite spark = ball(random_between(0, 0.1), 0, 20, 0, 1, true);
        spark.head.y = spark.tail.y = random_between(0, 0.1);
        spark.radius = 0.02F;
        kr_snapshot snapshot = make_snapshot(&spark, 1);
        kr_picture picture = draw(&snapshot, trial == 0 ? GL : RAY);
        double sum = 0;
        for (size_t i = 0; i < kr_picture_pixel_count(&picture); i++) {
            sum += picture.pixels[3 * i] / 255.0;
        }
        assert_near(sum, 20 * KR_PI * 0.2 * 0.2 / 3, 0.05);
        kr_picture_release(&picture);
    }
}

TEST(mirrors_show_sprites_and_smoke_casts_shadows) {
    kr_sprite sprites[] = {ball(0, 15, 0, 0.8F, 1, true), ball(3, 4, 1, 1, 0.75F, false)};
    kr_snapshot snapshot = make_snapshot(sprites, KR_COUNT(sprites));
    add_wall(&snapshot,
             (kr_material){.diffuse = kr_vec3_make(1, 0, 0), .specular = kr_vec3_make(0, 0.5, 0)});
    kr_light sun = {.diffuse = kr_vec3_splat(1),
                    .direction = kr_vec3_make(-0.6, 0, -0.8),
                    .attenuation = kr_vec3_make(1, 0, 0)};
    snapshot.lights = &sun;
    snapshot.light_count = 1;
    expect_middle(&snapshot, RAY, 0.8 * 0.25, 0.4, 0);
}

TEST(the_renderers_agree_on_a_crowd_about_the_camera) {
    static kr_sprite sprites[400];
    for (uint32_t i = 0; i < KR_COUNT(sprites); i++) {
        sprites[i] = ball(0, 0, (float)random_between(0, 1), 0.3F, 0.3F, i % 2);
        sprites[i].head = kr_vec3_add(random_vector(6), kr_vec3_make(0, 0, 5));
        sprites[i].tail = kr_vec3_add(sprites[i].head, random_vector(i % 3));
        sprites[i].radius = (float)random_between(0.01, 1);
        sprites[i].seed = i;
    }
    kr_snapshot snapshot = make_snapshot(sprites, KR_COUNT(sprites));
    snapshot.camera =
        kr_camera_make(kr_vec3_make(3, 2, 9), kr_vec3_make(-3, -2, -9), kr_vec3_make(1, 2, 0), 1);
    add_wall(&snapshot, (kr_material){.emissive = kr_vec3_splat(0.1)});
    assert_near(share_differing(draw(&snapshot, RAY), draw(&snapshot, GL), 2), 0, 0.002);
}

RUN_TESTS(T(smoke_hides_and_sparks_add_in_any_order), T(a_surface_hides_the_part_behind_it),
          T(a_spark_below_a_pixel_keeps_its_light_wherever_it_lies),
          T(mirrors_show_sprites_and_smoke_casts_shadows),
          T(the_renderers_agree_on_a_crowd_about_the_camera))
