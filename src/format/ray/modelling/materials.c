#include "format/ray/modelling/materials.h"

#include "base/limits.h"
#include "format/ray/modelling/paint.h"
#include "format/ray/modelling/statement.h"

#include <search.h>
#include <string.h>

#define DEFAULT_GREY 0.8

// A material that has been made. The members before `material` are its key, with no padding.
typedef struct {
    const kr_paint *paint;
    uint64_t shading;
    kr_vec3 colour;
    uint32_t material;
} shade;

static int compare_shades(const void *left, const void *right) {
    return memcmp(left, right, offsetof(shade, material));
}

// Textures from files count from 0 for now, and checkers down from -2.
static int32_t find_texture(kr_ray_parser *parser, const kr_paint *paint, kr_shading shading) {
    kr_prototype *prototype = parser->prototype;
    kr_checker checker = paint->checker;
    if (checker.squares == 0) {
        return paint->picture;
    }
    checker.squares = shading == KR_SHADE_TILED ? 2 : checker.squares;
    size_t i = 0;
    while (i < prototype->own_textures.count &&
           !(kr_place_equal(prototype->own_textures.items[i].place, paint->place) &&
             prototype->own_textures.items[i].checker.squares == checker.squares)) {
        i++;
    }
    if (i == prototype->own_textures.count) {
        KR_PUSH(prototype->own_textures,
                (kr_texture_file){.path = kr_text_format("%s", paint->place.source->path),
                                  .place = paint->place,
                                  .checker = checker});
        parser->abandoned |= !kr_ray_require(parser, i < KR_MAX_TEXTURES,
                                             "a texture, but the limit of 4096 is reached");
    }
    return -2 - (int32_t)i;
}

uint32_t kr_ray_shade(kr_ray_parser *parser, const kr_style *style, kr_shading shading) {
    kr_modelling *modelling = parser->modelling;
    const kr_paint *paint = style->paint ? style->paint : kr_built_in_paint(0);
    kr_vec3 handed_down = style->has_colour ? style->colour : kr_vec3_splat(DEFAULT_GREY);
    shade wanted = {paint, shading,
                    paint->has_colour && !style->colour_wins ? paint->colour : handed_down,
                    KR_MODELLED | (uint32_t)modelling->materials.count};
    shade *const *known = tfind(&wanted, &modelling->shades, compare_shades);
    if (known) {
        return (*known)->material;
    }
    kr_material material = shading == KR_SHADE_UNLIT ? kr_paint_mix_unlit(paint, wanted.colour)
                                                     : kr_paint_mix(paint, wanted.colour);
    material.texture = find_texture(parser, paint, shading);
    KR_PUSH(modelling->materials, material);
    KR_PUSH(modelling->material_names, kr_text_format("%s", paint->name));
    kr_require_memory(
        tsearch(kr_duplicate(&wanted, 1, sizeof wanted), &modelling->shades, compare_shades));
    return wanted.material;
}

static void renumber(uint32_t *material, size_t first) {
    *material =
        kr_ray_is_modelled(*material) ? (uint32_t)first + *material - KR_MODELLED : *material;
}

void kr_ray_finish_materials(kr_ray_parser *parser) {
    const kr_modelling *modelling = parser->modelling;
    kr_prototype *prototype = parser->prototype;
    int32_t first_picture = (int32_t)prototype->textures.count;
    for (size_t i = 0; i < modelling->textures.count; i++) {
        KR_PUSH(prototype->textures, modelling->textures.items[i]);
    }
    size_t first = prototype->materials.count;
    while (prototype->material_names.count < first) {
        KR_PUSH(prototype->material_names, NULL);
    }
    for (size_t i = 0; i < modelling->materials.count; i++) {
        kr_material material = modelling->materials.items[i];
        int32_t *textures[KR_MOST_MATERIAL_TEXTURES];
        for (size_t k = kr_material_textures(&material, textures); k-- > 0;) {
            int32_t own = *textures[k];
            *textures[k] =
                own >= 0 ? first_picture + own : (int32_t)prototype->textures.count - 2 - own;
        }
        KR_PUSH(prototype->materials, material);
        KR_PUSH(prototype->material_names, modelling->material_names.items[i]);
    }
    for (size_t i = 0; i < prototype->solids.count; i++) {
        renumber(&prototype->solids.items[i].solid.material, first);
    }
    for (size_t i = 0; i < prototype->triangles.count; i++) {
        renumber(&prototype->triangles.items[i].material, first);
    }
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        renumber(&prototype->nodes.items[i].paint, first);
    }
}
