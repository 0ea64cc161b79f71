// Groups, joints, lists and set operations: the stack of scopes that shapes lie in.
#include "base/limits.h"
#include "format/matrix.h"
#include "format/ray/parser.h"

#include <string.h>

void kr_ray_open_file(kr_ray_parser *parser) {
    kr_anchor root = parser->prototype->nodes.items[0].anchor;
    KR_PUSH(parser->vertex_lists, (kr_vertex_list){0});
    KR_PUSH(parser->scopes, (kr_scope){.anchor = root,
                                       .material = KR_NO_MATERIAL,
                                       .operation = KR_NO_CSG,
                                       .opening_offset = root.offset});
}

static void add_csg_node(kr_ray_parser *parser, kr_scope *scope, kr_csg_node node) {
    scope->anchor.csg = (int32_t)parser->prototype->csg_nodes.count;
    scope->anchor_serial = ++parser->anchors_made;
    KR_PUSH(parser->prototype->csg_nodes, node);
}

static bool is_operation(const kr_scope *scope, int variant) {
    return scope->opener && scope->opener->read == kr_ray_read_operation &&
           scope->opener->variant == variant;
}

kr_scope kr_ray_begin_shape(kr_ray_parser *parser) {
    kr_scope *outer = &KR_LAST(parser->scopes);
    kr_scope scope = *outer;
    if (scope.operation != KR_NO_CSG) {
        // Each operand gets a union of its own, since it may hold any number of solids.
        bool subtracted = outer->subtracts && outer->has_operand;
        outer->has_operand = true;
        parser->prototype->csg_nodes.items[scope.operation].needed += scope.needs_every_operand;
        add_csg_node(
            parser, &scope,
            (kr_csg_node){.parent = scope.operation, .needed = 1, .subtracted = subtracted});
        scope.operation = KR_NO_CSG;
    }
    return scope;
}

void kr_ray_end_shape(kr_ray_parser *parser) {
    while (KR_LAST(parser->scopes).shapes_due > 0 && --KR_LAST(parser->scopes).shapes_due == 0) {
        parser->scopes.count--;
    }
}

void kr_ray_open_scope(kr_ray_parser *parser, kr_scope scope) {
    if (parser->scopes.count > KR_MAX_NESTING) {
        kr_log_error(parser->log, "limit", parser->place, "groups are nested past the limit of %d",
                     KR_MAX_NESTING);
        parser->abandoned = true;
    }
    scope.opener = parser->directive;
    scope.place = parser->place;
    scope.opening_offset = scope.anchor.offset;
    scope.called = KR_NOWHERE;
    scope.rounds_left = 0;
    scope.shapes_due = is_operation(&scope, KR_READ_DIFFERENCE) ? 2 : !scope.opener->closer;
    KR_PUSH(parser->scopes, scope);
}

static kr_affine read_matrix(kr_ray_parser *parser) {
    kr_matrix_order order = (kr_matrix_order)parser->directive->variant;
    kr_affine map = kr_matrix_to_affine(parser->numbers, order);
    if (!kr_matrix_is_affine(parser->numbers, order)) {
        kr_log_warning(parser->log, "bottom-row", parser->place,
                       "the matrix's bottom row is not 0 0 0 1, and is made so; %s has its "
                       "translation in numbers %s",
                       parser->directive->name, order == KR_BY_ROWS ? "4, 8 and 12" : "13 to 15");
    }
    if (kr_mat3_is_singular(map.linear)) {
        kr_log_warning(parser->log, "singular-matrix", parser->place,
                       "this matrix is singular: solids under it vanish, and triangles are flat");
    }
    return map;
}

void kr_ray_read_transform(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    if (!parser->faulty) {
        kr_affine offset = kr_affine_compose(scope.anchor.offset, read_matrix(parser));
        if (kr_affine_is_within(&offset, KR_MAX_MAGNITUDE)) {
            scope.anchor.offset = offset;
        } else {
            kr_log_error(parser->log, "limit", parser->place,
                         "with the matrices around it, this one passes the limit of 1e30");
        }
    }
    scope.anchor_serial = ++parser->anchors_made;
    kr_ray_open_scope(parser, scope);
}

static bool is_one_axis_joint(const kr_ray_parser *parser, kr_token first_word) {
    static const char *const types[] = {"Translate", "Rotate", "Scale"};
    if (!kr_lexer_at_argument(&parser->lexer) || first_word.length < 2) {
        return false;
    }
    first_word.length--;
    for (size_t i = 0; i < KR_COUNT(types); i++) {
        if (kr_token_is(first_word, types[i]) &&
            strchr("XYZxyz", first_word.text[first_word.length])) {
            return true;
        }
    }
    return false;
}

void kr_ray_add_joint(kr_ray_parser *parser, kr_scope *scope, kr_prototype_node joint) {
    joint.kind = KR_NODE_JOINT;
    joint.anchor = scope->anchor;
    joint.binding = KR_UNBOUND;
    scope->anchor.node = (uint32_t)parser->prototype->nodes.count;
    scope->anchor.offset = kr_affine_identity();
    scope->anchor_serial = ++parser->anchors_made;
    KR_PUSH(parser->prototype->nodes, joint);
}

void kr_ray_read_joint(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    kr_token first_word = parser->lexer.token;
    kr_prototype_node joint = {.place = kr_lexer_here(&parser->lexer),
                               .last_clip_wins = !parser->directive->closer};
    joint.name = kr_ray_read_name(parser, false);
    if (is_one_axis_joint(parser, first_word)) {
        kr_log_error(parser->log, "bad-value", joint.place,
                     "one-axis joints belong to the oldest dialect, whose animation is not "
                     "supported; a joint has just a name, and its keys are matrices");
        parser->faulty = true;
    }
    kr_ray_add_joint(parser, &scope, joint);
    kr_ray_open_scope(parser, scope);
}

void kr_ray_read_list(kr_ray_parser *parser) {
    const kr_scope *outer = &KR_LAST(parser->scopes);
    bool lists_operands =
        is_operation(outer, KR_READ_UNION) || is_operation(outer, KR_READ_INTERSECTION);
    kr_ray_open_scope(parser, lists_operands ? *outer : kr_ray_begin_shape(parser));
}

void kr_ray_read_triangle_list(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    scope.material = kr_ray_index(parser, 0);
    if (!parser->faulty) {
        KR_PUSH(parser->list_materials, (kr_list_material){parser->place, scope.material});
    }
    if (parser->directive->closer) {
        scope.vertex_list = (uint32_t)parser->vertex_lists.count;
        KR_PUSH(parser->vertex_lists, (kr_vertex_list){0});
    }
    kr_ray_open_scope(parser, scope);
}

void kr_ray_add_operation(kr_ray_parser *parser, kr_scope *scope, int variant) {
    scope->needs_every_operand = variant == KR_READ_INTERSECTION;
    scope->subtracts = variant == KR_READ_DIFFERENCE;
    scope->has_operand = false;
    add_csg_node(parser, scope,
                 (kr_csg_node){.parent = scope->anchor.csg,
                               .needed = !scope->needs_every_operand,
                               .is_cutting = variant != KR_READ_UNION});
    scope->operation = scope->anchor.csg;
}

void kr_ray_read_operation(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    kr_ray_add_operation(parser, &scope, parser->directive->variant);
    kr_ray_open_scope(parser, scope);
}

// Closes the scopes above `kept` with errors. One that lacks its shape because an inner scope is
// unfinished is not at fault.
static void abandon_scopes(kr_ray_parser *parser, size_t kept) {
    for (bool innermost = true; parser->scopes.count > kept; innermost = false) {
        const kr_scope *scope = &parser->scopes.items[--parser->scopes.count];
        if (scope->opener->closer) {
            kr_log_error(parser->log, "syntax", scope->place, "this %s is never closed with %s",
                         scope->opener->name, scope->opener->closer);
        } else if (innermost) {
            kr_log_error(parser->log, "bad-value", scope->place, "%s must follow this %s",
                         is_operation(scope, KR_READ_DIFFERENCE) ? "two shapes" : "one shape",
                         scope->opener->name);
        }
    }
}

void kr_ray_close_scope(kr_ray_parser *parser, size_t depth) {
    abandon_scopes(parser, depth + 1);
    parser->scopes.count--;
    kr_ray_end_shape(parser);
}

// A module cannot close what was opened outside it.
void kr_ray_read_closer(kr_ray_parser *parser) {
    for (size_t depth = parser->scopes.count - 1;
         depth > 0 && !parser->scopes.items[depth].called.source; depth--) {
        const char *closer = parser->scopes.items[depth].opener->closer;
        if (closer && strcmp(closer, parser->directive->name) == 0) {
            kr_ray_close_scope(parser, depth);
            return;
        }
    }
    if (!parser->faulty) {
        kr_log_error(parser->log, "syntax", parser->place, "this %s has nothing to close",
                     parser->directive->name);
    }
}

void kr_ray_close_file(kr_ray_parser *parser) {
    abandon_scopes(parser, 1);
}
