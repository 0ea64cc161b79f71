#include "gl/raster.h"

#include "gl/canvas.h"
#include "gl/shadows.h"
#include "gl/sprites.h"
#include "image/sample_pattern.h"

#include <limits.h>

// The one count of samples that every driver multisamples with.
enum { MULTISAMPLES = 4 };

// For a lens or soft shadows: by default, and whatever the settings say.
enum { BLURRED_PASSES = 16, LEAST_BLURRED_PASSES = 4 };

// Across a shadow map of CSG, for each pixel across the picture, which counts as at least so wide.
enum { TEXELS_A_PIXEL = 6, LEAST_PIXELS = 128 };

// One of the drawings that are averaged. Each has its own place in the pixel, on the lens and on
// the lights.
typedef struct {
    int index, count;
} pass;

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
    kr_draw_list list;             // of the last pass
    const kr_raster_frame *loaded; // whose pass that was; it may be gone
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
    if (settings->occlusion > 0) {
        kr_log_warning(log, "not-in-renderer", KR_NOWHERE,
                       "--renderer gl draws no ambient occlusion; the ray tracer does");
    }
    if (settings->passes) {
        kr_log_warning(log, "not-in-renderer", KR_NOWHERE,
                       "--renderer gl draws no passes, so they are black; the ray tracer does");
    }
    r->geometry = kr_gl_geometry_create(&r->gl, assets, settings->complexity);
    r->context.set_current(&r->context, false);
    return KR_OK;
}

void kr_raster_destroy(kr_raster *raster) {
    if (raster) {
        kr_draw_list_release(&raster->list);
        kr_canvas_release(&raster->canvas);
        kr_painter_release(&raster->painter);
        kr_gl_geometry_release(&raster->geometry);
        kr_gl_context_close(&raster->context);
        free(raster);
    }
}

static bool has_soft_shadows(const kr_draw_settings *settings) {
    return settings->shadows && settings->softness > 0;
}

static bool has_masks(const kr_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->material_count; i++) {
        if (snapshot->materials[i].alpha_mode == KR_ALPHA_MASK) {
            return true;
        }
    }
    return false;
}

// Cutting CSG costs for every texel, so a small picture of it gets small maps.
static int limit_shadow_maps(const kr_draw_settings *settings, const kr_snapshot *snapshot) {
    if (snapshot->assets->csg_nodes.count == 0) {
        return INT_MAX;
    }
    return TEXELS_A_PIXEL * (int)kr_max(LEAST_PIXELS, kr_max(settings->width, settings->height));
}

// It looks at nothing that differs between frames, so a frame is the same alone as in a film.
static void start(kr_raster *r, const kr_snapshot *snapshot) {
    const kr_draw_settings *settings = &r->settings;
    bool has_glass = snapshot->film_has_glass;
    // Glass, masks and CSG decide fragment by fragment, which multisampling cannot smooth.
    // Blur takes many passes anyway.
    bool multisampled = settings->samples % MULTISAMPLES == 0 && !has_glass &&
                        !has_masks(snapshot) && snapshot->assets->csg_nodes.count == 0 &&
                        settings->shutter == 0 && !has_soft_shadows(settings);
    r->canvas = kr_canvas_create(&r->gl, settings->width, settings->height,
                                 multisampled ? MULTISAMPLES : 1);
    if (snapshot->sky.picture) {
        r->gl.BindTextureUnit(KR_UNIT_PANORAMA,
                              kr_gl_upload_picture(&r->gl, snapshot->sky.picture, false));
    }
    bool shadows = settings->shadows && snapshot->light_count > 0;
    if (shadows) {
        r->shadow_maps = kr_shadow_maps_create(&r->gl, snapshot->light_count, has_glass,
                                               limit_shadow_maps(settings, snapshot));
    }
    r->painter = kr_painter_create(&r->gl, snapshot->assets, settings,
                                   kr_programs_create(&r->gl, snapshot, settings, r->log));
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
        refraction |= kr_material_bends_light(material);
    }
    for (size_t i = 0;
         r->settings.shadows && r->settings.softness == 0 && i < list->snapshot->light_count; i++) {
        soft_shadows |= kr_light_made_round(list->snapshot->lights[i]).radius > 0;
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
        kr_log_note(r->log, "not-in-renderer", KR_NOWHERE,
                    "--renderer gl draws no %s; the ray tracer does", features);
        free(features);
        r->told_of_differences = true;
    }
    if (list->has_uncut_csg && !r->told_of_uncut_csg) {
        kr_log_warning(
            r->log, "not-in-renderer", KR_NOWHERE,
            "--renderer gl draws CSG of more than %d solids uncut; the ray tracer cuts it",
            KR_MOST_GL_CSG_LEAVES);
        r->told_of_uncut_csg = true;
    }
}

// To a point of the disc that it shows to what is in view.
static kr_light shift_light(kr_light light, const kr_draw_list *list, double softness,
                            kr_sample_point on_disc) {
    kr_vec3 target = kr_bounds_centre(kr_bounds_is_empty(list->focus) ? list->bounds : list->focus);
    bool directional = light.kind == KR_LIGHT_DIRECTIONAL;
    kr_vec3 way = directional ? light.direction : kr_vec3_subtract(target, light.position);
    double distance = kr_vec3_length(way);
    if (!(distance > 0)) {
        return light;
    }
    kr_camera axes = kr_camera_make(light.position, way, kr_vec3_make(0, 1, 0), 0);
    kr_vec3 shift =
        kr_vec3_scale(kr_vec3_add_scaled(kr_vec3_scale(axes.right, on_disc.x), axes.up, on_disc.y),
                      light.radius > 0 ? light.radius : distance * tan(softness));
    if (directional) {
        light.direction = kr_vec3_unit(kr_vec3_add(way, shift));
    } else {
        light.position = kr_vec3_add(light.position, shift);
    }
    return light;
}

static void set_up_lights(kr_raster *r, const kr_draw_list *list, pass now) {
    size_t count = list->snapshot->light_count;
    gl_light *lights = KR_NEW(gl_light, count + 1); // no buffer may be empty
    for (size_t i = 0; i < count; i++) {
        kr_light light =
            kr_light_in_space(kr_light_made_round(list->snapshot->lights[i]), &list->space);
        if (has_soft_shadows(&r->settings)) {
            int index = (now.index + (int)(i + 1) * (now.count / 3)) % now.count;
            light =
                shift_light(light, list, r->settings.softness, kr_sample_disc(index, now.count));
        }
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

// Moves the eye across the lens, and turns the view so that the plane in focus stands still.
static void shift_on_lens(kr_frustum *frustum, kr_sample_point on_disc) {
    kr_camera *camera = &frustum->camera;
    kr_vec3 shift = kr_vec3_scale(kr_vec3_make(on_disc.x, on_disc.y, 0), camera->aperture / 2);
    kr_vec3 move = kr_vec3_add_scaled(kr_vec3_scale(camera->right, shift.x), camera->up, shift.y);
    camera->position = kr_vec3_add(camera->position, move);
    if (frustum->perspective) {
        frustum->window.low = kr_vec3_add_scaled(frustum->window.low, shift, -1 / camera->focus);
        frustum->window.high = kr_vec3_add_scaled(frustum->window.high, shift, -1 / camera->focus);
    } else {
        *camera = kr_camera_make(camera->position,
                                 kr_vec3_add_scaled(camera->forward, move, -1 / camera->focus),
                                 camera->up, 0);
    }
}

static kr_frustum find_frustum(const kr_raster *r, const kr_draw_list *list, pass now) {
    double high = kr_camera_half_height(&list->camera);
    double pixel = 2 * high / r->settings.height;
    double wide = pixel * r->settings.width / 2;
    // A multisampled pass's samples already stand apart, and need only be shifted that far.
    double shift = r->canvas.resolved ? pixel / 2 : pixel;
    kr_sample_point point = kr_sample_spread(now.index, now.count);
    kr_vec3 centre = kr_vec3_make((point.x - 0.5) * shift, (0.5 - point.y) * shift, 0);
    kr_frustum frustum = {list->camera, kr_bounds_around(centre, kr_vec3_make(wide, high, 0)),
                          list->camera.size == 0};
    if (list->camera.aperture > 0) {
        shift_on_lens(&frustum, kr_sample_disc(now.index, now.count));
    }
    kr_draw_list_measure_range(list, frustum.camera.position, &frustum.window.low.z,
                               &frustum.window.high.z);
    frustum.window.low.z *=
        frustum.perspective / kr_vec3_length(kr_vec3_make(wide + pixel, high + pixel, 1));
    return frustum;
}

static void draw_pass(kr_raster *r, const kr_draw_list *list, pass now) {
    const kr_snapshot *snapshot = list->snapshot;
    kr_frustum frustum = find_frustum(r, list, now);
    kr_canvas_clear(&r->canvas, snapshot->background);
    if ((snapshot->sky.has_zenith || snapshot->sky.picture) && !r->settings.alpha) {
        kr_screen_draw_sky(&r->screen, &frustum, snapshot);
    }
    kr_canvas_draw(&r->canvas, &r->painter, kr_frustum_project(frustum), &r->settings);
    kr_gl_sprites_draw(&r->sprites, &r->screen, &r->canvas, &frustum);
    kr_canvas_read(&r->canvas);
}

static int round_up(int count, size_t moments) {
    return (count + (int)moments - 1) / (int)moments * (int)moments;
}

int kr_raster_most_passes(const kr_raster *raster) {
    const kr_draw_settings *settings = &raster->settings;
    return round_up((int)kr_max(settings->samples, BLURRED_PASSES),
                    settings->shutter > 0 ? (size_t)settings->moments : 1);
}

// As many at each moment.
static int count_passes(const kr_raster *r, const kr_raster_frame *frame) {
    bool chosen = r->settings.samples != KR_ADAPTIVE_SAMPLES;
    int count = chosen ? r->settings.samples : MULTISAMPLES;
    if (frame->moments->camera.aperture > 0 || has_soft_shadows(&r->settings)) {
        count = chosen ? (int)kr_max(count, LEAST_BLURRED_PASSES) : BLURRED_PASSES;
    } else if (r->canvas.resolved) {
        count /= MULTISAMPLES;
    }
    return round_up(count, frame->moment_count);
}

static void load_moment(kr_raster *r, const kr_raster_frame *frame, const kr_snapshot *snapshot) {
    kr_draw_list_release(&r->list);
    r->list = kr_draw_list_build(snapshot, &r->settings, &r->geometry);
    r->loaded = frame;
    tell_of_differences(r, &r->list);
    kr_painter_load(&r->painter, &r->list);
    kr_gl_sprites_load(&r->sprites, &r->canvas, snapshot);
}

// A moment's passes follow each other, so that they can share its draws and shadow maps.
static void draw_next_pass(kr_raster *r, const kr_raster_frame *frame, int count) {
    int passes_a_moment = count / (int)frame->moment_count;
    int moment = frame->passes_drawn / passes_a_moment;
    int turn = frame->passes_drawn % passes_a_moment;
    pass now = {moment + turn * (int)frame->moment_count, count};
    bool is_new = turn == 0 || r->loaded != frame;
    if (is_new) {
        load_moment(r, frame, &frame->moments[moment]);
    }
    if (is_new || has_soft_shadows(&r->settings)) {
        set_up_lights(r, &r->list, now);
    }
    draw_pass(r, &r->list, now);
}

// Adds the canvas to the sums. After the last pass, it leaves their mean there.
static void accumulate(const kr_canvas *canvas, kr_raster_frame *frame, uint32_t count) {
    size_t bytes = 4 * (size_t)canvas->width * (size_t)canvas->height;
    if (!frame->sums) {
        frame->sums = KR_NEW(uint32_t, bytes);
    }
    uint8_t *restrict pixels = canvas->pixels;
    uint32_t *restrict sums = frame->sums;
    for (size_t i = 0; i < bytes; i++) {
        sums[i] += pixels[i];
    }
    for (size_t i = 0; (uint32_t)frame->passes_drawn == count && i < bytes; i++) {
        pixels[i] = (uint8_t)((sums[i] + count / 2) / count);
    }
}

void kr_raster_frame_release(kr_raster_frame *frame) {
    free(frame->sums);
    frame->sums = NULL;
}

static bool check_for_faults(kr_raster *r) {
    GLenum fault = r->gl.GetError();
    if (fault != GL_NO_ERROR && !r->painter.programs.failed) {
        kr_log_error(r->log, "limit", KR_NOWHERE,
                     "OpenGL fails with error 0x%04X; the picture, a texture or the scene is "
                     "probably too large for this driver",
                     fault);
    }
    return fault == GL_NO_ERROR && !r->painter.programs.failed;
}

bool kr_raster_draw_pass(kr_raster *raster, kr_raster_frame *frame, kr_picture *picture) {
    if (frame->passes_drawn > 0 && frame->passes_drawn == count_passes(raster, frame)) {
        return true;
    }
    raster->context.set_current(&raster->context, true);
    if (!raster->started) {
        start(raster, frame->moments);
    }
    int count = count_passes(raster, frame);
    draw_next_pass(raster, frame, count);
    bool sound = check_for_faults(raster);
    raster->context.set_current(&raster->context, false);

    frame->passes_drawn++;
    if (count > 1) {
        accumulate(&raster->canvas, frame, (uint32_t)count);
    }
    if (frame->passes_drawn == count) {
        kr_picture_copy_rgba(picture, raster->canvas.pixels);
        kr_raster_frame_release(frame);
    }
    return sound;
}
