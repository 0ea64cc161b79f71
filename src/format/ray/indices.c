// Checks every index once the whole file is read, so that declarations may come late.
#include "format/ray/parser.h"

#define MINUS_ONE UINT32_MAX

static kr_place place_of(const kr_ray_parser *parser, kr_origin origin) {
    return (kr_place){parser->prototype->source, origin.offset};
}

static char *describe_range(const char *what, uint32_t index, size_t count) {
    if (count == 0) {
        return kr_text_format("there is no %s %d: none is declared", what, (int32_t)index);
    }
    return kr_text_format("there is no %s %d: %zu %s declared, numbered from 0", what,
                          (int32_t)index, count, count == 1 ? "is" : "are");
}

static bool check_index(const kr_ray_parser *parser, kr_place directive, size_t argument,
                        const char *what, uint32_t index, size_t count) {
    if (index >= count) {
        char *fault = describe_range(what, index, count);
        kr_log_error(parser->log, "bad-value", kr_lexer_find_argument(directive, argument), "%s",
                     fault);
        free(fault);
    }
    return index < count;
}

// A grey, after the declared materials. A file has one at most.
static uint32_t add_default_material(kr_ray_parser *parser, kr_vec3 specular) {
    size_t declared = parser->material_origins.count;
    if (parser->prototype->materials.count == declared) {
        kr_material grey = kr_material_default();
        grey.ambient = kr_vec3_splat(0.2);
        grey.diffuse = kr_vec3_splat(0.8);
        grey.specular = specular;
        grey.shininess = 128;
        KR_PUSH(parser->prototype->materials, grey);
    }
    return (uint32_t)declared;
}

// The oldest dialect has a default material, numbered -1.
static uint32_t substitute_default(kr_ray_parser *parser, uint32_t material) {
    bool is_default = material == MINUS_ONE && !parser->has_modern_material;
    return is_default ? add_default_material(parser, kr_vec3_splat(0.8)) : material;
}

static uint32_t resolve_material(kr_ray_parser *parser, kr_place directive, uint32_t material) {
    uint32_t resolved = substitute_default(parser, material);
    if (resolved == material) {
        check_index(parser, directive, 0, "material", material, parser->material_origins.count);
    }
    return resolved;
}

// Drops the solids that have no volume.
static void resolve_solids(kr_ray_parser *parser) {
    kr_prototype *prototype = parser->prototype;
    size_t kept = 0;
    for (size_t i = 0; i < prototype->solids.count; i++) {
        kr_origin origin = parser->solid_origins.items[i];
        kr_prototype_solid placed = prototype->solids.items[i];
        if (!origin.faulty && !origin.is_modelled) {
            placed.solid.material =
                resolve_material(parser, place_of(parser, origin), placed.solid.material);
        }
        if (!kr_mat3_is_singular(placed.solid.frame.linear)) {
            prototype->solids.items[kept++] = placed;
        }
    }
    prototype->solids.count = kept;
}

// Returns whether to keep the triangle. The counted dialect, whose triangles name their
// material, skips one with a bad vertex, and real files rely on that.
static bool resolve_corners(const kr_ray_parser *parser, kr_origin origin, uint32_t *corners) {
    const kr_vertex_list *list = &parser->vertex_lists.items[origin.vertex_list];
    kr_place place = place_of(parser, origin);
    for (size_t k = 0; k < 3; k++) {
        if (origin.is_long_form && corners[k] >= list->count) {
            char *fault = describe_range("vertex", corners[k], list->count);
            kr_log_warning(parser->log, "skipped-triangle", kr_lexer_find_argument(place, k + 1),
                           "%s; the triangle is skipped", fault);
            free(fault);
            return false;
        }
        if (!check_index(parser, place, k, "vertex", corners[k], list->count)) {
            return false;
        }
        corners[k] = list->items[corners[k]];
    }
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
        kr_log_warning(parser->log, "skipped-triangle", place,
                       "this triangle repeats a vertex, so it is skipped");
        return false;
    }
    return true;
}

static uint32_t resolve_triangle_material(kr_ray_parser *parser, kr_origin origin,
                                          uint32_t material) {
    // Mesh editors write polygons of material 0, and declare none.
    if (origin.is_polygon && parser->material_origins.count == 0) {
        return add_default_material(parser, kr_vec3_splat(0));
    }
    return origin.is_long_form ? resolve_material(parser, place_of(parser, origin), material)
                               : substitute_default(parser, material);
}

// Whether the triangle is of the same polygon as the one before, so that a fault is told once.
static bool shares_origin(const kr_ray_parser *parser, size_t index) {
    const kr_origin *origins = parser->triangle_origins.items;
    return origins[index].offset == origins[index - 1].offset && !origins[index - 1].faulty;
}

static void resolve_triangles(kr_ray_parser *parser) {
    kr_prototype *prototype = parser->prototype;
    size_t kept = 0;
    for (size_t r = 0; r < prototype->runs.count; r++) {
        kr_triangle_run *run = &prototype->runs.items[r];
        size_t first_kept = kept;
        for (size_t i = run->first; i < run->first + run->count; i++) {
            kr_origin origin = parser->triangle_origins.items[i];
            kr_triangle triangle = prototype->triangles.items[i];
            if (origin.is_modelled) {
                prototype->triangles.items[kept++] = triangle;
            }
            if (origin.faulty || origin.is_modelled) {
                continue;
            }
            triangle.material = origin.is_polygon && i > run->first && shares_origin(parser, i)
                                    ? prototype->triangles.items[i - 1].material
                                    : resolve_triangle_material(parser, origin, triangle.material);
            prototype->triangles.items[i].material = triangle.material;
            if (resolve_corners(parser, origin, triangle.corners)) {
                prototype->triangles.items[kept++] = triangle;
            }
        }
        run->first = first_kept;
        run->count = kept - first_kept;
    }
    prototype->triangles.count = kept;
}

void kr_ray_resolve_indices(kr_ray_parser *parser) {
    const kr_prototype *prototype = parser->prototype;
    for (size_t i = 0; i < parser->material_origins.count; i++) {
        kr_origin origin = parser->material_origins.items[i];
        int32_t texture = prototype->materials.items[i].texture;
        if (!origin.faulty && texture != KR_NO_TEXTURE) {
            check_index(parser, place_of(parser, origin), origin.is_long_form ? 17 : 15, "texture",
                        (uint32_t)texture, prototype->textures.count);
        }
    }
    for (size_t i = 0; i < parser->list_materials.count; i++) {
        kr_list_material list = parser->list_materials.items[i];
        resolve_material(parser, list.place, (uint32_t)list.material);
    }
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        const kr_prototype_node *node = &prototype->nodes.items[i];
        if (node->kind == KR_NODE_INSTANCE && !kr_ray_is_modelled(node->include)) {
            check_index(parser, node->place, 0, "#ray_file", node->include,
                        prototype->includes.count);
        }
    }
    resolve_solids(parser);
    resolve_triangles(parser);
}
