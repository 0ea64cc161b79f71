#include "format/ray/modelling/blocks.h"

#include "base/limits.h"
#include "format/ray/modelling/budget.h"
#include "format/ray/modelling/placing.h"
#include "format/ray/modelling/statement.h"

#include <string.h>

void kr_ray_read_begin(kr_ray_parser *parser) {
    kr_ray_open_scope(parser, kr_ray_begin_part(parser));
}

char *kr_ray_full_name(kr_ray_parser *parser, const kr_scope *scope, const char *name) {
    const char *prefix = scope->style.prefix;
    const char *mark = scope->style.round > 0 ? strchr(name, '%') : NULL;
    char *own =
        mark ? kr_text_format("%.*s%u%s", (int)(mark - name), name, scope->style.round, mark + 1)
             : kr_text_format("%s", name);
    char *full = kr_text_format("%s%s%s", prefix ? prefix : "", prefix ? "." : "", own);
    free(own);
    kr_ray_charge(parser, (double)strlen(full));
    return full;
}

void kr_ray_read_named_joint(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_scope scope = kr_ray_begin_part(parser);
    kr_ray_add_joint(
        parser, &scope,
        (kr_prototype_node){
            .place = statement->text_place,
            .name = parser->faulty ? NULL : kr_ray_full_name(parser, &scope, statement->text),
            .last_clip_wins = true,
            .may_rest = true});
    kr_ray_open_scope(parser, scope);
}

void kr_ray_read_set_operation(kr_ray_parser *parser) {
    kr_scope scope = kr_ray_begin_part(parser);
    kr_ray_add_operation(parser, &scope, parser->directive->variant);
    kr_ray_open_scope(parser, scope);
}

void kr_ray_read_repeat(kr_ray_parser *parser) {
    double count = parser->faulty ? 1 : kr_ray_statement(parser)->numbers.items[0];
    kr_ray_require(parser, count >= 1 && count <= KR_MAX_PARTS && count == floor(count),
                   "a whole number from 1 to 2000000");
    kr_scope scope = kr_ray_begin_part(parser);
    scope.style.round = 1;
    scope.style.is_reread = true;
    kr_ray_open_scope(parser, scope);
    KR_LAST(parser->scopes).rounds_left = parser->faulty ? 0 : (uint32_t)count - 1;
    KR_LAST(parser->scopes).resumption = kr_lexer_here(&parser->lexer);
}

void kr_ray_read_end(kr_ray_parser *parser) {
    kr_scope *scope = &KR_LAST(parser->scopes);
    if (scope->rounds_left > 0 && !kr_ray_has_failed(parser)) { // a fault is reported once
        scope->rounds_left--;
        scope->style.round++;
        kr_ray_jump(parser, scope->resumption);
    } else {
        kr_ray_read_closer(parser);
    }
}
