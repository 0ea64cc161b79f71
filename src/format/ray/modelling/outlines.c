#include "format/ray/modelling/outlines.h"

#include "format/ray/modelling/budget.h"
#include "format/ray/modelling/statement.h"

kr_outline kr_ray_take_points(const kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_outline points = {0};
    for (size_t i = 0; i + 1 < statement->numbers.count && !parser->faulty; i += 2) {
        const double *pair = statement->numbers.items + i;
        kr_vec3 point = kr_vec3_make(pair[0], pair[1], 0);
        if (points.count == 0 || kr_vec3_distance(point, KR_LAST(points)) > 0) {
            KR_PUSH(points, point);
        }
    }
    return points;
}

kr_outline kr_ray_take_outline(kr_ray_parser *parser) {
    kr_outline outline = kr_ray_take_points(parser);
    if (outline.count > 1 && kr_vec3_distance(outline.items[0], KR_LAST(outline)) == 0) {
        outline.count--;
    }
    parser->faulty |= !kr_ray_charge(parser, (double)(outline.count * outline.count));
    kr_ray_require(parser, !kr_outline_crosses_itself(&outline), "edges that do not cross");
    double area = kr_outline_area(&outline);
    kr_ray_require(parser, area != 0, "points that enclose an area");
    if (area < 0) {
        kr_outline_reverse(&outline);
    }
    kr_ray_require(parser, parser->faulty || kr_outline_can_be_filled(&outline),
                   "edges that do not cross, even at a corner");
    return outline;
}
