// What shapes refer to by index: materials, vertices and other files.
#include "format/ray/parser.h"

void kr_ray_read_count(kr_ray_parser *parser) {
    if (!parser->faulty) {
        parser->counts[parser->directive->variant].place = parser->place;
        parser->counts[parser->directive->variant].claimed = parser->numbers[0];
    }
}

static kr_material modern_material(const double *n) {
    kr_material material = kr_material_default();
    material.emissive = kr_vec3_from_doubles(n);
    material.ambient = kr_vec3_from_doubles(n + 3);
    material.diffuse = kr_vec3_from_doubles(n + 6);
    material.specular = kr_vec3_from_doubles(n + 9);
    material.shininess = n[12];
    material.transparent = kr_vec3_from_doubles(n + 13);
    material.refraction = n[16];
    return material;
}

static kr_material oldest_material(const double *n) {
    kr_material material = kr_material_default();
    material.ambient = kr_vec3_from_doubles(n);
    material.diffuse = kr_vec3_from_doubles(n + 3);
    material.specular = kr_vec3_from_doubles(n + 6);
    material.emissive = kr_vec3_from_doubles(n + 9);
    material.shininess = 128 * n[12];
    material.transparent = kr_vec3_make(n[13], n[13], n[13]);
    material.refraction = n[14];
    return material;
}

void kr_ray_read_material(kr_ray_parser *parser) {
    bool modern = parser->number_count == parser->directive->numbers[0];
    kr_material material = (modern ? modern_material : oldest_material)(parser->numbers);
    material.texture = kr_ray_index(parser, parser->number_count - 1);
    material.refraction = material.refraction > 0 ? material.refraction : 1;
    KR_PUSH(parser->prototype->material_names, kr_lexer_take_material_name(&parser->lexer));
    parser->has_modern_material |= modern;
    parser->counts[KR_COUNT_MATERIALS].found++;
    kr_origin origin = kr_ray_origin(parser);
    origin.is_long_form = modern;
    KR_PUSH(parser->material_origins, origin);
    KR_PUSH(parser->prototype->materials, material);
}

void kr_ray_read_vertex(kr_ray_parser *parser) {
    const double *n = parser->numbers;
    kr_surface_vertex vertex = {kr_vec3_from_doubles(n), .uv = {(float)n[6], (float)n[7]}};
    kr_vec3 normal = kr_vec3_unit(kr_vec3_from_doubles(n + 3));
    kr_vec3_to_floats(normal, vertex.normal);
    if (kr_vec3_largest(normal) == 0 && !parser->faulty && parser->zero_normals++ == 0) {
        parser->first_zero_normal = kr_ray_argument(parser, 3);
    }
    parser->counts[KR_COUNT_VERTICES].found++;
    KR_PUSH(parser->vertex_lists.items[KR_LAST(parser->scopes).vertex_list],
            (uint32_t)parser->prototype->vertices.count);
    KR_PUSH(parser->prototype->vertices, vertex);
}

void kr_ray_read_reference(kr_ray_parser *parser) {
    kr_prototype *prototype = parser->prototype;
    kr_references *lists[KR_COUNT_KINDS] = {[KR_COUNT_TEXTURES] = &prototype->textures,
                                            [KR_COUNT_RAY_FILES] = &prototype->includes,
                                            [KR_COUNT_KEY_FILES] = &prototype->key_files};
    int kind = parser->directive->variant;
    kr_reference reference = {.place = kr_lexer_here(&parser->lexer)};
    reference.name = parser->faulty ? NULL : kr_ray_read_name(parser, true);
    parser->counts[kind].found++;
    KR_PUSH(*lists[kind], reference);
}

void kr_ray_read_shader(kr_ray_parser *parser) {
    kr_log_warning(parser->log, "ignored-directive", parser->place,
                   "#shader is ignored: both renderers use the standard lighting");
    kr_lexer_skip_arguments(&parser->lexer);
}

void kr_ray_check_declarations(kr_ray_parser *parser) {
    for (int kind = 0; kind < KR_COUNT_KINDS; kind++) {
        size_t found = parser->counts[kind].found;
        if (parser->counts[kind].place.source && parser->counts[kind].claimed != (double)found) {
            kr_log_warning(parser->log, "wrong-count", parser->counts[kind].place,
                           "the count says %.10g, but the file has %zu; using those",
                           parser->counts[kind].claimed, found);
        }
    }
    // Programs that write polygons leave the normals at zero as a rule.
    if (parser->zero_normals > 0 && parser->polygons.count == 0) {
        kr_log_warning(parser->log, "zero-normal", parser->first_zero_normal,
                       "this normal is zero (%zu in the file), so the face's own is used",
                       parser->zero_normals);
    }
}
