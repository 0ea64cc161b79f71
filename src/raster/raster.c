#include "raster/raster.h"

#include "image/sample_pattern.h"
#include "raster/canvas.h"
#include "raster/shadows.h"
#include "raster/sprites.h"

// The one count of samples that every driver multisamples with.
enum { MULTISAMPLES = 4 };

// As shaders/lights.glsl reads it.
typedef struct {
    float ambient[3], cutoff_cosine;
    float diffuse[3], dropoff;
    float specular[3], kind;
    float position[4], direction[4], attenuation[4];
    kr_shadow_lookup shadows;
} gl_light;

struct kr_raster {
    kr_log *log;
    kr_draw_settings settings;
    kr_gl_context context;
    kr_gl gl;
    kr_gl_geometry geometry;

    // From the first snapshot on.
    bool started;
    kr_painter painter;
    kr_canvas canvas;
    kr_shadow_maps shadow_maps; // their size is 0 if there are none
    kr_screen screen;
    kr_gl_sprites sprites;
    GLuint lights;
    int passes; // with the view shifted by less than a pixel, and averaged
    bool told_of_differences, told_of_uncut_csg;
};

kr_status kr_raster_create(const kr_assets *assets, const kr_draw_settings *settings,
                           size_t threads, kr_log *log, kr_raster **raster) {
    kr_raster *r = *raster = KR_NEW(kr_raster, 1);
    *r = (kr_raster){.log = log, .settings = *settings};
    if (!kr_gl_context_open(&r->context, settings->gl_context, threads, log)) {
        free(r);
        *raster = NULL;
        return KR_ERROR_USAGE;
    }
    kr_gl_load(&r->gl, &r->context);
    r->gl.ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE); // the top row is read first
    r->gl.Enable(GL_DEPTH_TEST);
    r->gl.DepthFunc(GL_GREATER);
    r->gl.ClearDepth(0);
    r->geometry = kr_gl_geometry_create(&r->gl, assets, settings->complexity);
    return KR_OK;
}

void kr_raster_destroy(kr_raster *raster) {
    if (raster) {
        kr_canvas_release(&raster->canvas);
        kr_painter_release(&raster->painter);
        kr_gl_geometry_release(&raster->geometry);
        kr_gl_context_close(&raster->context);
        free(raster);
    }
}

// It looks at nothing that differs between frames, so a frame is the same alone as in a film.
static void start(kr_raster *r, const kr_snapshot *snapshot) {
    const kr_draw_settings *settings = &r->settings;
    bool has_glass = snapshot->film_has_glass;
    // Glass and CSG decide fragment by fragment, which multisampling cannot smooth.
    int samples = settings->samples == KR_ADAPTIVE_SAMPLES ? MULTISAMPLES : settings->samples;
    bool multisampled =
        samples % MULTISAMPLES == 0 && !has_glass && snapshot->assets->csg_nodes.count == 0;
    r->passes = multisampled ? samples / MULTISAMPLES : samples;
    r->canvas = kr_canvas_create(&r->gl, settings->width, settings->height, samples / r->passes);
    bool shadows = settings->shadows && snapshot->light_count > 0;
    if (shadows) {
        r->shadow_maps = kr_shadow_maps_create(&r->gl, snapshot->light_count, has_glass);
    }
    r->painter = kr_painter_create(
        &r->gl, snapshot->assets, kr_programs_create(&r->gl, snapshot, shadows, has_glass, r->log));
    r->screen = kr_screen_create(&r->painter.programs);
    r->started = true;
}

static void tell_of_differences(kr_raster *r, const kr_draw_list *list) {
    bool mirrors = false;
    bool refraction = false;
    bool soft_shadows = false;
    for (size_t i = 0; r->settings.depth > 0 && i < list->draws.count; i++) {
        const kr_material *material =
            &list->snapshot->materials[list->draws.items[i].range.material];
        mirrors |= kr_vec3_largest(material->specular) > 0;
        refraction |= kr_material_is_glass(material) && material->refraction != 1;
    }
    for (size_t i = 0; r->settings.shadows && i < list->snapshot->light_count; i++) {
        soft_shadows |= list->snapshot->lights[i].radius > 0;
    }
    const char *missing[4] = {0};
    size_t count = 0;
    if (mirrors) {
        missing[count++] = "mirror reflections";
    }
    if (refraction) {
        missing[count++] = "refraction";
    }
    if (soft_shadows) {
        missing[count++] = "soft shadows";
    }
    if (count > 0 && !r->told_of_differences) {
        char *features = kr_text_list_choices(missing);
        kr_log_note(r->log, KR_NOWHERE, "--renderer gl draws no %s; the ray tracer does", features);
        free(features);
        r->told_of_differences = true;
    }
    if (list->has_uncut_csg && !r->told_of_uncut_csg) {
        kr_log_warning(
            r->log, KR_NOWHERE,
            "--renderer gl draws CSG of more than %d solids uncut; the ray tracer cuts it",
            KR_MOST_GL_CSG_LEAVES);
        r->told_of_uncut_csg = true;
    }
}

static void set_up_lights(kr_raster *r, const kr_draw_list *list) {
    size_t count = list->snapshot->light_count;
    gl_light *lights = KR_NEW(gl_light, count + 1); // no buffer may be empty
    for (size_t i = 0; i < count; i++) {
        kr_light light = kr_light_in_space(list->snapshot->lights[i], &list->space);
        lights[i] = (gl_light){.cutoff_cosine = (float)cos(light.cutoff),
                               .dropoff = (float)light.dropoff,
                               .kind = (float)light.kind};
        kr_vec3_to_floats(light.ambient, lights[i].ambient);
        kr_vec3_to_floats(light.diffuse, lights[i].diffuse);
        kr_vec3_to_floats(light.specular, lights[i].specular);
        kr_vec3_to_floats(light.position, lights[i].position);
        kr_vec3_to_floats(light.direction, lights[i].direction);
        kr_vec3_to_floats(light.attenuation, lights[i].attenuation);
        if (r->shadow_maps.size > 0 && list->draws.count > 0) {
            lights[i].shadows = kr_shadow_maps_draw(&r->shadow_maps, &r->painter, i, &light);
        }
    }
    kr_gl_upload(&r->gl, &r->lights, lights, (count + 1) * sizeof *lights);
    r->gl.BindBufferBase(count <= KR_FEW_LIGHTS ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER,
                         KR_BUFFER_LIGHTS, r->lights);
    free(lights);
}

static kr_frustum find_frustum(const kr_raster *r, const kr_draw_list *list, int pass) {
    double high = kr_camera_half_height(&list->camera);
    double pixel = 2 * high / r->settings.height;
    double wide = pixel * r->settings.width / 2;
    // A multisampled pass's samples already stand apart, and need only be shifted that far.
    double shift = r->canvas.resolved ? pixel / 2 : pixel;
    kr_sample_point point = kr_sample_spread(pass, r->passes);
    kr_vec3 centre = kr_vec3_make((point.x - 0.5) * shift, (0.5 - point.y) * shift, 0);
    kr_frustum frustum = {list->camera, kr_bounds_around(centre, kr_vec3_make(wide, high, 0)),
                          list->camera.size == 0};
    kr_draw_list_measure_range(list, list->camera.position, &frustum.window.low.z,
                               &frustum.window.high.z);
    frustum.window.low.z *=
        frustum.perspective / kr_vec3_length(kr_vec3_make(wide + pixel, high + pixel, 1));
    return frustum;
}

static void draw_passes(kr_raster *r, const kr_draw_list *list, kr_picture *picture) {
    size_t pixel_count = (size_t)picture->width * (size_t)picture->height;
    uint32_t *sums = r->passes > 1 ? KR_NEW(uint32_t, 4 * pixel_count) : NULL;
    for (int pass = 0; pass < r->passes; pass++) {
        kr_frustum frustum = find_frustum(r, list, pass);
        kr_canvas_draw(&r->canvas, &r->painter, kr_frustum_project(frustum), &r->settings);
        kr_gl_sprites_draw(&r->sprites, &r->screen, &r->canvas, &frustum);
        kr_canvas_read(&r->canvas);
        for (size_t i = 0; sums && i < 4 * pixel_count; i++) {
            sums[i] += r->canvas.pixels[i];
        }
    }
    uint32_t passes = (uint32_t)r->passes;
    for (size_t i = 0; sums && i < 4 * pixel_count; i++) {
        r->canvas.pixels[i] = (uint8_t)((sums[i] + passes / 2) / passes);
    }
    free(sums);
    kr_picture_copy_rgba(picture, r->canvas.pixels);
}

bool kr_raster_draw(kr_raster *raster, const kr_snapshot *snapshot, kr_picture *picture) {
    if (!raster->started) {
        start(raster, snapshot);
    }
    kr_draw_list list = kr_draw_list_build(snapshot, &raster->settings, &raster->geometry);
    tell_of_differences(raster, &list);
    kr_painter_load(&raster->painter, &list);
    kr_gl_sprites_load(&raster->sprites, &raster->canvas, snapshot);
    set_up_lights(raster, &list);
    draw_passes(raster, &list, picture);
    kr_draw_list_release(&list);
    GLenum fault = raster->gl.GetError();
    if (fault != GL_NO_ERROR && !raster->painter.programs.failed) {
        kr_log_error(raster->log, KR_NOWHERE,
                     "OpenGL fails with error 0x%04X; the picture, a texture or the scene is "
                     "probably too large for this driver",
                     fault);
    }
    return fault == GL_NO_ERROR && !raster->painter.programs.failed;
}
