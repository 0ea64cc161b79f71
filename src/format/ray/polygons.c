// #shape_polygon: a material, a count, and that many vertices.
#include "base/limits.h"
#include "format/ray/parser.h"

// Cutting a concave polygon takes the square of its count of corners, at least.
#define MOST_CUTTING_WORK 1e8

typedef KR_ARRAY(uint32_t) index_list;

static index_list read_indices(kr_ray_parser *parser) {
    index_list indices = {0};
    while (kr_lexer_at_number(&parser->lexer)) {
        kr_place place = kr_lexer_here(&parser->lexer);
        double number = 0;
        parser->faulty |= !kr_lexer_take_number(&parser->lexer, &number);
        double least = indices.count == 0 ? -1 : 0;
        if (!parser->faulty &&
            !(number >= least && number <= INT32_MAX && number == floor(number))) {
            kr_log_error(parser->log, "bad-value", place,
                         "%.10g cannot be an index: those are whole numbers from 0", number);
            parser->faulty = true;
        }
        KR_PUSH(indices, parser->faulty ? 0 : (uint32_t)(int32_t)number);
    }
    return indices;
}

static bool has_right_count(const kr_ray_parser *parser, const index_list *numbers) {
    if (numbers->count < 5 || numbers->items[1] != numbers->count - 2) {
        kr_log_error(parser->log, "bad-value", parser->place,
                     "#shape_polygon takes a material, a count of 3 or more, and that many "
                     "vertices, but has %zu number%s",
                     numbers->count, kr_plural(numbers->count));
        return false;
    }
    if (numbers->items[1] > KR_MAX_OUTLINE_POINTS) {
        kr_log_error(parser->log, "limit", parser->place,
                     "this shape passes the limit of %d points", KR_MAX_OUTLINE_POINTS);
        return false;
    }
    return true;
}

void kr_ray_read_polygon(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_shape(parser);
    index_list numbers = read_indices(parser);
    parser->faulty = parser->faulty || !has_right_count(parser, &numbers);
    if (!parser->faulty) {
        const uint32_t *corners = numbers.items + 2;
        kr_polygon polygon = {parser->prototype->triangles.count, numbers.items[1] - 2};
        kr_origin origin = {
            .offset = parser->place.offset, .is_long_form = true, .is_polygon = true};
        for (size_t i = 0; i < polygon.triangle_count; i++) {
            kr_triangle triangle = {{corners[0], corners[i + 1], corners[i + 2]}, numbers.items[0]};
            kr_ray_add_triangle(parser, &scope, triangle, origin);
        }
        KR_PUSH(parser->polygons, polygon);
    }
    free(numbers.items);
    kr_ray_end_shape(parser);
}

static uint32_t corner_of(const kr_triangle *fan, size_t index) {
    return index < 2 ? fan[0].corners[index] : fan[index - 2].corners[2];
}

// False, with an error, if a vertex does not exist.
static bool gather_points(const kr_ray_parser *parser, kr_polygon polygon, kr_outline *points) {
    const kr_prototype *prototype = parser->prototype;
    kr_origin origin = parser->triangle_origins.items[polygon.first_triangle];
    const kr_vertex_list *list = &parser->vertex_lists.items[origin.vertex_list];
    points->count = 0;
    for (size_t i = 0; i < polygon.triangle_count + 2; i++) {
        uint32_t corner = corner_of(prototype->triangles.items + polygon.first_triangle, i);
        if (corner >= list->count) {
            kr_place place = {prototype->source, origin.offset};
            kr_log_error(parser->log, "bad-value", kr_lexer_find_argument(place, i + 2),
                         "there is no vertex %u: the file declares %zu, numbered from 0", corner,
                         list->count);
            return false;
        }
        KR_PUSH(*points, prototype->vertices.items[list->items[corner]].position);
    }
    return true;
}

// Lays the points in the xy plane, counter-clockwise. Returns whether the fan covers them as it is.
static bool flatten(kr_outline *points) {
    kr_vec3 *p = points->items;
    kr_vec3 first = p[0];
    kr_vec3 area = kr_vec3_splat(0);
    for (size_t i = 2; i < points->count; i++) {
        area = kr_vec3_add(
            area, kr_vec3_cross(kr_vec3_subtract(p[i - 1], first), kr_vec3_subtract(p[i], first)));
    }
    kr_vec3 up = kr_vec3_upright(kr_vec3_unit(area));
    kr_vec3 right = kr_vec3_cross(up, kr_vec3_unit(area));
    bool fan_fits = true;
    for (size_t i = 0; i < points->count; i++) {
        kr_vec3 way = kr_vec3_subtract(p[i], first);
        p[i] = kr_vec3_make(kr_vec3_dot(way, right), kr_vec3_dot(way, up), 0);
        fan_fits &= i < 2 || kr_vec3_cross(p[i - 1], p[i]).z >= 0;
    }
    return fan_fits;
}

static void drop_triangles(kr_ray_parser *parser, kr_polygon polygon, size_t kept) {
    for (size_t i = kept; i < polygon.triangle_count; i++) {
        parser->triangle_origins.items[polygon.first_triangle + i].faulty = true;
    }
}

static void cut_anew(kr_ray_parser *parser, kr_polygon polygon, const kr_outline *points) {
    kr_triangle *triangles = parser->prototype->triangles.items + polygon.first_triangle;
    kr_triangle *fan = kr_duplicate(triangles, polygon.triangle_count, sizeof *fan);
    uint32_t(*cut)[3] = kr_allocate(points->count, sizeof *cut);
    size_t count = kr_outline_triangulate(points, cut);
    for (size_t i = 0; i < 3 * count; i++) {
        triangles[i / 3].corners[i % 3] = corner_of(fan, cut[i / 3][i % 3]);
    }
    drop_triangles(parser, polygon, count);
    free(cut);
    free(fan);
}

void kr_ray_resolve_polygons(kr_ray_parser *parser) {
    kr_outline points = {0};
    double work = 0;
    for (size_t i = 0; i < parser->polygons.count && work <= MOST_CUTTING_WORK; i++) {
        kr_polygon polygon = parser->polygons.items[i];
        kr_place place = {parser->prototype->source,
                          parser->triangle_origins.items[polygon.first_triangle].offset};
        if (!gather_points(parser, polygon, &points)) {
            drop_triangles(parser, polygon, 0);
            continue;
        }
        if (points.count <= 3 || flatten(&points)) {
            continue;
        }
        work += (double)(points.count * points.count);
        if (work > MOST_CUTTING_WORK) {
            kr_log_error(
                parser->log, "limit", place,
                "with this one, the squares of the concave polygons' counts pass the limit of 1e8");
        } else if (kr_outline_crosses_itself(&points)) {
            kr_log_warning(
                parser->log, "crossed-polygon", place,
                "this polygon's edges cross, so it is drawn as a fan from its first vertex");
        } else {
            cut_anew(parser, polygon, &points);
        }
    }
    free(points.items);
}
