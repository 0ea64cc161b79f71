#include "format/ray/modelling/parts.h"

#include "format/ray/modelling/materials.h"
#include "format/ray/modelling/outlines.h"
#include "format/ray/modelling/placing.h"
#include "format/ray/modelling/statement.h"

enum { ARC_STEPS = 12 }; // in a right angle

static void add_upright(kr_ray_parser *parser, const kr_scope *scope, kr_solid solid, kr_vec3 reach,
                        kr_vec3 centre) {
    solid.frame = (kr_affine){kr_mat3_diagonal(reach.x, reach.y, reach.z), centre};
    kr_ray_add_solid(parser, scope, solid);
}

// Only solids can be cut, so there the box is 3 slabs, 12 edges and 8 corners.
static void add_rounded_solids(kr_ray_parser *parser, const kr_scope *scope, uint32_t material,
                               kr_vec3 reach, double radius) {
    kr_vec3 core = kr_vec3_subtract(reach, kr_vec3_splat(radius));
    for (int axis = 0; axis < 3; axis++) {
        kr_vec3 slab = core;
        slab.at[axis] = reach.at[axis];
        add_upright(parser, scope, (kr_solid){.kind = KR_BOX, .material = material}, slab,
                    kr_vec3_splat(0));
    }
    for (int i = 0; i < 8; i++) {
        kr_vec3 corner = kr_bounds_corner(kr_bounds_around(kr_vec3_splat(0), core), i);
        add_upright(parser, scope, (kr_solid){.kind = KR_SPHERE, .material = material},
                    kr_vec3_splat(radius), corner);
        for (int axis = 0; axis < 3; axis++) {
            kr_solid edge = {{.translation = corner}, KR_CYLINDER, material, 0};
            edge.frame.translation.at[axis] = 0;
            edge.frame.linear.at[(axis + 2) % 3][0] = radius;
            edge.frame.linear.at[axis][1] = core.at[axis];
            edge.frame.linear.at[(axis + 1) % 3][2] = radius;
            if (i & 1 << axis) {
                kr_ray_add_solid(parser, scope, edge);
            }
        }
    }
}

static void add_rounded_box(kr_ray_parser *parser, const kr_scope *scope, uint32_t material,
                            kr_vec3 reach, double radius) {
    if (!kr_ray_require(parser, radius <= kr_min(reach.x, kr_min(reach.y, reach.z)),
                        "a rounding of at most half its shortest side")) {
        return;
    }
    if (scope->anchor.csg != KR_NO_CSG) {
        add_rounded_solids(parser, scope, material, reach, radius);
        return;
    }
    kr_surface surface = {0};
    kr_surface_add_rounded_box(&surface, reach, radius);
    kr_ray_add_surface(parser, scope, &surface, material);
}

static kr_vec3 measure(kr_solid *solid, const double *n, size_t count) {
    switch (solid->kind) {
    case KR_SPHERE:
    case KR_BOX:
        return kr_vec3_scale(count == 1 ? kr_vec3_splat(n[0]) : kr_vec3_from_doubles(n),
                             solid->kind == KR_BOX ? 0.5 : 1);
    case KR_TORUS:
        solid->tube = n[1] / (n[0] + n[1]);
        return kr_vec3_splat(n[0] + n[1]);
    default:
        return kr_vec3_make(n[0], n[1] / 2, n[0]);
    }
}

void kr_ray_read_plain_solid(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_scope scope = kr_ray_begin_part(parser);
    if (kr_ray_require_sizes(parser, 0)) {
        kr_solid solid = {.kind = (kr_solid_kind)parser->directive->variant,
                          .material = kr_ray_shade(parser, &scope.style, KR_SHADE_LIT)};
        kr_vec3 reach = measure(&solid, statement->numbers.items, statement->numbers.count);
        double radius = kr_ray_clause_number(parser, KR_CLAUSE_ROUND, 0);
        if (radius > 0) {
            add_rounded_box(parser, &scope, solid.material, reach, radius);
        } else {
            add_upright(parser, &scope, solid, reach, kr_vec3_splat(0));
        }
    }
    kr_ray_end_shape(parser);
}

// Along y from the origin.
typedef struct {
    double length, radii[2];
    bool has_round_ends;
    uint32_t material;
} rod;

static void add_arc(kr_outline *profile, double y, double radius, double from, double to) {
    int steps = (int)ceil((to - from) / (KR_PI / 2) * ARC_STEPS);
    for (int i = 0; i <= steps; i++) {
        double angle = i == steps ? to : from + (to - from) * i / steps;
        double x = fabs(angle) == KR_PI / 2 ? 0 : radius * cos(angle);
        KR_PUSH(*profile, kr_vec3_make(x, y + radius * sin(angle), 0));
    }
}

static void add_rod_mesh(kr_ray_parser *parser, const kr_scope *scope, rod r) {
    kr_outline profile = {0};
    if (r.has_round_ends) {
        double tangent = asin((r.radii[0] - r.radii[1]) / r.length);
        add_arc(&profile, 0, r.radii[0], -KR_PI / 2, tangent);
        add_arc(&profile, r.length, r.radii[1], tangent, KR_PI / 2);
    } else {
        KR_PUSH(profile, kr_vec3_splat(0));
        KR_PUSH(profile, kr_vec3_make(r.radii[0], 0, 0));
        KR_PUSH(profile, kr_vec3_make(r.radii[1], r.length, 0));
        KR_PUSH(profile, kr_vec3_make(0, r.length, 0));
    }
    kr_surface surface = {0};
    kr_surface_add_lathe(&surface, &profile);
    kr_ray_add_surface(parser, scope, &surface, r.material);
    free(profile.items);
}

static void add_rod(kr_ray_parser *parser, const kr_scope *scope, rod r) {
    const kr_material *material = &parser->modelling->materials.items[r.material - KR_MODELLED];
    bool would_show_seams = r.has_round_ends && scope->anchor.csg == KR_NO_CSG &&
                            (kr_material_is_glass(material) || material->texture != KR_NO_TEXTURE);
    if (r.radii[0] != r.radii[1] || would_show_seams) {
        add_rod_mesh(parser, scope, r);
        return;
    }
    add_upright(parser, scope, (kr_solid){.kind = KR_CYLINDER, .material = r.material},
                kr_vec3_make(r.radii[0], r.length / 2, r.radii[0]),
                kr_vec3_make(0, r.length / 2, 0));
    for (int end = 0; end < 2 && r.has_round_ends; end++) {
        add_upright(parser, scope, (kr_solid){.kind = KR_SPHERE, .material = r.material},
                    kr_vec3_splat(r.radii[0]), kr_vec3_make(0, end * r.length, 0));
    }
}

void kr_ray_read_rod(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_scope scope = kr_ray_begin_part(parser);
    if (kr_ray_require_sizes(parser, 6)) {
        const double *n = statement->numbers.items;
        kr_vec3 start = kr_vec3_from_doubles(n);
        kr_vec3 way = kr_vec3_subtract(kr_vec3_from_doubles(n + 3), start);
        rod r = {kr_vec3_length(way),
                 {n[6], KR_LAST(statement->numbers)},
                 parser->directive->variant == KR_READ_CAPSULE,
                 kr_ray_shade(parser, &scope.style, KR_SHADE_LIT)};
        kr_ray_require(parser, r.length > 0, "two different points");
        kr_ray_require(parser, !r.has_round_ends || fabs(r.radii[0] - r.radii[1]) < r.length,
                       "ends of which neither lies inside the other");
        kr_ray_move_scope(parser, &scope, (kr_affine){kr_mat3_along(kr_vec3_unit(way)), start});
        if (!parser->faulty) {
            add_rod(parser, &scope, r);
        }
    }
    kr_ray_end_shape(parser);
}

void kr_ray_read_extrusion(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_part(parser);
    kr_outline outline = kr_ray_take_outline(parser);
    double depth = kr_ray_clause_number(parser, KR_CLAUSE_DEPTH, 0);
    if (kr_ray_require(parser, depth > 0, "a clause like 'depth 0.2'")) {
        kr_surface surface = {0};
        kr_surface_add_polygon(&surface, &outline);
        kr_surface_extrude(&surface, &outline, 1, depth);
        kr_ray_add_surface(parser, &scope, &surface,
                           kr_ray_shade(parser, &scope.style, KR_SHADE_LIT));
    }
    free(outline.items);
    kr_ray_end_shape(parser);
}

void kr_ray_read_lathe(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_part(parser);
    kr_outline profile = kr_ray_take_points(parser);
    double volume = 0; // times 3 / pi; positive if the outside is to the right
    for (size_t i = 0; i < profile.count; i++) {
        kr_vec3 a = profile.items[i > 0 ? i - 1 : 0];
        kr_vec3 b = profile.items[i];
        volume += (b.y - a.y) * (a.x * a.x + a.x * b.x + b.x * b.x);
        kr_ray_require(parser, b.x >= 0, "radii that are not below 0");
    }
    if (kr_ray_require(parser, volume != 0, "a profile that encloses some space")) {
        if (volume < 0) {
            kr_outline_reverse(&profile);
        }
        kr_surface surface = {0};
        kr_surface_add_lathe(&surface, &profile);
        kr_ray_add_surface(parser, &scope, &surface,
                           kr_ray_shade(parser, &scope.style, KR_SHADE_LIT));
    }
    free(profile.items);
    kr_ray_end_shape(parser);
}
