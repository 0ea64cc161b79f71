#include "format/ray/modelling/placing.h"

#include "base/limits.h"
#include "format/ray/modelling/budget.h"
#include "format/ray/modelling/painting.h"
#include "format/ray/modelling/statement.h"

static kr_vec3 translation_of(const double *n, size_t count) {
    return kr_vec3_make(n[0], n[1], count == 3 ? n[2] : 0);
}

static kr_mat3 scaling_of(kr_ray_parser *parser, const double *n, size_t count) {
    kr_vec3 factors = count == 2 ? kr_vec3_make(n[0], n[1], 1) : kr_ray_triple_of(n, count);
    kr_mat3 scaling = kr_mat3_diagonal(factors.x, factors.y, factors.z);
    kr_ray_require(parser, !kr_mat3_is_singular(scaling), "a scale that does not flatten it");
    return scaling;
}

void kr_ray_move_scope(kr_ray_parser *parser, kr_scope *scope, kr_affine map) {
    kr_affine offset = kr_affine_compose(scope->anchor.offset, map);
    if (kr_ray_require(parser, kr_affine_is_within(&offset, KR_MAX_MAGNITUDE),
                       "to stay within the limit of 1e30, with the transforms before it")) {
        scope->anchor.offset = offset;
        scope->anchor_serial = ++parser->anchors_made;
    }
}

void kr_ray_read_translate(kr_ray_parser *parser) {
    const kr_statement *s = kr_ray_statement(parser);
    if (!parser->faulty) {
        kr_ray_move_scope(parser, &KR_LAST(parser->scopes),
                          kr_affine_scaling(1, translation_of(s->numbers.items, s->numbers.count)));
    }
}

void kr_ray_read_rotate(kr_ray_parser *parser) {
    kr_ray_move_scope(parser, &KR_LAST(parser->scopes),
                      (kr_affine){.linear = kr_ray_statement(parser)->rotation});
}

void kr_ray_read_scale(kr_ray_parser *parser) {
    const kr_statement *s = kr_ray_statement(parser);
    if (!parser->faulty) {
        kr_affine map = {.linear = scaling_of(parser, s->numbers.items, s->numbers.count)};
        kr_ray_move_scope(parser, &KR_LAST(parser->scopes), map);
    }
}

void kr_ray_read_identity(kr_ray_parser *parser) {
    kr_scope *scope = &KR_LAST(parser->scopes);
    scope->anchor.offset = scope->opening_offset;
    scope->anchor_serial = ++parser->anchors_made;
}

kr_scope kr_ray_begin_part(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    const kr_clause *at = kr_ray_clause(parser, KR_CLAUSE_AT);
    const kr_clause *scale = kr_ray_clause(parser, KR_CLAUSE_SCALE);
    kr_affine map = {.linear = kr_ray_statement(parser)->rotation};
    if (at) {
        map.translation = translation_of(at->numbers, at->count);
    }
    if (scale) {
        map.linear = kr_mat3_multiply(map.linear, scaling_of(parser, scale->numbers, scale->count));
    }
    kr_ray_move_scope(parser, &scope, map);
    kr_ray_apply_paint_clauses(parser, &scope.style);
    return scope;
}

void kr_ray_add_solid(kr_ray_parser *parser, const kr_scope *scope, kr_solid solid) {
    if (kr_ray_count_shapes(parser, 1)) {
        solid = kr_solid_transform(&scope->anchor.offset, solid);
        KR_PUSH(parser->prototype->solids,
                (kr_prototype_solid){solid, scope->anchor.node, scope->anchor.csg});
        KR_PUSH(parser->solid_origins, (kr_origin){.is_modelled = true});
    }
}

void kr_ray_add_surface(kr_ray_parser *parser, const kr_scope *scope, kr_surface *surface,
                        uint32_t material) {
    if (kr_ray_count_shapes(parser, surface->triangles.count)) {
        kr_prototype_add_surface(parser->prototype, surface, scope->anchor, parser->place,
                                 material);
        for (size_t i = 0; i < surface->triangles.count; i++) {
            KR_PUSH(parser->triangle_origins, (kr_origin){.is_modelled = true});
        }
        parser->run_serial = ++parser->anchors_made; // no later triangle joins this run
    }
    kr_surface_release(surface);
}
