// Solids, triangles and instances. Their indices are checked later, in indices.c.
#include "format/ray/parser.h"

// A box or cylinder of no thickness is meant as a plate. This is its share of the largest size.
#define PLATE_THICKNESS 1e-6

// Half the size along each axis.
static kr_vec3 measure_solid(kr_solid *solid, const double *sizes) {
    double first = fabs(sizes[0]);
    switch (solid->kind) {
    case KR_SPHERE:
        return kr_vec3_make(first, first, first);
    case KR_BOX:
        return kr_vec3_make(first / 2, fabs(sizes[1]) / 2, fabs(sizes[2]) / 2);
    case KR_TORUS: {
        double outer = first > 0 ? first + fabs(sizes[1]) : 0;
        solid->tube = outer > 0 ? first / outer : 0;
        return kr_vec3_make(outer, outer, outer);
    }
    default: // a negative height turns a cone over
        return kr_vec3_make(first, sizes[1] / 2, first);
    }
}

void kr_ray_read_solid(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    kr_solid solid = {.kind = (kr_solid_kind)parser->directive->variant,
                      .material = (uint32_t)kr_ray_index(parser, 0)};
    kr_vec3 reach = measure_solid(&solid, parser->numbers + 4);
    if ((reach.x == 0) + (reach.y == 0) + (reach.z == 0) <= 1) {
        double thinnest = PLATE_THICKNESS * kr_vec3_largest(reach);
        for (int i = 0; i < 3; i++) {
            reach.at[i] = copysign(kr_max(fabs(reach.at[i]), thinnest), reach.at[i]);
        }
        solid.frame = (kr_affine){kr_mat3_diagonal(reach.x, reach.y, reach.z),
                                  kr_vec3_from_doubles(parser->numbers + 1)};
        solid = kr_solid_transform(&scope.anchor.offset, solid);
    } else if (!parser->faulty) {
        kr_log_warning(parser->log, "no-size", parser->place,
                       "this shape has no size, so it is not drawn");
    }
    KR_PUSH(parser->prototype->solids,
            (kr_prototype_solid){solid, scope.anchor.node, scope.anchor.csg});
    KR_PUSH(parser->solid_origins, kr_ray_origin(parser));
    kr_ray_end_shape(parser);
}

void kr_ray_add_triangle(kr_ray_parser *parser, const kr_scope *scope, kr_triangle triangle,
                         kr_origin origin) {
    kr_prototype *prototype = parser->prototype;
    if (prototype->runs.count == 0 || parser->run_serial != scope->anchor_serial) {
        parser->run_serial = scope->anchor_serial;
        KR_PUSH(prototype->runs, (kr_triangle_run){.anchor = scope->anchor,
                                                   .place = parser->place,
                                                   .first = prototype->triangles.count});
    }
    KR_LAST(prototype->runs).count++;
    origin.vertex_list = scope->vertex_list;
    KR_PUSH(parser->triangle_origins, origin);
    KR_PUSH(prototype->triangles, triangle);
}

void kr_ray_read_triangle(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    bool names_material = parser->number_count == 4;
    kr_triangle triangle = {
        .material = (uint32_t)(names_material ? kr_ray_index(parser, 0) : scope.material)};
    for (size_t k = 0; k < 3; k++) {
        triangle.corners[k] = (uint32_t)kr_ray_index(parser, k + names_material);
    }
    if (!names_material && scope.material == KR_NO_MATERIAL && !parser->faulty) {
        kr_log_error(parser->log, "unknown-name", parser->place,
                     "this triangle has no material: give one before its 3 vertices, or put it "
                     "inside #shape_triangles");
        parser->faulty = true;
    }
    kr_origin origin = kr_ray_origin(parser);
    origin.is_long_form = names_material;
    kr_ray_add_triangle(parser, &scope, triangle, origin);
    kr_ray_end_shape(parser);
}

void kr_ray_read_instance(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    int32_t include = kr_ray_index(parser, 0);
    if (!parser->faulty) {
        kr_usage_add(&parser->prototype->usage, (kr_use){scope.style.part, (uint32_t)include,
                                                         .is_instance = true, .count = 1});
        KR_PUSH(parser->prototype->nodes, (kr_prototype_node){.kind = KR_NODE_INSTANCE,
                                                              .anchor = scope.anchor,
                                                              .place = parser->place,
                                                              .binding = KR_UNBOUND,
                                                              .include = (uint32_t)include});
    }
    kr_ray_end_shape(parser);
}
