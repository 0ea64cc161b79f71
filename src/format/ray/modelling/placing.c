// Transforms in plain words, and putting shapes where those say.
#include "base/limits.h"
#include "format/ray/modelling/modelling.h"

// Right angles are exact, so that faces which should meet do.
static kr_mat3 turn_about(kr_vec3 axis, double degrees) {
    double radians = kr_radians(fmod(degrees, 360));
    bool is_right = fmod(degrees, 90) == 0;
    double c = is_right ? round(cos(radians)) : cos(radians);
    double s = is_right ? round(sin(radians)) : sin(radians);
    kr_mat3 across = {{{0, -axis.z, axis.y}, {axis.z, 0, -axis.x}, {-axis.y, axis.x, 0}}};
    return kr_mat3_add_scaled(kr_mat3_add_scaled(kr_mat3_identity(), across, s),
                              kr_mat3_multiply(across, across), 1 - c);
}

kr_mat3 kr_ray_read_rotation(kr_ray_parser *parser) {
    static const char *const letters[] = {"x", "y", "z"};
    const kr_mat3 axes = kr_mat3_identity();
    kr_lexer *lexer = &parser->lexer;
    kr_place place = kr_lexer_here(lexer);
    int letter = 0;
    while (letter < 3 && !kr_token_is(lexer->token, letters[letter])) {
        letter++;
    }
    if (letter < 3) {
        kr_lexer_advance(lexer);
    }
    double n[4] = {0};
    size_t count = 0;
    for (; kr_lexer_at_number(lexer); count++) {
        parser->faulty |= !kr_lexer_take_number(lexer, &n[count % 4]);
    }
    kr_vec3 axis = kr_vec3_unit(kr_vec3_from_doubles(n));
    if (count == 1) {
        return turn_about(kr_mat3_row(&axes, letter < 3 ? letter : 2), n[0]);
    }
    if (count == 4 && letter == 3 && kr_vec3_largest(axis) > 0) {
        return turn_about(axis, n[3]);
    }
    if ((count != 3 || letter < 3) && !parser->faulty) {
        kr_log_error(parser->log, "bad-value", count > 0 || letter < 3 ? place : parser->place,
                     "a rotation is like 'y 30', or is 3 angles, or a direction and an angle");
        parser->faulty = true;
    }
    kr_mat3 turn = axes;
    for (int i = 0; i < 3; i++) {
        turn = kr_mat3_multiply(turn_about(kr_mat3_row(&axes, i), n[i]), turn);
    }
    return turn;
}

static kr_vec3 translation_of(const double *n, size_t count) {
    return kr_vec3_make(n[0], n[1], count == 3 ? n[2] : 0);
}

static kr_mat3 scaling_of(kr_ray_parser *parser, const double *n, size_t count) {
    kr_mat3 scaling = count == 1 ? kr_mat3_diagonal(n[0], n[0], n[0])
                                 : kr_mat3_diagonal(n[0], n[1], count == 3 ? n[2] : 1);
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

static bool count_shapes(kr_ray_parser *parser, size_t count) {
    parser->modelling->shape_count += count;
    if (parser->modelling->shape_count > KR_MAX_MODELLED_SHAPES && !parser->abandoned) {
        kr_log_error(parser->log, "limit", parser->place,
                     "the modelled shapes pass the limit of %d solids and triangles; a file drawn "
                     "with #model is kept only once",
                     KR_MAX_MODELLED_SHAPES);
        parser->abandoned = true;
    }
    return !parser->abandoned;
}

void kr_ray_add_solid(kr_ray_parser *parser, const kr_scope *scope, kr_solid solid) {
    if (count_shapes(parser, 1)) {
        solid = kr_solid_transform(&scope->anchor.offset, solid);
        KR_PUSH(parser->module->solids,
                (kr_module_solid){solid, scope->anchor.node, scope->anchor.csg});
        KR_PUSH(parser->solid_origins, (kr_origin){.is_modelled = true});
    }
}

void kr_ray_add_surface(kr_ray_parser *parser, const kr_scope *scope, kr_surface *surface,
                        uint32_t material) {
    if (count_shapes(parser, surface->triangles.count)) {
        kr_module_add_surface(parser->module, surface, scope->anchor, parser->place, material);
        for (size_t i = 0; i < surface->triangles.count; i++) {
            KR_PUSH(parser->triangle_origins, (kr_origin){.is_modelled = true});
        }
        parser->run_serial = ++parser->anchors_made; // no later triangle joins this run
    }
    kr_surface_release(surface);
}
