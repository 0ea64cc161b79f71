#include "format/ray/modelling/flats.h"

#include "format/ray/modelling/materials.h"
#include "format/ray/modelling/outlines.h"
#include "format/ray/modelling/placing.h"
#include "format/ray/modelling/statement.h"

enum { ELLIPSE_SIDES = 128, MOST_FULL_GAPS = 1000 };

#define DEFAULT_LINE_WIDTH 0.05
// The gap as a share of the scene's size: a hundred times a float's rounding.
#define GAP_SHARE 1e-5
// A vast backdrop or floor says nothing of how closely the shapes are seen.
#define MOST_SCENE_TO_SHAPE 200

static kr_outline take_shape(kr_ray_parser *parser, bool is_filled) {
    const kr_statement *statement = kr_ray_statement(parser);
    if (parser->directive->variant != KR_READ_ELLIPSE) {
        return is_filled ? kr_ray_take_outline(parser) : kr_ray_take_points(parser);
    }
    return kr_ray_require_sizes(parser, 0)
               ? kr_outline_ellipse(kr_vec3_splat(0), statement->numbers.items[0],
                                    KR_LAST(statement->numbers), ELLIPSE_SIDES)
               : (kr_outline){0};
}

void kr_ray_add_flat(kr_ray_parser *parser, const kr_scope *scope, kr_surface *surface) {
    kr_surface_fit_texture(surface);
    kr_surface_add_back(surface);
    KR_PUSH(parser->modelling->flats,
            (kr_flat){parser->prototype->runs.count, parser->prototype->vertices.count,
                      surface->vertices.count});
    kr_ray_add_surface(parser, scope, surface, kr_ray_shade(parser, &scope->style, KR_SHADE_UNLIT));
}

void kr_ray_read_flat(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_part(parser);
    bool is_closed = parser->directive->variant != KR_READ_STROKE;
    bool is_filled = is_closed && !kr_ray_clause(parser, KR_CLAUSE_OUTLINE);
    double width = scope.style.line_width > 0 ? scope.style.line_width : DEFAULT_LINE_WIDTH;
    kr_ray_require(parser, !is_filled || !kr_ray_clause(parser, KR_CLAUSE_WIDTH),
                   "'outline' to have a width");
    kr_outline outline = take_shape(parser, is_filled);
    if (!parser->faulty) {
        kr_surface surface = {0};
        if (!is_filled) {
            kr_surface_add_stroke(&surface, &outline, is_closed,
                                  kr_ray_clause_number(parser, KR_CLAUSE_WIDTH, width));
        } else if (parser->directive->variant == KR_READ_ELLIPSE) {
            kr_surface_add_fan(&surface, &outline);
        } else {
            kr_surface_add_polygon(&surface, &outline);
        }
        kr_ray_add_flat(parser, &scope, &surface);
    }
    free(outline.items);
    kr_ray_end_shape(parser);
}

void kr_ray_read_line_width(kr_ray_parser *parser) {
    if (kr_ray_require_sizes(parser, 0)) {
        KR_LAST(parser->scopes).style.line_width = kr_ray_statement(parser)->numbers.items[0];
    }
}

void kr_ray_read_layer_gap(kr_ray_parser *parser) {
    if (kr_ray_require_sizes(parser, 0)) {
        parser->modelling->layer_gap = kr_ray_statement(parser)->numbers.items[0];
    }
}

static double choose_gap(const kr_ray_parser *parser, const kr_affine *rest) {
    const kr_prototype *prototype = parser->prototype;
    const kr_modelling *modelling = parser->modelling;
    double count = (double)modelling->flats.count;
    double mean_logarithm = 0;
    for (size_t i = 0; i < modelling->flats.count; i++) {
        kr_bounds own = kr_prototype_run_bounds(prototype, modelling->flats.items[i].run, rest);
        mean_logarithm += isnormal(kr_bounds_radius(own)) ? log(kr_bounds_radius(own)) / count : 0;
    }
    double radius = kr_min(MOST_SCENE_TO_SHAPE * exp(mean_logarithm),
                           kr_bounds_radius(kr_prototype_own_bounds(prototype, rest)));
    return GAP_SHARE * 2 * radius * kr_clamp(MOST_FULL_GAPS / count, 0.1, 1);
}

void kr_ray_finish_flats(kr_ray_parser *parser) {
    const kr_modelling *modelling = parser->modelling;
    kr_prototype *prototype = parser->prototype;
    if (modelling->flats.count == 0) {
        return;
    }
    kr_affine *rest = kr_prototype_rest_pose(prototype);
    double gap = modelling->layer_gap > 0 ? modelling->layer_gap : choose_gap(parser, rest);
    for (size_t i = 0; i < modelling->flats.count; i++) {
        kr_flat flat = modelling->flats.items[i];
        kr_anchor anchor = prototype->runs.items[flat.run].anchor;
        kr_mat3 axes =
            kr_mat3_transpose(kr_mat3_multiply(rest[anchor.node].linear, anchor.offset.linear));
        kr_vec3 normal = kr_vec3_unit(kr_vec3_cross(kr_mat3_row(&axes, 0), kr_mat3_row(&axes, 1)));
        double lift = gap * (double)(i + 1) / fabs(kr_vec3_dot(normal, kr_mat3_row(&axes, 2)));
        for (size_t v = 0; v < flat.vertex_count && lift <= 1e30; v++) {
            prototype->vertices.items[flat.first_vertex + v].position.z =
                v < flat.vertex_count / 2 ? lift : -lift;
        }
    }
    free(rest);
}
