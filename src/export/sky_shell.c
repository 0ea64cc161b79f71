#include "export/sky_shell.h"

#include "eval/framing.h"
#include "export/meshing.h"

enum { GRADIENT_WIDTH = 4, GRADIENT_HEIGHT = 512 };

// By latitude, as the renderers blend from the horizon's colour to the zenith's.
static kr_picture draw_gradient(kr_vec3 horizon, kr_vec3 zenith) {
    kr_picture picture = kr_picture_create(GRADIENT_WIDTH, GRADIENT_HEIGHT);
    for (int y = 0; y < picture.height; y++) {
        double lowness = 1 - kr_max(0, cos(KR_PI * (y + 0.5) / picture.height));
        kr_vec3 colour =
            kr_vec3_add_scaled(zenith, kr_vec3_subtract(horizon, zenith), pow(lowness, 3));
        for (int i = 0; i < 3 * picture.width; i++) {
            kr_picture_at(&picture, 0, y)[i] = kr_level_from_float((float)colour.at[i % 3]);
        }
    }
    return picture;
}

static kr_picture draw_sky(const kr_snapshot *first) {
    const kr_picture *panorama = first->sky.picture;
    if (!panorama) {
        return draw_gradient(first->background, first->sky.zenith);
    }
    kr_picture copy = kr_picture_create(panorama->width, panorama->height);
    kr_picture_paste(
        &copy,
        &(kr_picture){.width = copy.width, .height = copy.height, .pixels = panorama->pixels}, 0,
        0);
    return copy;
}

// About the camera, which then sees each part of the sky in its true direction.
static void build_dome(kr_sky_shell *sky_shell, kr_solid dome, kr_bounds film, kr_vec3 eye,
                       double turn) {
    double radius = kr_vec3_distance(eye, kr_bounds_centre(film)) + kr_bounds_radius(film);
    dome.kind = KR_SPHERE;
    dome.frame =
        (kr_affine){kr_mat3_diagonal(radius, radius, -radius), eye}; // a sky's middle is at -z
    sky_shell->surface = kr_export_room_surface(&dome);
    double margin = 0.5 / sky_shell->picture.height; // textures repeat, but the poles must not
    for (size_t i = 0; i < sky_shell->surface.vertices.count; i++) {
        float *uv = sky_shell->surface.vertices.items[i].uv;
        uv[0] += (float)remainder(turn / 360, 1);
        uv[1] = (float)kr_clamp(uv[1], margin, 1 - margin);
    }
}

// Round all that there ever is, and the camera, with room to spare.
static kr_bounds measure_film(const kr_export_request *request, const kr_snapshot *first,
                              kr_vec3 eye) {
    kr_bounds film = kr_framing_measure(request->evaluator->rig, request->seconds).scene;
    film = kr_bounds_add(kr_bounds_join(film, first->bounds), eye);
    double radius = kr_bounds_radius(film);
    kr_vec3 reach = kr_vec3_add(kr_bounds_reach(film), kr_vec3_splat(radius > 0 ? radius / 8 : 1));
    return kr_bounds_around(kr_bounds_centre(film), reach);
}

kr_sky_shell kr_sky_shell_create(const kr_export_request *request, kr_dialect dialect,
                                 const kr_snapshot *first, kr_vec3 eye) {
    kr_sky_shell sky_shell = {.material = kr_material_default()};
    bool has_sky = kr_export_has_sky(first);
    if (!has_sky && (dialect != KR_DIALECT_C || kr_vec3_largest(first->background) == 0)) {
        return sky_shell;
    }
    kr_bounds film = measure_film(request, first, eye);
    kr_vec3 reach = kr_bounds_reach(film);
    kr_solid shell = {
        .frame = {kr_mat3_diagonal(reach.x, reach.y, reach.z), kr_bounds_centre(film)},
        .kind = KR_BOX,
        .material = (uint32_t)first->material_count};
    sky_shell.material.transparent = kr_vec3_splat(1);
    sky_shell.material.emissive = has_sky ? kr_vec3_splat(1) : first->background;
    if (has_sky) {
        sky_shell.material.texture = (int32_t)first->assets->textures.count;
        sky_shell.picture = draw_sky(first);
        build_dome(&sky_shell, shell, film, eye, request->draw->sky_turn);
    } else {
        sky_shell.surface = kr_export_room_surface(&shell);
    }
    kr_log_note(request->log, "dialect", KR_NOWHERE,
                "%s, so a glowing shell named 'backdrop' stands round the scene",
                has_sky ? "the courses have no sky" : "dialect C has no background colour");
    return sky_shell;
}

void kr_sky_shell_release(kr_sky_shell *sky_shell) {
    kr_surface_release(&sky_shell->surface);
    kr_picture_release(&sky_shell->picture);
}
