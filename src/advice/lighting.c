#include "advice/lighting.h"

// In levels of brightness, 0..255.
enum { PALE = 170, WASHING_GAIN = 70, DARK = 100, LIGHTING_GAIN = 24 };

// The share of the shapes' pixels that mirrors must wash out.
#define WASHED_OUT 0.3
// Shapes count as at least this share of the view, so that one small mirror is no wash-out.
#define LEAST_COVER 0.2
// A material whose body colour and mirror add up to more gives back more light than it gets.
#define MOST_REFLECTANCE 1.1

typedef struct {
    kr_probe probe;
    kr_picture picture; // as the user will see it
    bool *covered;
    bool *flags; // working space, a flag a pixel
} inquiry;

// The share of the shapes that is pale, and much paler than in the trial.
static double measure_washing(const inquiry *in, const kr_probe *trial) {
    kr_picture other = kr_probe_trace(trial);
    for (size_t i = 0; i < kr_probe_pixel_count(trial); i++) {
        int level = kr_probe_brightness(&in->picture, i);
        in->flags[i] = level >= PALE && level - kr_probe_brightness(&other, i) >= WASHING_GAIN;
    }
    kr_picture_release(&other);
    return kr_probe_share(trial, in->flags, in->covered, LEAST_COVER);
}

static bool multiplies_light(const kr_material *material) {
    return kr_vec3_largest(kr_vec3_add(material->diffuse, material->specular)) > MOST_REFLECTANCE ||
           kr_vec3_largest(kr_vec3_add(material->ambient, material->specular)) > MOST_REFLECTANCE;
}

static double measure_without_mirrors(const inquiry *in, bool spares_true_mirrors) {
    kr_probe trial = in->probe;
    size_t count = trial.snapshot.material_count;
    kr_material *materials = kr_duplicate(trial.snapshot.materials, count, sizeof *materials);
    for (size_t i = 0; i < count; i++) {
        if (!spares_true_mirrors || multiplies_light(&materials[i])) {
            materials[i].specular = kr_vec3_splat(0);
        }
    }
    trial.snapshot.materials = materials;
    double share = measure_washing(in, &trial);
    free(materials);
    return share;
}

// A true mirror that shows a pale sky looks right. It is wrong where a painted surface does so,
// or where light piles up from bounce to bounce.
static double find_washed_share(const inquiry *in) {
    kr_probe trial = in->probe;
    trial.settings.depth = 0;
    double share = measure_washing(in, &trial);
    if (share < WASHED_OUT || measure_without_mirrors(in, true) >= WASHED_OUT) {
        return share;
    }
    trial.settings.depth = 1;
    bool piles_up = measure_washing(in, &trial) >= WASHED_OUT &&
                    measure_without_mirrors(in, false) >= WASHED_OUT; // and not through glass
    return piles_up ? share : 0;
}

static double measure_brighter_than(const inquiry *in, int level, double least_cover) {
    for (size_t i = 0; i < kr_probe_pixel_count(&in->probe); i++) {
        in->flags[i] = kr_probe_brightness(&in->picture, i) >= level;
    }
    return kr_probe_share(&in->probe, in->flags, in->covered, least_cover);
}

static bool warn_of_mirrors(const inquiry *in, kr_place place, kr_log *log) {
    if (in->probe.settings.depth == 0 ||
        measure_brighter_than(in, PALE, LEAST_COVER) < WASHED_OUT) {
        return false;
    }
    double share = find_washed_share(in);
    if (share >= WASHED_OUT) {
        kr_log_warning(log, "washed-out", place,
                       "%.0f%% of the scene burns out to white, or nearly, because every shiny "
                       "surface is a mirror to the ray tracer; --viewer draws it as the courses' "
                       "viewer does; or use --depth 0 --no-shadows, or --renderer gl",
                       100 * share);
    }
    return share >= WASHED_OUT;
}

// A closed room under a sun, or a light inside the model of its lamp.
static void warn_of_shadows(const inquiry *in, kr_place place, kr_log *log) {
    if (!in->probe.settings.shadows || measure_brighter_than(in, DARK, 0) > 0.1) {
        return;
    }
    kr_picture unlit = kr_probe_trace_unlit(&in->probe);
    kr_probe trial = in->probe;
    trial.settings.shadows = false;
    kr_picture unshadowed = kr_probe_trace(&trial);
    size_t lit_count = 0;
    for (size_t i = 0; i < kr_probe_pixel_count(&trial); i++) {
        int level = kr_probe_brightness(&in->picture, i);
        lit_count += level > kr_probe_brightness(&unlit, i);
        in->flags[i] = kr_probe_brightness(&unshadowed, i) - level >= LIGHTING_GAIN;
    }
    if (lit_count == 0 && kr_probe_share(&trial, in->flags, in->covered, LEAST_COVER) >= 0.5) {
        kr_log_warning(log, "all-in-shadow", place,
                       "all that is seen lies in shadow, since shapes enclose or block every "
                       "light; the courses' viewer casts no shadows, so use --viewer, or "
                       "--no-shadows");
    }
    kr_picture_release(&unlit);
    kr_picture_release(&unshadowed);
}

void kr_advice_judge_lighting(const kr_probe *probe, kr_place place, kr_log *log) {
    inquiry in = {*probe, kr_probe_trace(probe), NULL, KR_NEW(bool, kr_probe_pixel_count(probe))};
    in.covered = kr_probe_find_covered(&in.picture);
    if (!warn_of_mirrors(&in, place, log)) {
        warn_of_shadows(&in, place, log);
    }
    kr_picture_release(&in.picture);
    free(in.covered);
    free(in.flags);
}
