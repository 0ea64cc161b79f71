#include "gl/shadows.h"

enum { LAYERS_A_LIGHT = 2, LARGEST_SIZE = 2048, MEMORY_BYTES = 192 << 20, CUBE_FACES = 6 };

// Texels around what a map must hold, for filtering. shaders/shadows.glsl relies on it.
#define BORDER 3.0
// The steepest slope from its axis that a focus map takes in.
#define WIDEST_SLOPE 2.0

static GLuint create_layers(const kr_gl *gl, GLenum format, int size, size_t light_count) {
    GLuint texture = 0;
    gl->CreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
    gl->TextureStorage3D(texture, 1, format, size, size, (GLsizei)(LAYERS_A_LIGHT * light_count));
    kr_gl_set_filter(gl, texture, GL_LINEAR, GL_LINEAR);
    return texture;
}

kr_shadow_maps kr_shadow_maps_create(const kr_gl *gl, size_t light_count, bool tinted,
                                     int most_size) {
    double texels = MEMORY_BYTES / ((tinted ? 20.0 : 4.0) * LAYERS_A_LIGHT * (double)light_count);
    kr_shadow_maps maps = {.size =
                               (int)kr_min(kr_min(LARGEST_SIZE, most_size), sqrt(texels)) / 3 * 3};
    gl->CreateFramebuffers(1, &maps.framebuffer);
    maps.depths = create_layers(gl, GL_DEPTH_COMPONENT32F, maps.size, light_count);
    gl->TextureParameteri(maps.depths, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->TextureParameteri(maps.depths, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    gl->BindTextureUnit(KR_UNIT_SHADOW_DEPTHS, maps.depths);
    if (tinted) {
        maps.tints = create_layers(gl, GL_RGBA32F, maps.size, light_count);
        gl->BindTextureUnit(KR_UNIT_SHADOW_TINTS, maps.tints);
    }
    return maps;
}

static void start_layer(const kr_shadow_maps *maps, const kr_gl *gl, size_t layer) {
    gl->BindFramebuffer(GL_FRAMEBUFFER, maps->framebuffer);
    gl->NamedFramebufferTextureLayer(maps->framebuffer, GL_DEPTH_ATTACHMENT, maps->depths, 0,
                                     (GLint)layer);
    if (maps->tints) {
        gl->NamedFramebufferTextureLayer(maps->framebuffer, GL_COLOR_ATTACHMENT0, maps->tints, 0,
                                         (GLint)layer);
    }
    gl->Viewport(0, 0, maps->size, maps->size);
    gl->ClearColor(1, 1, 1, 0);
    gl->Clear(GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
}

static void draw_casters(const kr_shadow_maps *maps, kr_painter *painter, kr_frustum frustum,
                         unsigned without) {
    const kr_camera *axes = &frustum.camera;
    kr_gl_pass pass = {kr_frustum_project(frustum), .without = without | KR_DRAW_GLASS,
                       .is_mirrored =
                           kr_vec3_dot(kr_vec3_cross(axes->right, axes->up), axes->forward) > 0};
    const kr_gl *gl = painter->gl;
    gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    kr_painter_paint(painter, &pass);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    if (maps->tints) { // colours multiply, and the nearest depth stays
        gl->Enable(GL_BLEND);
        gl->BlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ONE, GL_ONE);
        gl->BlendEquationSeparate(GL_FUNC_ADD, GL_MAX);
        gl->DepthMask(GL_FALSE);
        pass.program = KR_PROGRAM_TINT;
        pass.with = KR_DRAW_GLASS;
        pass.without = without;
        kr_painter_paint(painter, &pass);
        gl->DepthMask(GL_TRUE);
        gl->Disable(GL_BLEND);
    }
}

// Adds the border. Returns a texel's size.
static float widen(kr_frustum *frustum, int size) {
    kr_vec3 reach = kr_bounds_reach(frustum->window);
    double texel = 2 * kr_max(reach.x, reach.y) / (size - 2 * BORDER);
    reach.x += BORDER * texel;
    reach.y += BORDER * texel;
    frustum->window = kr_bounds_around(kr_bounds_centre(frustum->window), reach);
    return (float)texel;
}

// Sets the window's sides around the box. Fails if it lies too wide of the axis.
static bool fit_window(kr_frustum *frustum, kr_bounds bounds) {
    kr_bounds seen = kr_bounds_empty();
    for (int corner = 0; corner < 8; corner++) {
        kr_vec3 p = kr_camera_coordinates(&frustum->camera, kr_bounds_corner(bounds, corner));
        if (frustum->perspective && !(p.z * WIDEST_SLOPE > kr_max(fabs(p.x), fabs(p.y)))) {
            return false;
        }
        seen = kr_bounds_add(seen, frustum->perspective ? kr_vec3_scale(p, 1 / p.z) : p);
    }
    seen.low.z = frustum->window.low.z;
    seen.high.z = frustum->window.high.z;
    frustum->window = seen;
    return true;
}

static kr_camera look_along(kr_vec3 position, kr_vec3 direction) {
    direction = kr_vec3_largest(direction) > 0 ? direction : kr_vec3_make(0, -1, 0);
    return kr_camera_make(position, direction, kr_vec3_make(0, 1, 0), 0);
}

// From the light, as deep as the whole scene, with sides at a slope of 1.
static kr_frustum light_frustum(const kr_draw_list *list, const kr_light *light) {
    kr_frustum frustum = {.window = {kr_vec3_make(-1, -1, 0), kr_vec3_make(1, 1, 0)},
                          .perspective = light->kind != KR_LIGHT_DIRECTIONAL};
    if (frustum.perspective) {
        kr_vec3 to_focus = kr_vec3_subtract(kr_bounds_centre(list->focus), light->position);
        frustum.camera = look_along(light->position, to_focus);
        kr_draw_list_measure_range(list, light->position, &frustum.window.low.z,
                                   &frustum.window.high.z);
        frustum.window.low.z /= 1 + WIDEST_SLOPE; // the near plane's corners are farther away
    } else {
        frustum.camera = look_along(kr_bounds_centre(list->bounds), light->direction);
        frustum.window.high.z = 1.1 * kr_bounds_radius(list->bounds);
        frustum.window.low.z = -frustum.window.high.z;
    }
    return frustum;
}

static void draw_cube(const kr_shadow_maps *maps, kr_painter *painter, kr_frustum frustum,
                      unsigned without, kr_shadow_lookup *lookup) {
    int size = maps->size / 3;
    kr_mat3 axes = kr_mat3_identity();
    lookup->texel_sizes[1] = widen(&frustum, size);
    for (int face = 0; face < CUBE_FACES; face++) {
        int axis = face % 3;
        frustum.camera.right = kr_mat3_row(&axes, (axis + 1) % 3);
        frustum.camera.up = kr_mat3_row(&axes, (axis + 2) % 3);
        frustum.camera.forward = kr_vec3_scale(kr_mat3_row(&axes, axis), face < 3 ? 1 : -1);
        painter->gl->Viewport(axis * size, face / 3 * size, size, size);
        draw_casters(maps, painter, frustum, without);
    }
    frustum.camera = (kr_camera){.right = kr_mat3_row(&axes, 0),
                                 .up = kr_mat3_row(&axes, 1),
                                 .forward = kr_mat3_row(&axes, 2)};
    lookup->wide = kr_frustum_project(frustum);
}

// Returns whether the map holds the whole focus, so that the wide one need not draw it.
static bool draw_focus(const kr_shadow_maps *maps, kr_painter *painter, const kr_light *light,
                       kr_frustum frustum, kr_shadow_lookup *lookup) {
    kr_bounds focus = painter->list->focus;
    bool fitted = !kr_bounds_is_empty(focus) && fit_window(&frustum, focus);
    if (!fitted) {
        double slope = tan(light->cutoff);
        if (light->kind != KR_LIGHT_SPOT || slope <= 0 || slope > WIDEST_SLOPE) {
            return false;
        }
        frustum.camera = look_along(light->position, light->direction);
        frustum.window.low = kr_vec3_make(-slope, -slope, frustum.window.low.z);
        frustum.window.high = kr_vec3_make(slope, slope, frustum.window.high.z);
    }
    lookup->texel_sizes[0] = widen(&frustum, maps->size);
    lookup->focus = kr_frustum_project(frustum);
    draw_casters(maps, painter, frustum, 0);
    return fitted;
}

kr_shadow_lookup kr_shadow_maps_draw(const kr_shadow_maps *maps, kr_painter *painter, size_t index,
                                     const kr_light *light) {
    kr_shadow_lookup lookup = {0};
    kr_frustum frustum = light_frustum(painter->list, light);
    start_layer(maps, painter->gl, LAYERS_A_LIGHT * index);
    unsigned without = draw_focus(maps, painter, light, frustum, &lookup) ? KR_DRAW_IN_FOCUS : 0;
    start_layer(maps, painter->gl, LAYERS_A_LIGHT * index + 1);
    if (frustum.perspective) {
        draw_cube(maps, painter, frustum, without, &lookup);
    } else {
        fit_window(&frustum, painter->list->bounds);
        lookup.texel_sizes[1] = widen(&frustum, maps->size);
        lookup.wide = kr_frustum_project(frustum);
        draw_casters(maps, painter, frustum, without);
    }
    return lookup;
}
