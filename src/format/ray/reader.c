#include "format/ray/reader.h"

#include "base/suggest.h"
#include "format/matrix.h"
#include "format/ray/modelling/modules.h"
#include "format/ray/modelling/words.h"

#include <string.h>
#include <strings.h>

// One grammar serves all dialects. The most frequent directives come first.
static const kr_directive directives[] = {
    {"#shape_triangle", kr_ray_read_triangle, 0, {3, 4}, "a material if any, and 3 vertices", NULL},
    {"#vertex", kr_ray_read_vertex, 0, {8, 8}, "position, normal, u and v", NULL},
    {"#shape_sphere", kr_ray_read_solid, KR_SPHERE, {5, 5}, "material, centre and radius", NULL},
    {"#shape_box", kr_ray_read_solid, KR_BOX, {7, 7}, "material, centre and 3 lengths", NULL},
    {"#shape_cylinder",
     kr_ray_read_solid,
     KR_CYLINDER,
     {6, 6},
     "material, centre, radius and height",
     NULL},
    {"#shape_cone",
     kr_ray_read_solid,
     KR_CONE,
     {6, 6},
     "material, centre, radius and height",
     NULL},
    {"#shape_torus",
     kr_ray_read_solid,
     KR_TORUS,
     {6, 6},
     "material, centre, tube and ring radii",
     NULL},
    {.name = "#shape_polygon", .read = kr_ray_read_polygon},
    {"#ray_file_instance", kr_ray_read_instance, 0, {1, 1}, "the index of a #ray_file", NULL},

    {"#group_begin",
     kr_ray_read_transform,
     KR_BY_ROWS,
     {16, 16},
     "a matrix, by rows",
     "#group_end"},
    {"#static_affine",
     kr_ray_read_transform,
     KR_BY_COLUMNS,
     {16, 16},
     "a matrix, by columns",
     NULL},
    {.name = "#joint_begin", .read = kr_ray_read_joint, .closer = "#joint_end"},
    {.name = "#dynamic_affine", .read = kr_ray_read_joint},
    {.name = "#cluster_begin", .read = kr_ray_read_list, .closer = "#cluster_end"},
    {.name = "#shape_list_begin", .read = kr_ray_read_list, .closer = "#shape_list_end"},
    {"#shape_triangles_begin",
     kr_ray_read_triangle_list,
     0,
     {1, 1},
     "a material",
     "#shape_triangles_end"},
    {"#shape_triangles", kr_ray_read_triangle_list, 0, {1, 1}, "a material", NULL},
    {.name = "#shape_union", .read = kr_ray_read_operation, .variant = KR_READ_UNION},
    {.name = "#shape_intersection", .read = kr_ray_read_operation, .variant = KR_READ_INTERSECTION},
    {.name = "#shape_difference", .read = kr_ray_read_operation, .variant = KR_READ_DIFFERENCE},
    {.name = "#group_end", .read = kr_ray_read_closer},
    {.name = "#joint_end", .read = kr_ray_read_closer},
    {.name = "#cluster_end", .read = kr_ray_read_closer},
    {.name = "#shape_list_end", .read = kr_ray_read_closer},
    {.name = "#shape_triangles_end", .read = kr_ray_read_closer},

    {"#camera", kr_ray_read_camera, 0, {10, 10}, "position, direction, up and height angle", NULL},
    {"#background", kr_ray_read_colour, KR_READ_BACKGROUND, {3, 3}, "red, green and blue", NULL},
    {"#ambient", kr_ray_read_colour, KR_READ_AMBIENT, {3, 3}, "red, green and blue", NULL},
    {"#light_dir",
     kr_ray_read_light,
     KR_LIGHT_DIRECTIONAL,
     {6, 12},
     "1 or 3 colours, and direction",
     NULL},
    {"#light_point",
     kr_ray_read_light,
     KR_LIGHT_POINT,
     {9, 15},
     "1 or 3 colours, position and 3 attenuations",
     NULL},
    {"#light_spot",
     kr_ray_read_light,
     KR_LIGHT_SPOT,
     {14, 20},
     "1 or 3 colours, position, direction, 3 attenuations, cutoff and dropoff",
     NULL},
    {"#light_sphere",
     kr_ray_read_light,
     KR_READ_SPHERE_LIGHT,
     {10, 16},
     "1 or 3 colours, position, radius and 3 attenuations",
     NULL},
    {"#material",
     kr_ray_read_material,
     0,
     {18, 16},
     "18 are emissive, ambient, diffuse and specular colours, shininess, transparent colour, index "
     "of refraction and texture; 16 are the oldest dialect's",
     NULL},

    {.name = "#texture", .read = kr_ray_read_reference, .variant = KR_COUNT_TEXTURES},
    {.name = "#ray_file", .read = kr_ray_read_reference, .variant = KR_COUNT_RAY_FILES},
    {.name = "#key_file", .read = kr_ray_read_reference, .variant = KR_COUNT_KEY_FILES},
    {.name = "#shader", .read = kr_ray_read_shader},
    {"#light_num", kr_ray_read_count, KR_COUNT_LIGHTS, {1, 1}, "a count", NULL},
    {"#texture_num", kr_ray_read_count, KR_COUNT_TEXTURES, {1, 1}, "a count", NULL},
    {"#material_num", kr_ray_read_count, KR_COUNT_MATERIALS, {1, 1}, "a count", NULL},
    {"#vertex_num", kr_ray_read_count, KR_COUNT_VERTICES, {1, 1}, "a count", NULL},
    {"#ray_file_num", kr_ray_read_count, KR_COUNT_RAY_FILES, {1, 1}, "a count", NULL},
    {"#key_file_num", kr_ray_read_count, KR_COUNT_KEY_FILES, {1, 1}, "a count", NULL},
};

// `skipped` is 1 to look up a word that lacks its '#'.
static const kr_directive *find_directive(kr_token token, size_t skipped) {
    for (size_t i = 0; i < KR_COUNT(directives); i++) {
        if (kr_token_is(token, directives[i].name + skipped)) {
            return &directives[i];
        }
    }
    return NULL;
}

static const kr_directive *find_nearest_directive(kr_token token) {
    const char *names[KR_COUNT(directives) + 1] = {0};
    for (size_t i = 0; i < KR_COUNT(directives); i++) {
        names[i] = directives[i].name + 1;
    }
    char *word = kr_text_format("%.*s", KR_TOKEN_TEXT(token));
    const char *nearest = kr_nearest_name(word + 1, names);
    free(word);
    for (size_t i = 0; i < KR_COUNT(directives); i++) {
        // "#sphere" is far from "#shape_sphere" by edits, yet plainly means it.
        const char *last_word = strchr(names[i], '_');
        kr_token bare = {.text = token.text + 1, .length = token.length - 1};
        if (nearest ? names[i] == nearest : last_word && kr_token_is(bare, last_word + 1)) {
            return &directives[i];
        }
    }
    return NULL;
}

static const char *name_foreign_format(kr_token token) {
    if (kr_token_is(token, "SBT-raytracer")) {
        return "the SBT-raytracer format, another program's kind of .ray file";
    }
    if (kr_token_is(token, "#version") || kr_token_is(token, "#rayfile_end")) {
        return "another program's format: a .ray file with #version and #rayfile_end, or POV-Ray";
    }
    return kr_token_is(token, "#DOFS") ? "a key file; give it with --key" : NULL;
}

static bool refuse_foreign_format(kr_ray_parser *parser) {
    const char *format = name_foreign_format(parser->lexer.token);
    if (format) {
        kr_log_error(parser->log, "bad-value", kr_lexer_here(&parser->lexer),
                     "this is not a scene that keyrender reads: it is %s", format);
        parser->abandoned = true;
    }
    return format != NULL;
}

// Returns the directive that was probably meant, so that reading can go on in step.
static const kr_directive *read_unknown_directive(kr_ray_parser *parser, kr_token token) {
    const kr_directive *nearest = find_nearest_directive(token);
    if (nearest) {
        kr_log_error(parser->log, "unknown-word", parser->place,
                     "unknown directive '%.*s'; did you mean '%s'?", KR_TOKEN_TEXT(token),
                     nearest->name);
    } else if (parser->modelling || kr_lexer_at_number(&parser->lexer) ||
               memchr(token.text, '_', token.length)) {
        kr_log_error(parser->log, "unknown-word", parser->place, "unknown directive '%.*s'",
                     KR_TOKEN_TEXT(token));
        kr_lexer_skip_arguments(&parser->lexer);
    } else {
        kr_log_warning(parser->log, "ignored-text", parser->place,
                       "'%.*s' is no directive, so its line is ignored; a comment starts with //",
                       KR_TOKEN_TEXT(token));
        const char *after = token.text + token.length;
        if (!memchr(after, '\n', (size_t)(parser->lexer.token.text - after))) {
            kr_lexer_skip_line(&parser->lexer);
        }
    }
    return nearest;
}

// Numbers count through one file, once. So they cannot be declared in text that is read again,
// nor used from another file's.
static bool refuse_numbering(kr_ray_parser *parser, const kr_directive *directive) {
    const kr_scope *scope = &KR_LAST(parser->scopes);
    void (*read)(kr_ray_parser *) = directive->read;
    if (!scope->style.is_reread) {
        return false;
    }
    bool declares = read == kr_ray_read_material || read == kr_ray_read_reference ||
                    read == kr_ray_read_count ||
                    (read == kr_ray_read_vertex && scope->vertex_list == 0);
    bool uses = read == kr_ray_read_solid || read == kr_ray_read_triangle ||
                read == kr_ray_read_polygon || read == kr_ray_read_instance ||
                read == kr_ray_read_triangle_list;
    if (parser->place.source != parser->prototype->source && (declares || uses)) {
        kr_log_error(parser->log, "bad-value", parser->place,
                     "%s goes by numbers, which are private to a file; draw this file with #model "
                     "rather than #include",
                     directive->name);
        parser->abandoned = true;
    } else if (declares) {
        kr_log_error(parser->log, "bad-value", parser->place,
                     "%s is numbered, so it must stand outside every #module and #repeat",
                     directive->name);
        parser->abandoned = true;
    }
    return parser->abandoned;
}

static void read_arguments(kr_ray_parser *parser, const kr_directive *directive, bool faulty) {
    if (refuse_numbering(parser, directive)) {
        return;
    }
    parser->directive = directive;
    parser->faulty = faulty;
    if (directive->numbers[0] > 0) {
        kr_ray_read_numbers(parser);
    }
    directive->read(parser);
    if (parser->faulty) {
        kr_lexer_skip_arguments(&parser->lexer);
    }
}

static void read_directive(kr_ray_parser *parser) {
    kr_token token = parser->lexer.token;
    const kr_directive *known = find_directive(token, 0);
    if (!known && refuse_foreign_format(parser)) {
        return;
    }
    parser->place = kr_lexer_here(&parser->lexer);
    kr_lexer_advance(&parser->lexer);
    if (!known && (kr_ray_read_word(parser, token) ||
                   (!find_nearest_directive(token) && kr_ray_read_misspelt_word(parser, token)))) {
        return;
    }
    const kr_directive *directive = known ? known : read_unknown_directive(parser, token);
    if (directive) {
        read_arguments(parser, directive, !known);
    }
}

static bool read_unmarked_directive(kr_ray_parser *parser) {
    kr_token word = parser->lexer.token;
    const kr_directive *directive = find_directive(word, 1);
    if (!directive) {
        return false;
    }
    kr_lexer ahead = parser->lexer;
    ahead.log = NULL;
    kr_lexer_advance(&ahead);
    if (!kr_lexer_at_number(&ahead) && !memchr(word.text, '_', word.length)) {
        return false; // a title may well start with "Camera"
    }
    parser->place = kr_lexer_here(&parser->lexer);
    kr_log_error(parser->log, "bad-value", parser->place,
                 "a directive starts with '#': did you mean '%s'?", directive->name);
    kr_lexer_advance(&parser->lexer);
    read_arguments(parser, directive, true);
    return true;
}

// Words between directives are notes, and do no harm. Numbers there may be lost arguments.
static void read_stray_text(kr_ray_parser *parser) {
    kr_lexer *lexer = &parser->lexer;
    kr_token first = lexer->token;
    kr_place place = kr_lexer_here(lexer);
    bool is_title = !parser->directive;
    bool has_numbers = false;
    while (kr_lexer_at_argument(lexer)) {
        if (refuse_foreign_format(parser) || read_unmarked_directive(parser)) {
            return;
        }
        has_numbers |= kr_lexer_at_number(lexer);
        kr_lexer_advance(lexer);
    }
    if (is_title && lexer->token.kind == KR_TOKEN_END && first.text[0] == '{') {
        kr_log_error(parser->log, "syntax", place,
                     "this is JSON, not a scene; give a shot file with --shot");
    } else if (is_title && lexer->token.kind == KR_TOKEN_END) {
        kr_log_error(parser->log, "bad-value", place,
                     "this is not a scene that keyrender reads: it has no directive like #camera");
    } else if (has_numbers && !is_title) {
        kr_log_error(parser->log, "syntax", place,
                     "expected a directive, not '%.*s'; a comment starts with //",
                     KR_TOKEN_TEXT(first));
    } else {
        kr_log_warning(parser->log, "ignored-text", place,
                       "this text is ignored; a comment starts with //");
    }
}

static void release_parser(kr_ray_parser *parser) {
    for (size_t i = 0; i < parser->vertex_lists.count; i++) {
        free(parser->vertex_lists.items[i].items);
    }
    free(parser->vertex_lists.items);
    free(parser->scopes.items);
    free(parser->solid_origins.items);
    free(parser->triangle_origins.items);
    free(parser->material_origins.items);
    free(parser->list_materials.items);
    free(parser->polygons.items);
}

bool kr_ray_read(const kr_source *source, bool top_level, const kr_ray_files *files, kr_log *log,
                 kr_prototype *prototype) {
    size_t errors = log->errors;
    *prototype = kr_prototype_start(source);
    kr_ray_parser parser = {.lexer = kr_lexer_start(source, log),
                            .log = log,
                            .prototype = prototype,
                            .top_level = top_level,
                            .files = files,
                            .earlier_errors = errors};
    if (top_level && parser.lexer.token.kind == KR_TOKEN_END && log->errors == errors) {
        kr_log_error(log, "bad-value", kr_lexer_here(&parser.lexer), "the scene is empty");
    }
    kr_ray_open_file(&parser);
    while (!parser.abandoned) {
        if (parser.lexer.token.kind == KR_TOKEN_DIRECTIVE) {
            read_directive(&parser);
        } else if (parser.lexer.token.kind != KR_TOKEN_END) {
            read_stray_text(&parser);
        } else if (!kr_ray_return(&parser)) {
            break;
        }
    }
    if (!parser.abandoned) {
        kr_ray_close_file(&parser);
        kr_ray_check_declarations(&parser);
        kr_ray_resolve_polygons(&parser);
        kr_ray_resolve_indices(&parser);
    }
    kr_ray_finish_modelling(&parser);
    release_parser(&parser);
    return log->errors == errors;
}
