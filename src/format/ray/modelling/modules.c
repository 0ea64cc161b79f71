// Modules and other files. A module's text is read anew at each use, in the style of that place.
#include "base/limits.h"
#include "base/suggest.h"
#include "format/ray/modelling/modelling.h"

#include <search.h>
#include <strings.h>

enum { JUMP_COST = 16 };

typedef struct {
    const char *name;
    kr_place place, body;
    bool was_used;
} definition;

int kr_ray_compare_names(const void *left, const void *right) {
    return strcasecmp(*(const char *const *)left, *(const char *const *)right);
}

typedef KR_ARRAY(const char *) name_list;

static void collect_name(const void *node, VISIT visit, void *names) {
    if (visit == postorder || visit == leaf) {
        KR_PUSH(*(name_list *)names, **(const char *const *const *)node);
    }
}

char *kr_ray_suggest_name(const void *tree, const char *const *more, const char *name) {
    name_list names = {0};
    twalk_r(tree, collect_name, &names);
    for (; more && *more; more++) {
        KR_PUSH(names, *more);
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(name, names.items, "");
    free(names.items);
    return hint;
}

bool kr_ray_charge(kr_ray_parser *parser, double bytes) {
    parser->modelling->work += bytes;
    if (parser->modelling->work > KR_MAX_REREAD_BYTES + (double)parser->module->source->length &&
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

static void skip_body(kr_ray_parser *parser) {
    kr_lexer *lexer = &parser->lexer;
    while (lexer->token.kind != KR_TOKEN_END && !kr_token_is(lexer->token, "#module") &&
           !kr_token_is(lexer->token, "#module_end")) {
        kr_lexer_advance(lexer);
    }
    if (kr_token_is(lexer->token, "#module_end")) {
        kr_lexer_advance(lexer);
    } else {
        kr_log_error(parser->log, "syntax", parser->place,
                     "this #module is not closed with #module_end%s",
                     lexer->token.kind == KR_TOKEN_END ? "" : " before the next one");
        parser->abandoned = true;
    }
}

void kr_ray_read_module(kr_ray_parser *parser) {
    kr_modelling *modelling = parser->modelling;
    definition wanted = {modelling->statement.text, parser->place, kr_lexer_here(&parser->lexer),
                         false};
    skip_body(parser);
    if (!wanted.name) {
        return;
    }
    definition *const *known = tfind(&wanted, &modelling->modules, kr_ray_compare_names);
    if (!known) {
        KR_PUSH(modelling->texts, kr_text_format("%s", wanted.name));
        wanted.name = KR_LAST(modelling->texts);
        kr_require_memory(tsearch(kr_duplicate(&wanted, 1, sizeof wanted), &modelling->modules,
                                  kr_ray_compare_names));
    } else if (!kr_place_equal((*known)->place, wanted.place)) { // a file may be included twice
        kr_log_error(parser->log, "bad-value", modelling->statement.text_place,
                     "there is a module '%s' already", wanted.name);
    }
}

static bool may_call(kr_ray_parser *parser, kr_place body) {
    int depth = 0;
    bool is_cycle = body.source == parser->module->source && body.offset == 0;
    for (size_t i = 0; i < parser->scopes.count; i++) {
        const kr_scope *scope = &parser->scopes.items[i];
        depth += scope->called.source != NULL;
        is_cycle |= kr_place_equal(scope->called, body);
    }
    if (is_cycle) {
        kr_log_error(parser->log, "bad-value", parser->place, "a cycle: '%s' would hold itself",
                     kr_ray_statement(parser)->text);
    } else if (depth == KR_MAX_INCLUDE_DEPTH) {
        kr_log_error(parser->log, "limit", parser->place,
                     "modules and includes are nested past the limit of %d", KR_MAX_INCLUDE_DEPTH);
    }
    return !is_cycle && depth < KR_MAX_INCLUDE_DEPTH &&
           kr_ray_charge(parser, (double)parser->scopes.count);
}

// Reads the text at `body`, if there is one, as one shape, and then comes back.
static void call(kr_ray_parser *parser, kr_place body) {
    kr_scope scope = kr_ray_begin_part(parser);
    const kr_clause *as = kr_ray_clause(parser, KR_CLAUSE_AS);
    if (!body.source || !may_call(parser, body)) {
        kr_ray_end_shape(parser);
        return;
    }
    if (as) {
        KR_PUSH(parser->modelling->texts, kr_ray_full_name(parser, &scope, as->text));
        scope.style.prefix = KR_LAST(parser->modelling->texts);
    }
    scope.style.is_reread = true;
    kr_ray_open_scope(parser, scope);
    KR_LAST(parser->scopes).called = body;
    KR_LAST(parser->scopes).resumption = kr_lexer_here(&parser->lexer);
    kr_ray_jump(parser, body);
}

bool kr_ray_return(kr_ray_parser *parser) {
    for (size_t depth = parser->scopes.count - 1; depth > 0; depth--) {
        if (parser->scopes.items[depth].called.source) {
            kr_ray_jump(parser, parser->scopes.items[depth].resumption);
            kr_ray_close_scope(parser, depth);
            return true;
        }
    }
    return false;
}

void kr_ray_read_module_end(kr_ray_parser *parser) {
    size_t depth = parser->scopes.count - 1;
    while (depth > 0 && !parser->scopes.items[depth].called.source) {
        depth--;
    }
    if (depth > 0 && parser->scopes.items[depth].opener->read == kr_ray_read_use) {
        kr_ray_return(parser);
    } else if (!parser->faulty) {
        kr_log_error(parser->log, "syntax", parser->place, "this #module_end has nothing to close");
    }
}

void kr_ray_read_use(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    void *const *modules = &parser->modelling->modules;
    definition *const *known =
        parser->faulty ? NULL : tfind(&statement->text, modules, kr_ray_compare_names);
    if (!known && !parser->faulty) {
        char *hint = kr_ray_suggest_name(parser->log->errors < KR_MOST_OF_A_KIND ? *modules : NULL,
                                         NULL, statement->text);
        kr_log_error(parser->log, "unknown-name", statement->text_place,
                     "no module '%s' is defined so far%s", statement->text, hint);
        free(hint);
    }
    // A fault in a module is reported once.
    bool is_read = known && !((*known)->was_used && kr_ray_has_failed(parser));
    call(parser, is_read ? (*known)->body : KR_NOWHERE);
    if (known) {
        (*known)->was_used = true;
    }
}

void kr_ray_read_include(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    const kr_source *source = NULL;
    if (kr_ray_require(parser, parser->files != NULL, "a scene that was read from a file")) {
        source = parser->files->load_text(parser->files->context, statement->text,
                                          statement->text_place);
    }
    parser->abandoned |= !source; // all that it defines would be missed
    call(parser, (kr_place){source, 0});
}

void kr_ray_read_model(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_scope scope = kr_ray_begin_part(parser);
    if (!parser->faulty) {
        kr_prepared_system model = {
            (uint32_t)parser->module->nodes.count,
            {kr_text_format("%s", statement->text), statement->text_place, 0}};
        KR_PUSH(parser->modelling->models, model);
        KR_PUSH(parser->module->nodes,
                (kr_module_node){.kind = KR_NODE_INSTANCE,
                                 .anchor = scope.anchor,
                                 .place = parser->place,
                                 .binding = KR_UNBOUND,
                                 .include = KR_MODELLED,
                                 .height = kr_ray_clause_number(parser, KR_CLAUSE_HEIGHT, 0)});
    }
    kr_ray_end_shape(parser);
}
