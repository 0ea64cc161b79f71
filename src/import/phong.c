#include "import/phong.h"

// To the tracer every shiny surface is a mirror, which a highlight in these files does not mean.
#define MOST_SHINE 0.12

void kr_phong_apply(const kr_phong *phong, kr_material *material) {
    kr_map *opacity_map = &material->maps[KR_MAP_OPACITY];
    const kr_map *colour_map = &material->maps[KR_MAP_BASE_COLOUR];
    double opacity = phong->opacity;
    if (opacity_map->is_used || (opacity < 1 && colour_map->is_used)) {
        material->alpha_mode = KR_ALPHA_BLEND;
        material->alpha = opacity;
        opacity = 1;
    }
    // One picture in both roles means its alpha, which the colour map brings already.
    if (colour_map->is_used && opacity_map->texture == colour_map->texture) {
        *opacity_map = (kr_map){0};
    }
    material->ambient = material->diffuse = kr_vec3_scale(phong->diffuse, opacity);
    material->transparent = kr_vec3_splat(1 - opacity);
    material->emissive = phong->emissive;
    material->specular = kr_vec3_scale(phong->specular, phong->is_mirror ? 1 : MOST_SHINE);
    material->shininess = kr_clamp(phong->shininess, 10, 1000);
}
