// Small scenes for the path tracer, built as snapshots, and their frames in linear light.
#ifndef KR_TESTS_PATH_SCENE_H
#define KR_TESTS_PATH_SCENE_H

#include "support/support.h"
#include "trace/path/tracer.h"

enum { MOST_MATERIALS = 8, MOST_LIGHTS = 1024 };

typedef struct {
    kr_assets assets;
    kr_snapshot snapshot;
    kr_draw_settings settings;
    kr_plane panorama;
    int tile; // its side
} scene;

static inline kr_vec3 grey(double level) {
    return kr_vec3_splat(level);
}

// Black and empty. The camera is at z = 5 and looks at the origin, where it sees from -1 to 1.
static inline scene *create_scene(int side, int samples) {
    scene *s = KR_NEW(scene, 1);
    s->snapshot =
        (kr_snapshot){.assets = &s->assets,
                      .materials = KR_NEW(kr_material, MOST_MATERIALS),
                      .lights = KR_NEW(kr_light, MOST_LIGHTS),
                      .camera = kr_camera_make(kr_vec3_make(0, 0, 5), kr_vec3_make(0, 0, -1),
                                               kr_vec3_make(0, 1, 0), 2 * atan(0.2)),
                      .bounds = kr_bounds_around(grey(0), grey(1))};
    s->settings = (kr_draw_settings){.width = side,
                                     .height = side,
                                     .samples = samples,
                                     .depth = 12,
                                     .shadows = true,
                                     .fog_colour = grey(NAN)};
    s->tile = 32;
    return s;
}

static inline void destroy_scene(scene *s) {
    kr_snapshot_release(&s->snapshot);
    kr_assets_release(&s->assets);
    kr_plane_release(&s->panorama);
    free(s);
}

// Without perspective, straight down at `centre` from just above it, seeing `size` across.
static inline void look_down_at(scene *s, kr_vec3 centre, double size) {
    s->snapshot.camera = kr_camera_make(kr_vec3_add(centre, kr_vec3_make(0, 0.1, 0)),
                                        kr_vec3_make(0, -1, 0), kr_vec3_make(0, 0, -1), 1);
    s->snapshot.camera.size = size;
}

static inline kr_material matte(double albedo) {
    kr_material material = kr_material_default();
    material.is_physical = true;
    material.base_colour = grey(albedo);
    material.specular_strength = 0;
    return material;
}

static inline kr_material glowing(double albedo, double radiance) {
    kr_material material = matte(albedo);
    material.emission = grey(radiance);
    return material;
}

static inline kr_material metal(double roughness) {
    kr_material material = matte(1);
    material.metalness = 1;
    material.roughness = roughness;
    return material;
}

static inline kr_material plastic(double roughness) {
    kr_material material = matte(1);
    material.specular_strength = 1;
    material.roughness = roughness;
    return material;
}

static inline kr_material glass(double roughness, double thickness) {
    kr_material material = plastic(roughness);
    material.transmission = 1;
    material.thickness = thickness;
    return material;
}

static inline kr_material phong(kr_vec3 colour, double specular) {
    kr_material material = kr_material_default();
    material.ambient = material.diffuse = colour;
    material.specular = grey(specular);
    material.shininess = 1000;
    return material;
}

static inline uint32_t add_material(scene *s, kr_material material) {
    assert_true(s->snapshot.material_count < MOST_MATERIALS);
    s->snapshot.materials[s->snapshot.material_count] = material;
    return (uint32_t)s->snapshot.material_count++;
}

// `reach` is half its size along each axis.
static inline kr_solid make_solid(scene *s, kr_solid_kind kind, kr_vec3 centre, kr_vec3 reach,
                                  kr_material material) {
    kr_solid solid = {kr_affine_scaling(1, centre), kind, add_material(s, material), 0.25};
    for (int axis = 0; axis < 3; axis++) {
        solid.frame.linear.at[axis][axis] = reach.at[axis];
    }
    s->snapshot.bounds = kr_bounds_join(s->snapshot.bounds, kr_solid_bounds(&solid));
    return solid;
}

static inline void add_solid(scene *s, kr_solid_kind kind, kr_vec3 centre, kr_vec3 reach,
                             kr_material material) {
    kr_solid solid = make_solid(s, kind, centre, reach, material);
    KR_PUSH(s->snapshot.solids, solid);
}

// The same shape as a CSG tree of one leaf, which is never sampled as a light.
static inline void add_as_csg(scene *s, kr_solid solid) {
    KR_PUSH(s->assets.csg_nodes, (kr_csg_node){.parent = KR_NO_CSG, .needed = 1});
    KR_PUSH(s->snapshot.csg_trees, (kr_csg_range){s->snapshot.csg_leaves.count, 1});
    KR_PUSH(s->snapshot.csg_leaves, (kr_csg_leaf){solid, (int32_t)s->assets.csg_nodes.count - 1});
}

// Its top is at y = 0.
static inline void add_floor(scene *s, kr_material material) {
    add_solid(s, KR_BOX, kr_vec3_make(0, -1, 0), kr_vec3_make(20, 1, 20), material);
}

// A parallelogram of `cells` by `cells` pairs of triangles, from its middle to the middles of its
// edges. A texture fits it once, with its top towards `up`.
static inline kr_mesh *add_sheet(scene *s, kr_vec3 centre, kr_vec3 right, kr_vec3 up,
                                 uint32_t cells, kr_material material) {
    uint32_t index = add_material(s, material);
    uint32_t side = cells + 1;
    kr_mesh mesh = {.vertex_count = (size_t)side * side, .bounds = kr_bounds_empty()};
    mesh.vertices = KR_NEW(kr_vertex, mesh.vertex_count);
    mesh.triangles = KR_NEW(kr_triangle, 2 * mesh.vertex_count);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        uint32_t row = i / side;
        double u = (double)(i % side) / cells;
        double v = (double)row / cells;
        kr_vec3 point =
            kr_vec3_add_scaled(kr_vec3_add_scaled(centre, right, 2 * u - 1), up, 2 * v - 1);
        mesh.vertices[i] = (kr_vertex){.uv = {(float)u, (float)(1 - v)}};
        kr_vec3_to_floats(point, mesh.vertices[i].position);
        mesh.bounds = kr_bounds_add(mesh.bounds, point);
        if (i % side < cells && row < cells) {
            mesh.triangles[mesh.triangle_count++] = (kr_triangle){{i, i + 1, i + side + 1}, index};
            mesh.triangles[mesh.triangle_count++] =
                (kr_triangle){{i, i + side + 1, i + side}, index};
        }
    }
    s->snapshot.bounds = kr_bounds_join(s->snapshot.bounds, mesh.bounds);
    KR_PUSH(s->snapshot.bodies,
            (kr_body){KR_BODY_MESH, (uint32_t)s->assets.meshes.count, kr_affine_identity()});
    KR_PUSH(s->assets.meshes, mesh);
    return &KR_LAST(s->assets.meshes);
}

// It faces the camera.
static inline kr_mesh *add_wall(scene *s, double z, double half, kr_material material) {
    return add_sheet(s, kr_vec3_make(0, 0, z), kr_vec3_make(half, 0, 0), kr_vec3_make(0, half, 0),
                     1, material);
}

static inline kr_light *add_light(scene *s, kr_light light) {
    assert_true(s->snapshot.light_count < MOST_LIGHTS);
    s->snapshot.lights[s->snapshot.light_count] = light;
    return &s->snapshot.lights[s->snapshot.light_count++];
}

// A white surface that faces it has the radiance 1.
static inline void add_sun(scene *s, kr_vec3 from) {
    add_light(s, (kr_light){.kind = KR_LIGHT_DIRECTIONAL,
                            .direction = kr_vec3_scale(kr_vec3_unit(from), -1),
                            .is_physical = true,
                            .intensity = grey(KR_PI)});
}

static inline void add_panorama(scene *s, int width, float radiance) {
    s->panorama = kr_plane_create(width, width / 2, 3);
    for (int i = 0; i < 3 * width * (width / 2); i++) {
        s->panorama.values[i] = radiance;
    }
    s->snapshot.sky.light = &s->panorama;
}

static inline void set_texel(scene *s, int x, int y, float radiance) {
    float *texel = kr_plane_at(&s->panorama, x, y);
    texel[0] = texel[1] = texel[2] = radiance;
}

// `rgb` has three bytes a texel.
static inline kr_map add_map(scene *s, int width, int height, const uint8_t *rgb) {
    KR_PUSH(s->assets.textures, kr_picture_create(width, height));
    memcpy(KR_LAST(s->assets.textures).pixels, rgb, kr_picture_bytes(&KR_LAST(s->assets.textures)));
    return kr_map_make((int32_t)s->assets.textures.count - 1);
}

// Of the mean of several snapshots, with the guides and all the passes.
static inline kr_frame render_moments(const scene *s, const kr_snapshot *snapshots, size_t count) {
    int side = s->settings.width;
    kr_frame frame = {.picture = kr_picture_create(side, side)};
    kr_frame_add_light(&frame);
    kr_frame_add_passes(&frame, 2 * KR_GUIDES - 1);
    kr_path_tracer *tracer = kr_path_tracer_create(&s->assets);
    kr_path_exposure *exposure = kr_path_exposure_create(tracer, snapshots, count, &s->settings);
    for (int y = 0; y < side; y += s->tile) {
        for (int x = 0; x < side; x += s->tile) {
            kr_rectangle tile = {x, y, (int)kr_min(s->tile, side - x),
                                 (int)kr_min(s->tile, side - y)};
            kr_path_draw_tile(exposure, tile, &frame);
        }
    }
    kr_path_exposure_destroy(exposure);
    kr_path_tracer_destroy(tracer);
    return frame;
}

static inline kr_frame render(const scene *s) {
    return render_moments(s, &s->snapshot, 1);
}

static inline kr_vec3 light_at(const kr_frame *frame, int x, int y) {
    return kr_vec3_from_floats(kr_plane_at(&frame->light, x, y));
}

static inline kr_vec3 mean_within(const kr_frame *frame, kr_rectangle area) {
    kr_vec3 sum = grey(0);
    for (int i = 0; i < area.width * area.height; i++) {
        sum = kr_vec3_add(sum, light_at(frame, area.x + i % area.width, area.y + i / area.width));
    }
    return kr_vec3_scale(sum, 1.0 / (area.width * area.height));
}

// The mean light of the whole picture. It destroys the scene.
static inline kr_vec3 measure(scene *s) {
    kr_frame frame = render(s);
    kr_vec3 mean = mean_within(&frame, (kr_rectangle){0, 0, frame.light.width, frame.light.height});
    kr_frame_release(&frame);
    destroy_scene(s);
    return mean;
}

// The green channel's, within a share of what is wanted.
#define assert_measures(s, wanted, share) assert_near(measure(s).y, wanted, (share) * (wanted))

#endif
