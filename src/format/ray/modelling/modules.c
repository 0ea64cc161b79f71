#include "format/ray/modelling/modules.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "format/ray/modelling/blocks.h"
#include "format/ray/modelling/budget.h"
#include "format/ray/modelling/materials.h"
#include "format/ray/modelling/placing.h"
#include "format/ray/modelling/statement.h"

static void skip_body(kr_ray_parser *parser) {
    kr_lexer *lexer = &parser->lexer;
    while (lexer->token.kind != KR_TOKEN_END && !kr_token_is(lexer->token, "#module") &&
           !kr_token_is(lexer->token, "#module_end")) {
        bool is_text = kr_token_is(lexer->token, "#text");
        kr_lexer_advance(lexer);
        if (is_text && kr_lexer_at_quote(lexer)) {
            free(kr_lexer_take_name(lexer)); // it may hold a # or a //
        }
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
    const char *name = modelling->statement.text;
    kr_definition module = {.place = parser->place, .body = kr_lexer_here(&parser->lexer)};
    skip_body(parser);
    if (!name) {
        return;
    }
    int32_t known = kr_name_index_find(&modelling->modules, name);
    if (known < 0) {
        module.name = kr_modelling_keep_text(modelling, name);
        kr_name_index_add(&modelling->modules, module.name, (int32_t)modelling->definitions.count);
        KR_PUSH(modelling->definitions, module);
    } else if (!kr_place_equal(modelling->definitions.items[known].place, module.place)) {
        // At the same place, it is only a file that is included twice.
        kr_log_error(parser->log, "bad-value", modelling->statement.text_place,
                     "there is a module '%s' already", name);
    }
}

static bool may_call(kr_ray_parser *parser, kr_place body) {
    int depth = 0;
    bool is_cycle = body.source == parser->prototype->source && body.offset == 0;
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

static void note_use(kr_ray_parser *parser, kr_definition *used, uint32_t user) {
    kr_usage *usage = &parser->prototype->usage;
    if (used->part == 0) {
        KR_PUSH(usage->parts, (kr_part){kr_text_format("%s", used->name), used->is_file});
        used->part = (uint32_t)usage->parts.count;
    }
    kr_usage_add(usage, (kr_use){.user = user, .used = used->part, .count = 1});
}

// Reads the definition's text as one shape, and then comes back. With NULL, the shape is empty.
static void call(kr_ray_parser *parser, kr_definition *called) {
    kr_scope scope = kr_ray_begin_part(parser);
    const kr_clause *as = kr_ray_clause(parser, KR_CLAUSE_AS);
    if (!called || !may_call(parser, called->body)) {
        kr_ray_end_shape(parser);
        return;
    }
    if (as) {
        KR_PUSH(parser->modelling->texts, kr_ray_full_name(parser, &scope, as->text));
        scope.style.prefix = KR_LAST(parser->modelling->texts);
    }
    note_use(parser, called, scope.style.part);
    scope.style.part = called->part;
    scope.style.is_reread = true;
    kr_ray_open_scope(parser, scope);
    KR_LAST(parser->scopes).called = called->body;
    KR_LAST(parser->scopes).resumption = kr_lexer_here(&parser->lexer);
    kr_ray_jump(parser, called->body);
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

static void report_unknown_module(kr_ray_parser *parser) {
    const kr_modelling *modelling = parser->modelling;
    if (modelling->has_lost_a_file) {
        kr_log_warning(parser->log, "unknown-name", modelling->statement.text_place,
                       "no module '%s' is defined so far, so it is left out",
                       modelling->statement.text);
        return;
    }
    size_t count = parser->log->errors < KR_MOST_OF_A_KIND ? modelling->definitions.count : 0;
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < count; i++) {
        if (!modelling->definitions.items[i].is_file) {
            KR_PUSH(names, modelling->definitions.items[i].name);
        }
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(modelling->statement.text, names.items, "");
    kr_log_error(parser->log, "unknown-name", modelling->statement.text_place,
                 "no module '%s' is defined so far%s", modelling->statement.text, hint);
    free(hint);
    free(names.items);
}

// NULL if its text is not to be read.
static kr_definition *find_module(kr_ray_parser *parser) {
    const kr_modelling *modelling = parser->modelling;
    if (parser->faulty) {
        return NULL;
    }
    int32_t index = kr_name_index_find(&modelling->modules, modelling->statement.text);
    if (index < 0) {
        report_unknown_module(parser);
        return NULL;
    }
    kr_definition *module = &modelling->definitions.items[index];
    bool would_repeat_errors = module->part > 0 && kr_ray_has_failed(parser);
    return would_repeat_errors ? NULL : module;
}

void kr_ray_read_use(kr_ray_parser *parser) {
    call(parser, find_module(parser));
}

static kr_definition *define_file(kr_modelling *modelling, const kr_source *source) {
    kr_named_list namesakes = kr_name_index_matches(&modelling->included_files, source->path);
    for (size_t i = 0; i < namesakes.count; i++) {
        kr_definition *known = &modelling->definitions.items[namesakes.items[i].value];
        if (known->body.source == source) {
            return known;
        }
    }
    kr_name_index_add(&modelling->included_files, source->path,
                      (int32_t)modelling->definitions.count);
    KR_PUSH(modelling->definitions,
            (kr_definition){.name = source->path, .is_file = true, .body = {source, 0}});
    return &KR_LAST(modelling->definitions);
}

void kr_ray_read_include(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    const kr_source *source = NULL;
    if (kr_ray_require(parser, parser->files != NULL, "a scene that was read from a file")) {
        source = parser->files->load_text(parser->files->context, statement->text,
                                          statement->text_place);
    }
    parser->abandoned |= !source; // all that it defines would be missed
    parser->modelling->has_lost_a_file |=
        source && source->length == 0 && parser->files->is_lenient;
    call(parser, source ? define_file(parser->modelling, source) : NULL);
}

void kr_ray_read_model(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_scope scope = kr_ray_begin_part(parser);
    if (!parser->faulty) {
        kr_prototype_node node = {.kind = KR_NODE_INSTANCE,
                                  .anchor = scope.anchor,
                                  .place = parser->place,
                                  .binding = KR_UNBOUND,
                                  .include = KR_MODELLED,
                                  .height = kr_ray_clause_number(parser, KR_CLAUSE_HEIGHT, 0)};
        // A model keeps its own materials under a paint that is only handed down.
        node.is_painted =
            kr_ray_clause(parser, KR_CLAUSE_PAINT) || kr_ray_clause(parser, KR_CLAUSE_COLOUR);
        node.paint = node.is_painted ? kr_ray_shade(parser, &scope.style, KR_SHADE_LIT) : 0;
        kr_reference file = {.name = kr_text_format("%s", statement->text),
                             .place = statement->text_place};
        KR_PUSH(
            parser->modelling->models,
            (kr_pending_model){(uint32_t)parser->prototype->nodes.count, scope.style.part, file});
        KR_PUSH(parser->prototype->nodes, node);
    }
    kr_ray_end_shape(parser);
}

void kr_ray_finish_models(kr_ray_parser *parser) {
    kr_prototype *module = parser->prototype;
    for (size_t i = 0; i < parser->modelling->models.count; i++) {
        kr_pending_model model = parser->modelling->models.items[i];
        uint32_t include = (uint32_t)module->includes.count;
        module->nodes.items[model.node].include = include;
        kr_usage_add(&parser->prototype->usage,
                     (kr_use){model.user, include, .is_instance = true, .count = 1});
        KR_PUSH(module->includes, model.file);
    }
}
