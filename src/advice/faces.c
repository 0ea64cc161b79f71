// The tracer gives only colours, so a "survey" paints what is asked into them.
#include "advice/faces.h"

#include <string.h>

// What a survey's three levels hold.
enum {
    FACING,   // 0 where the shading normal points away from the camera
    MATERIAL, // its number, wrapped into 1..255
    NEARNESS
};

enum { MATERIAL_LEVELS = 256, LEAST_GAIN = 16 }; // the gain is in levels of brightness

#define ANY_COVER 0.02 // a shape that covers less of the view is not judged
#define MOST 0.5
#define NEARLY_ALL 0.9

typedef struct {
    const kr_probe *probe;
    size_t count;    // of pixels
    kr_picture seen; // a survey with the user's settings
    bool *covered;
    bool *flags; // working space, a flag a pixel
} inquiry;

static int material_level(size_t material) {
    return 1 + (int)(material % (MATERIAL_LEVELS - 1));
}

static int level_at(const kr_picture *survey, size_t index, int channel) {
    return survey->alpha[index] > 0 ? survey->pixels[3 * index + (size_t)channel] : 0;
}

// A glowing one is taken for a sky, which is seen from inside.
static bool is_meant_to_show_its_back(const kr_material *material) {
    return kr_material_is_glass(material) || material->alpha_mode != KR_ALPHA_OPAQUE ||
           material->sides == KR_SIDES_BOTH || material->is_unlit ||
           kr_vec3_largest(material->emissive) > kr_vec3_largest(material->diffuse);
}

static kr_material paint_for_survey(const kr_material *own, size_t index, int cleared_level) {
    kr_material paint = kr_material_default();
    if (material_level(index) == cleared_level) {
        paint.transparent = kr_vec3_splat(1);
        return paint;
    }
    paint.diffuse.at[FACING] = paint.ambient.at[NEARNESS] = 1;
    paint.emissive.at[MATERIAL] = material_level(index) / 255.0;
    paint.sides = own->sides;
    if (is_meant_to_show_its_back(own)) {
        paint.transparent = kr_vec3_splat(1e-6); // as glass it is never culled
    }
    return paint;
}

// The materials of `cleared_level` are seen through; 0 clears none.
static kr_picture survey(const kr_probe *probe, bool culls, int cleared_level) {
    const kr_snapshot *own = &probe->snapshot;
    double scale = kr_vec3_distance(own->camera.position, kr_bounds_centre(own->bounds));
    kr_light lights[] = {{.kind = own->camera.size > 0 ? KR_LIGHT_DIRECTIONAL : KR_LIGHT_POINT,
                          .diffuse = kr_vec3_splat(50), // grazing surfaces still show
                          .position = own->camera.position,
                          .direction = own->camera.forward,
                          .attenuation = kr_vec3_make(1, 0, 0)},
                         {.kind = KR_LIGHT_POINT,
                          .ambient = kr_vec3_splat(1),
                          .position = own->camera.position,
                          .attenuation = kr_vec3_make(1, scale > 0 ? 1 / scale : 0, 0)}};
    kr_probe painted = *probe;
    painted.snapshot.lights = lights;
    painted.snapshot.light_count = KR_COUNT(lights);
    painted.snapshot.ambient = painted.snapshot.background = kr_vec3_splat(0);
    painted.snapshot.sky = (kr_sky){0};
    painted.snapshot.materials = KR_NEW(kr_material, own->material_count);
    for (size_t i = 0; i < own->material_count; i++) {
        painted.snapshot.materials[i] = paint_for_survey(&own->materials[i], i, cleared_level);
    }
    painted.settings.depth = cleared_level > 0 ? 2 : 0; // into a wall and out of it
    painted.settings.cutoff = 0.01;
    painted.settings.shadows = painted.settings.two_sided = false;
    painted.settings.cull_back_faces = culls;
    kr_picture picture = kr_probe_trace(&painted);
    free(painted.snapshot.materials);
    return picture;
}

static bool is_camera_in_a_solid(const kr_snapshot *snapshot) {
    kr_ray ahead = {snapshot->camera.position, snapshot->camera.forward};
    for (size_t i = 0; i < snapshot->solids.count; i++) {
        const kr_solid *solid = &snapshot->solids.items[i];
        kr_affine inward = kr_affine_inverse(solid->frame);
        kr_crossing crossings[KR_MOST_CROSSINGS];
        int count = kr_solid_cross(solid, kr_ray_transform(&inward, ahead), crossings);
        if (count > 0 && crossings[0].distance < 0 && crossings[1].distance > 0) {
            return true;
        }
    }
    return false;
}

// Whether the pixels of `backs` are a wall, given what culling shows in their place. A mesh that
// is inside out has nothing behind it, or its own far side alone.
static bool hide_a_room(const inquiry *in, const bool *backs, const kr_picture *culled) {
    double of_view = kr_probe_share(in->probe, backs, in->covered, 1);
    if (of_view < 1 && is_camera_in_a_solid(&in->probe->snapshot)) {
        return false; // a solid with things inside it is a dome or a room, and not a wall
    }
    double of_shapes = kr_probe_share(in->probe, backs, in->covered, 0.1);
    for (size_t i = 0; i < in->count; i++) {
        in->flags[i] = culled->alpha[i] > 0;
    }
    double shows_any = kr_probe_share(in->probe, in->flags, backs, 0);
    for (size_t i = 0; i < in->count; i++) {
        in->flags[i] &= level_at(culled, i, MATERIAL) != level_at(&in->seen, i, MATERIAL);
    }
    bool shows_others = kr_probe_share(in->probe, in->flags, backs, 0) > 0;
    if (of_view >= NEARLY_ALL) {
        return shows_any > 0;
    }
    if (of_view >= MOST) {
        return shows_others && shows_any >= 0.25; // more than a floor that runs on behind a dome
    }
    return shows_others && of_view >= 0.25 && of_shapes >= 0.75 && shows_any >= MOST;
}

static bool warn_of_back_of_wall(const inquiry *in, kr_place place, kr_log *log) {
    kr_picture culled = survey(in->probe, true, 0);
    bool *backs = KR_NEW(bool, in->count);
    for (size_t i = 0; i < in->count; i++) {
        backs[i] =
            in->covered[i] && (culled.alpha[i] == 0 ||
                               memcmp(culled.pixels + 3 * i, in->seen.pixels + 3 * i, 3) != 0);
    }
    bool is_wall = hide_a_room(in, backs, &culled);
    if (is_wall) {
        kr_log_warning(log, "behind-wall", place,
                       "%.0f%% of what is seen is the back of a wall, which hides the scene; the "
                       "courses' viewer draws no back faces, so use --viewer, or --cull",
                       100 * kr_probe_share(in->probe, backs, in->covered, 0));
    }
    free(backs);
    kr_picture_release(&culled);
    return is_wall;
}

// Flags the back faces that would be much brighter if both sides were lit.
static void flag_dark_backs(const inquiry *in) {
    kr_probe trial = *in->probe;
    trial.settings.depth = 0;
    kr_picture one_sided = kr_probe_trace(&trial);
    trial.settings.two_sided = true;
    kr_picture two_sided = kr_probe_trace(&trial);
    for (size_t i = 0; i < in->count; i++) {
        int before = kr_probe_brightness(&one_sided, i);
        int gain = kr_probe_brightness(&two_sided, i) - before;
        in->flags[i] &= gain >= LEAST_GAIN && 2 * gain >= before;
    }
    kr_picture_release(&one_sided);
    kr_picture_release(&two_sided);
}

// Whether the flags cover much of one material, which is taken for one mesh.
static bool flags_spoil_a_material(const inquiry *in) {
    size_t flagged[MATERIAL_LEVELS] = {0};
    size_t shown[MATERIAL_LEVELS] = {0};
    for (size_t i = 0; i < in->count; i++) {
        int level = level_at(&in->seen, i, MATERIAL);
        flagged[level] += in->flags[i];
        shown[level]++;
    }
    double side = kr_min(in->seen.width, in->seen.height);
    for (int level = 1; level < MATERIAL_LEVELS; level++) {
        if ((double)flagged[level] >= kr_max(ANY_COVER * side * side, 0.3 * (double)shown[level])) {
            return true;
        }
    }
    return false;
}

static bool warn_of_inside_out(const inquiry *in, kr_place place, kr_log *log) {
    for (size_t i = 0; i < in->count; i++) {
        in->flags[i] = in->covered[i] && level_at(&in->seen, i, FACING) == 0;
    }
    if (kr_probe_share(in->probe, in->flags, in->covered, 1) < ANY_COVER) {
        return false;
    }
    flag_dark_backs(in);
    if (!flags_spoil_a_material(in) &&
        kr_probe_share(in->probe, in->flags, in->covered, 0.1) < 0.2) {
        return false;
    }
    kr_log_warning(log, "inside-out", place,
                   "%.0f%% of what is seen is dark because it is back faces, whose normals point "
                   "away from the camera: a mesh may be inside out; --two-sided lights both sides",
                   100 * kr_probe_share(in->probe, in->flags, in->covered, 0));
    return true;
}

static bool faces_a_light(const inquiry *in) {
    kr_probe trial = *in->probe;
    trial.settings.depth = 0;
    trial.settings.shadows = false;
    kr_picture lit = kr_probe_trace(&trial);
    kr_picture unlit = kr_probe_trace_unlit(&trial);
    bool differ = memcmp(lit.pixels, unlit.pixels, kr_picture_bytes(&lit)) != 0;
    kr_picture_release(&lit);
    kr_picture_release(&unlit);
    return differ;
}

// The level of the opaque, unglowing material that faces the camera in nearly all the view, or 0.
static int find_filling_material(const inquiry *in) {
    size_t middle =
        (size_t)(in->seen.height / 2) * (size_t)in->seen.width + (size_t)in->seen.width / 2;
    int level = level_at(&in->seen, middle, MATERIAL);
    for (size_t i = 0; i < in->count; i++) {
        in->flags[i] =
            level_at(&in->seen, i, MATERIAL) == level && level_at(&in->seen, i, FACING) > 0;
    }
    if (kr_probe_share(in->probe, in->flags, in->covered, 1) < NEARLY_ALL) {
        return 0;
    }
    const kr_snapshot *snapshot = &in->probe->snapshot;
    for (size_t i = 0; i < snapshot->material_count; i++) {
        const kr_material *material = &snapshot->materials[i];
        if (material_level(i) == level &&
            (kr_material_is_glass(material) || material->is_unlit ||
             material->alpha_mode != KR_ALPHA_OPAQUE || kr_vec3_largest(material->emissive) > 0)) {
            return 0;
        }
    }
    return level;
}

// A wall of boxes has a front on its outside too, so no flag sees through it.
static bool warn_of_outside_of_wall(const inquiry *in, kr_place place, kr_log *log) {
    int level = find_filling_material(in);
    if (level == 0 || faces_a_light(in)) {
        return false;
    }
    kr_picture behind = survey(in->probe, in->probe->settings.cull_back_faces, level);
    for (size_t i = 0; i < in->count; i++) {
        in->flags[i] &= level_at(&behind, i, MATERIAL) > 0;
    }
    bool hides = kr_probe_share(in->probe, in->flags, in->covered, 1) > 0;
    if (hides) {
        kr_log_warning(log, "outside-wall", place,
                       "the view is filled by the unlit outside of a wall, which hides the scene; "
                       "it faces the camera, so even --viewer draws it: move the camera past it");
    }
    kr_picture_release(&behind);
    return hides;
}

bool kr_advice_judge_faces(const kr_probe *probe, bool is_one_sided, kr_place place, kr_log *log) {
    const kr_draw_settings *settings = &probe->settings;
    inquiry in = {probe, kr_probe_pixel_count(probe), survey(probe, settings->cull_back_faces, 0),
                  NULL, KR_NEW(bool, kr_probe_pixel_count(probe))};
    in.covered = kr_probe_find_covered(&in.seen);
    // Whoever asks for both sides knows of the back faces.
    bool has_warned =
        !settings->cull_back_faces && !settings->two_sided && warn_of_back_of_wall(&in, place, log);
    if (!has_warned && is_one_sided) {
        has_warned = (!settings->two_sided && warn_of_inside_out(&in, place, log)) ||
                     warn_of_outside_of_wall(&in, place, log);
    }
    kr_picture_release(&in.seen);
    free(in.covered);
    free(in.flags);
    return has_warned;
}
