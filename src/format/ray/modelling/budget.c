#include "format/ray/modelling/budget.h"

#include "base/limits.h"

enum { JUMP_COST = 16 };

bool kr_ray_charge(kr_ray_parser *parser, double bytes) {
    parser->modelling->work += bytes;
    if (parser->modelling->work > KR_MAX_REREAD_BYTES + (double)parser->prototype->source->length &&
        !parser->abandoned) {
        kr_log_error(parser->log, "limit", parser->place,
                     "written out, the modules, repeats and outlines pass the limit of %d MiB",
                     KR_MAX_REREAD_BYTES >> 20);
        parser->abandoned = true;
    }
    return !parser->abandoned;
}

void kr_ray_jump(kr_ray_parser *parser, kr_place place) {
    kr_modelling *modelling = parser->modelling;
    kr_ray_charge(parser, JUMP_COST + kr_lexer_here(&parser->lexer).offset - modelling->last_start);
    modelling->last_start = place.offset;
    kr_lexer_move(&parser->lexer, place);
}

bool kr_ray_count_shapes(kr_ray_parser *parser, size_t count) {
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
