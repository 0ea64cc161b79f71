#include "import/figure.h"

#include <string.h>

// The materials.
enum { BODY, LEFT, RIGHT, KNUCKLE, FLOOR, MATERIAL_COUNT };

// As shares of the figure's size.
#define LIMB_RADIUS 0.021
#define TRUNK_RADIUS 0.034
#define HEAD_RADIUS 0.06
#define SQUARE_SIDE 0.35
#define FLOOR_MARGIN 40

enum { MOST_SAMPLED_KEYS = 500 };

static void add_materials(kr_prototype *prototype) {
    static const char *const names[] = {"body", "left", "right", "joints", "floor"};
    static const double colours[][3] = {
        {0.92, 0.9, 0.86}, {1, 0.5, 0.14}, {0.16, 0.56, 0.95}, {0.2, 0.21, 0.25}, {1, 1, 1}};
    for (int i = 0; i < MATERIAL_COUNT; i++) {
        KR_PUSH(prototype->materials,
                (kr_material){.ambient = kr_vec3_from_doubles(colours[i]),
                              .diffuse = kr_vec3_from_doubles(colours[i]),
                              .specular = kr_vec3_splat(i == FLOOR ? 0 : 0.12),
                              .shininess = 40,
                              .refraction = 1,
                              .texture = KR_NO_TEXTURE});
        KR_PUSH(prototype->material_names, kr_text_format("%s", names[i]));
    }
}

// The longest side of the box around the skeleton at rest.
static double measure_size(const kr_capture *capture) {
    kr_vec3 *rest = KR_NEW(kr_vec3, capture->clip.track_count);
    kr_bounds box = kr_bounds_empty();
    for (size_t i = 0; i < capture->clip.track_count; i++) {
        const kr_bone *bone = &capture->bones[i];
        rest[i] =
            bone->parent == KR_NONE ? bone->offset : kr_vec3_add(rest[bone->parent], bone->offset);
        box = kr_bounds_add(kr_bounds_add(box, rest[i]), kr_vec3_add(rest[i], bone->tip));
    }
    free(rest);
    double size = 2 * kr_vec3_largest(kr_bounds_reach(box));
    return size > 1e-20 ? size : 1;
}

static bool has_side(const char *name, const char *word) {
    bool is_initial = (name[0] | ' ') == word[0] &&
                      (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z' && name[2] > 'Z'));
    return is_initial || strcasestr(name, word);
}

static uint32_t side_of(const char *name) {
    if (has_side(name, "left")) {
        return LEFT;
    }
    return has_side(name, "right") ? RIGHT : BODY;
}

static void add_solid(kr_prototype *prototype, uint32_t node, kr_solid solid, kr_vec3 axis,
                      kr_vec3 reach) {
    solid.frame.linear = kr_mat3_multiply(kr_mat3_along(kr_vec3_unit(axis)),
                                          kr_mat3_diagonal(reach.x, reach.y, reach.z));
    KR_PUSH(prototype->solids, (kr_prototype_solid){solid, node, KR_NO_CSG});
}

static void add_ball(kr_prototype *prototype, uint32_t node, uint32_t material, kr_vec3 centre,
                     double radius) {
    kr_solid ball = {kr_affine_scaling(radius, centre), KR_SPHERE, material, 0};
    KR_PUSH(prototype->solids, (kr_prototype_solid){ball, node, KR_NO_CSG});
}

// From the node's origin to `end`.
static void add_limb(kr_prototype *prototype, uint32_t node, uint32_t material, kr_vec3 end,
                     double radius) {
    double length = kr_vec3_length(end);
    kr_solid rod = {{.translation = kr_vec3_scale(end, 0.5)}, KR_CYLINDER, material, 0};
    if (length > 0) {
        radius = kr_min(radius, length * 0.7); // fingers are thin
        add_solid(prototype, node, rod, end, kr_vec3_make(radius, length / 2, radius));
        add_ball(prototype, node, material, kr_vec3_splat(0), radius);
        add_ball(prototype, node, material == BODY ? BODY : KNUCKLE, end,
                 material == BODY ? radius : radius * 1.2);
    }
}

static void add_bone(kr_prototype *prototype, const kr_capture *capture, uint32_t index,
                     uint32_t *materials, double size) {
    const kr_bone *bone = &capture->bones[index];
    const kr_track *track = &capture->clip.tracks[index];
    uint32_t parent = (uint32_t)(bone->parent + 1);
    uint32_t node = index + 1;
    uint32_t material = materials[parent];
    if (material == BODY && parent != 0) {
        material = side_of(track->name);
    }
    materials[node] = material;
    KR_PUSH(prototype->nodes,
            (kr_prototype_node){.kind = KR_NODE_JOINT,
                                .anchor = {parent, KR_NO_CSG, kr_affine_scaling(1, bone->offset)},
                                .place = track->place,
                                .name = kr_text_format("%s", track->name),
                                .may_rest = true,
                                .binding = KR_UNBOUND});
    bool is_head = strcasestr(track->name, "head") != NULL;
    bool is_neck = is_head || strcasestr(track->name, "neck1");
    if (parent == 0) {
        add_ball(prototype, node, BODY, kr_vec3_splat(0), TRUNK_RADIUS * size);
    } else {
        add_limb(prototype, parent, material, bone->offset,
                 size * (material == BODY && !is_neck ? TRUNK_RADIUS : LIMB_RADIUS));
    }
    if (is_head && kr_vec3_length(bone->tip) > 0) {
        kr_solid head = {{.translation = kr_vec3_scale(bone->tip, 0.5)}, KR_SPHERE, BODY, 0};
        add_solid(prototype, node, head, bone->tip,
                  kr_vec3_scale(kr_vec3_make(0.85, 1.1, 0.95), HEAD_RADIUS * size));
    } else {
        add_limb(prototype, node, material, bone->tip, 0.8 * LIMB_RADIUS * size);
    }
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

// Around all the motion, but with its bottom where the feet usually come down.
static kr_bounds measure_travel(const kr_capture *capture) {
    const kr_clip *clip = &capture->clip;
    size_t count = clip->key_count < MOST_SAMPLED_KEYS ? clip->key_count : MOST_SAMPLED_KEYS;
    double lowest[MOST_SAMPLED_KEYS] = {0};
    kr_affine *world = KR_NEW(kr_affine, clip->track_count);
    kr_bounds travel = kr_bounds_empty();
    for (size_t sample = 0; sample < count; sample++) {
        kr_bounds pose = kr_bounds_empty();
        kr_capture_pose(capture, sample * clip->key_count / count, world);
        for (size_t i = 0; i < clip->track_count; i++) {
            pose = kr_bounds_add(kr_bounds_add(pose, world[i].translation),
                                 kr_affine_apply(&world[i], capture->bones[i].tip));
        }
        lowest[sample] = pose.low.y;
        travel = kr_bounds_join(travel, pose);
    }
    free(world);
    qsort(lowest, count, sizeof *lowest, compare_doubles);
    travel.low.y = lowest[count / 10];
    return travel;
}

static void add_floor(kr_prototype *prototype, const kr_capture *capture, double size) {
    kr_place place = capture->clip.place;
    kr_bounds travel = measure_travel(capture);
    kr_vec3 centre = kr_bounds_centre(travel);
    centre.y = travel.low.y - LIMB_RADIUS * size / 2;
    double side = 2 * FLOOR_MARGIN * (size + kr_bounds_radius(travel) / 2);
    double level[4] = {0};
    kr_surface surface = {0};
    kr_surface_add_heights(&surface, (kr_height_grid){level, 2, 2}, side, side);
    kr_surface_tile(&surface, kr_max(2 * SQUARE_SIDE * size, side / 1e4));
    kr_prototype_add_surface(prototype, &surface,
                             (kr_anchor){0, KR_NO_CSG, kr_affine_scaling(1, centre)}, place, FLOOR);
    kr_surface_release(&surface);
    kr_checker checker = {{kr_vec3_make(0.5, 0.53, 0.58), kr_vec3_make(0.44, 0.47, 0.53)}, 2};
    KR_PUSH(prototype->own_textures,
            (kr_texture_file){.path = kr_text_format("%s", place.source->path),
                              .place = place,
                              .checker = checker});
    prototype->materials.items[FLOOR].texture = 0;
    prototype->setting.frames_action = true;
}

kr_prototype kr_figure_make(const kr_capture *capture, bool with_floor) {
    kr_prototype prototype = kr_prototype_start(capture->clip.place.source);
    double size = measure_size(capture);
    uint32_t *materials = KR_NEW(uint32_t, capture->clip.track_count + 1); // by node
    add_materials(&prototype);
    for (uint32_t i = 0; i < capture->clip.track_count; i++) {
        add_bone(&prototype, capture, i, materials, size);
    }
    free(materials);
    if (with_floor) {
        add_floor(&prototype, capture, size);
    }
    return prototype;
}
