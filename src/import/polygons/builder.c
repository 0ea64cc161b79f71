#include "import/polygons/builder.h"

#include "base/limits.h"
#include "model/light_encoding.h"

#include <string.h>

bool kr_is_sound_position(kr_vec3 position) {
    return kr_vec3_length(position) <= KR_MAX_MAGNITUDE;
}

void kr_face_corner_set_normal(kr_face_corner *corner, kr_vec3 normal) {
    if (kr_is_sound_position(normal)) {
        kr_vec3_to_floats(kr_vec3_unit(normal), corner->vertex.normal);
    }
}

void kr_face_corner_set_uv(kr_face_corner *corner, double u, double v) {
    if (kr_is_sound_position(kr_vec3_make(u, v, 0))) {
        corner->vertex.uv[0] = (float)u;
        corner->vertex.uv[1] = (float)(1 - v);
    }
}

void kr_face_corner_set_colour(kr_face_corner *corner, const double rgba[4], double white) {
    corner->has_colour = true;
    for (int c = 0; c < 4; c++) {
        corner->colour.rgba[c] = (float)kr_clamp(rgba[c] / white, 0, 1);
    }
}

// Vertices that have no colour are white.
static void pad_colours(kr_polygon_builder *builder) {
    while (builder->colours.count < builder->surface.vertices.count) {
        KR_PUSH(builder->colours, (kr_face_colour){{1, 1, 1, 1}});
    }
}

static void add_triangle(kr_polygon_builder *builder, const uint32_t corners[3],
                         uint32_t material) {
    kr_surface *surface = &builder->surface;
    uint32_t first = (uint32_t)surface->vertices.count;
    for (int k = 0; k < 3; k++) {
        const kr_face_corner *corner = &builder->face.items[corners[k]];
        if (corner->has_colour) {
            pad_colours(builder);
            KR_PUSH(builder->colours, corner->colour);
        }
        builder->lacks_normals |= kr_vec3_largest(kr_vec3_from_floats(corner->vertex.normal)) == 0;
        KR_PUSH(surface->vertices, corner->vertex);
        KR_PUSH(builder->points, corner->point);
    }
    KR_PUSH(surface->triangles, (kr_triangle){{first, first + 1, first + 2}, material});
}

// Relative to the first corner, so that a far face loses no precision. The index wraps around.
static kr_vec3 point_of(const kr_polygon_builder *builder, size_t index) {
    const kr_face_corner *corners = builder->face.items;
    return kr_vec3_subtract(corners[index % builder->face.count].vertex.position,
                            corners[0].vertex.position);
}

// Newell's method (Tampieri, Graphics Gems III, 1992), which suits faces that are not flat.
static kr_vec3 find_normal(const kr_polygon_builder *builder) {
    kr_vec3 sum = kr_vec3_splat(0);
    for (size_t i = 1; i + 1 < builder->face.count; i++) {
        sum = kr_vec3_add(sum, kr_vec3_cross(point_of(builder, i), point_of(builder, i + 1)));
    }
    return kr_vec3_unit(sum);
}

// Whether a fan from the first corner covers the face, with no triangle turned over.
static bool fan_fits(const kr_polygon_builder *builder, kr_vec3 normal) {
    for (size_t i = 1; i + 1 < builder->face.count; i++) {
        if (kr_vec3_dot(kr_vec3_cross(point_of(builder, i), point_of(builder, i + 1)), normal) <
            0) {
            return false;
        }
    }
    return true;
}

static bool may_clip_ears(kr_polygon_builder *builder) {
    kr_import *import = builder->import;
    builder->concave_work += builder->face.count * builder->face.count;
    return builder->concave_work <=
               KR_FREE_CONCAVE_WORK + KR_CONCAVE_WORK_PER_BYTE * import->bytes_read ||
           kr_import_fail_at(import, "limit", kr_import_place(import),
                             "its concave faces have too many corners (one has %zu); export it as "
                             "triangles",
                             builder->face.count);
}

// False if the face crosses itself so that this finds no triangles.
static bool add_concave(kr_polygon_builder *builder, kr_vec3 normal, uint32_t material) {
    kr_vec3 y = kr_vec3_upright(normal);
    kr_vec3 x = kr_vec3_cross(y, normal);
    kr_outline outline = {0};
    for (size_t i = 0; i < builder->face.count; i++) {
        kr_vec3 point = point_of(builder, i);
        KR_PUSH(outline, kr_vec3_make(kr_vec3_dot(point, x), kr_vec3_dot(point, y), 0));
    }
    uint32_t(*triangles)[3] = kr_allocate(outline.count, sizeof *triangles);
    size_t count = kr_outline_triangulate(&outline, triangles);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        kr_vec3 a = outline.items[triangles[i][0]];
        area += kr_vec3_cross(kr_vec3_subtract(outline.items[triangles[i][1]], a),
                              kr_vec3_subtract(outline.items[triangles[i][2]], a))
                    .z /
                2;
    }
    bool is_filled = count > 0 && fabs(area - kr_outline_area(&outline)) <= 1e-6 * area;
    for (size_t i = 0; i < count && is_filled; i++) {
        add_triangle(builder, triangles[i], material);
    }
    free(triangles);
    free(outline.items);
    return is_filled;
}

static void add_face(kr_polygon_builder *builder, uint32_t material) {
    if (builder->face.count > 3) {
        kr_vec3 normal = find_normal(builder);
        if (!fan_fits(builder, normal) &&
            (!may_clip_ears(builder) || add_concave(builder, normal, material))) {
            return;
        }
    }
    for (uint32_t i = 1; i + 1 < builder->face.count; i++) {
        add_triangle(builder, (uint32_t[]){0, i, i + 1}, material);
    }
}

void kr_polygon_builder_end_face(kr_polygon_builder *builder, uint32_t material) {
    if (builder->face.count < 3) {
        kr_import_leave_out(builder->import, "points and lines");
    } else if (kr_import_count_triangles(builder->import, builder->face.count - 2)) {
        add_face(builder, material);
    }
    builder->face.count = 0;
}

// Smoothing keeps the order of vertices that belong to one triangle each.
static void fill_in_normals(kr_surface *surface) {
    size_t count = surface->vertices.count;
    float(*given)[3] = kr_allocate(count, sizeof *given);
    for (size_t i = 0; i < count; i++) {
        memcpy(given[i], surface->vertices.items[i].normal, sizeof *given);
    }
    kr_surface_smooth(surface);
    for (size_t i = 0; i < count; i++) {
        if (kr_vec3_largest(kr_vec3_from_floats(given[i])) > 0) {
            memcpy(surface->vertices.items[i].normal, given[i], sizeof *given);
        }
    }
    free(given);
}

static bool are_alike(const kr_polygon_builder *builder, size_t first, size_t second) {
    const kr_surface_vertex *a = &builder->surface.vertices.items[first];
    const kr_surface_vertex *b = &builder->surface.vertices.items[second];
    bool are_same = a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1];
    for (int i = 0; i < 3; i++) {
        are_same &= a->position.at[i] == b->position.at[i] && a->normal[i] == b->normal[i];
    }
    for (int c = 0; c < 4 && builder->colours.count > 0; c++) {
        are_same &= builder->colours.items[first].rgba[c] == builder->colours.items[second].rgba[c];
    }
    return are_same;
}

// Corners at one point share a vertex if they are alike, which leaves a smooth mesh a sixth as
// many.
static void share_vertices(kr_polygon_builder *builder) {
    kr_surface *surface = &builder->surface;
    size_t point_count = 0;
    for (size_t i = 0; i < builder->points.count; i++) {
        point_count =
            builder->points.items[i] < point_count ? point_count : builder->points.items[i] + 1;
    }
    uint32_t *last_at_point = KR_NEW(uint32_t, point_count);
    uint32_t count = 0;
    for (size_t i = 0; i < builder->points.count; i++) {
        uint32_t *last = &last_at_point[builder->points.items[i]];
        if (count == 0 || !are_alike(builder, *last, i)) {
            *last = count++;
            surface->vertices.items[*last] = surface->vertices.items[i];
            if (builder->colours.count > 0) {
                builder->colours.items[*last] = builder->colours.items[i];
            }
        }
        surface->triangles.items[i / 3].corners[i % 3] = *last;
    }
    free(last_at_point);
    surface->vertices.count = surface->vertices.capacity = count;
    surface->vertices.items =
        kr_reallocate(surface->vertices.items, count, sizeof(kr_surface_vertex));
    builder->colours.count = builder->colours.count > 0 ? count : 0;
}

// Scanners and other programs write an alpha of 0 all over when they mean none.
static bool uses_alpha(const kr_polygon_builder *builder) {
    bool has_clear = false;
    bool has_visible = false;
    for (size_t i = 0; i < builder->colours.count; i++) {
        has_clear |= builder->colours.items[i].rgba[3] < 1;
        has_visible |= builder->colours.items[i].rgba[3] > 0;
    }
    return has_clear && has_visible;
}

// Takes the surface.
static void add_coloured_mesh(kr_polygon_builder *builder, kr_anchor anchor) {
    kr_prototype *prototype = &builder->import->file->prototype;
    kr_prototype_mesh mesh = {.surface = builder->surface};
    bool blends = uses_alpha(builder);
    mesh.colours = kr_allocate(mesh.surface.vertices.count, sizeof *mesh.colours);
    for (size_t i = 0; i < mesh.surface.vertices.count; i++) {
        kr_face_colour shown = builder->colours.items[i];
        kr_vec3_to_floats(kr_srgb_decode_colour(kr_vec3_from_floats(shown.rgba)), mesh.colours[i]);
        mesh.colours[i][3] = blends ? shown.rgba[3] : 1;
    }
    for (size_t i = 0; i < prototype->materials.count && blends; i++) {
        prototype->materials.items[i].alpha_mode = KR_ALPHA_BLEND;
    }
    KR_PUSH(prototype->mesh_uses, (kr_mesh_use){.mesh = (uint32_t)prototype->meshes.count,
                                                .anchor = anchor,
                                                .skin = KR_NONE});
    KR_PUSH(prototype->meshes, mesh);
    builder->surface = (kr_surface){0};
}

void kr_polygon_builder_finish(kr_polygon_builder *builder) {
    kr_import *import = builder->import;
    kr_anchor anchor = {0, KR_NO_CSG, kr_affine_identity()};
    if (!import->has_failed && builder->surface.triangles.count > 0) {
        if (builder->lacks_normals) {
            fill_in_normals(&builder->surface);
        }
        if (builder->colours.count > 0) {
            pad_colours(builder);
        }
        share_vertices(builder);
        if (builder->colours.count > 0) {
            add_coloured_mesh(builder, anchor);
        } else {
            kr_prototype_add_surface(&import->file->prototype, &builder->surface, anchor,
                                     kr_import_place(import), 0);
        }
    }
    kr_surface_release(&builder->surface);
    free(builder->face.items);
    free(builder->points.items);
    free(builder->colours.items);
}

uint32_t kr_polygon_builder_add_material(kr_polygon_builder *builder, kr_vec3 colour,
                                         int32_t texture) {
    kr_prototype *prototype = &builder->import->file->prototype;
    kr_material material = kr_material_default();
    material.ambient = material.diffuse = colour;
    if (texture != KR_NO_TEXTURE) {
        material.maps[KR_MAP_BASE_COLOUR] = kr_map_make(texture);
    }
    KR_PUSH(prototype->materials, material);
    KR_PUSH(prototype->material_names, kr_text_format(KR_DEFAULT_MATERIAL));
    return (uint32_t)prototype->materials.count - 1;
}
