// From Phong's terms to physical ones. Phong's formula adds levels as a screen shows them, so the
// terms cannot be converted one by one: they are chosen so that lit and shaded surfaces both come
// out about as bright as the formula makes them.
#include "trace/path/prepared.h"

#include "model/light_encoding.h"

// The typical cosine at which a lit surface sees the brightest lamp, and each of the others.
#define KEY_COSINE 0.75
#define FILL_COSINE 0.4

// Of a lit surface's light, a plain sky may give this share, and lamps give at least this.
#define MOST_SKY 0.16
#define LEAST_LAMPS 0.35
// Ambient light stands for light that has bounced. In a scene with this level of it or more, real
// bounces are weakened to this share, or it would be counted twice.
#define FULL_AMBIENT 0.25
#define LEAST_BOUNCE 0.5
// A surface gives this share of the fill that it hides, or a closed room would have none.
#define INDOOR_SHARE 0.55
// Lamps are this much stronger than the formula's, for what occlusion and the tone curve take.
#define LAMP_GAIN 1.08
// A mirror keeps at least this level of the sky.
#define LEAST_MIRROR 0.2
// At a grazing angle it reflects up to this much more. A real one's would hide the colour beneath.
#define MOST_RIM 0.2

static double mean_of(kr_vec3 colour) {
    return (colour.x + colour.y + colour.z) / 3;
}

static kr_vec3 clamp_colour(kr_vec3 colour, double most) {
    for (int c = 0; c < 3; c++) {
        colour.at[c] = kr_max(0, kr_min(colour.at[c], most));
    }
    return colour;
}

static bool fades(const kr_light *light) {
    return light->kind != KR_LIGHT_DIRECTIONAL &&
           (light->attenuation.y != 0 || light->attenuation.z != 0);
}

// It gives about the same light everywhere.
static bool is_steady(const kr_light *light) {
    return light->kind != KR_LIGHT_SPOT && !fades(light);
}

static double constant_share(const kr_light *light) {
    return light->kind == KR_LIGHT_DIRECTIONAL ? 1 : 1 / kr_max(light->attenuation.x, 1e-6);
}

// The level that the steady lamps give a typical lit surface.
static kr_vec3 sum_steady_lamps(const kr_snapshot *snapshot) {
    kr_vec3 sum = kr_vec3_splat(0);
    double brightest = 0;
    for (size_t i = 0; i < snapshot->light_count; i++) {
        const kr_light *light = &snapshot->lights[i];
        if (!light->is_physical && is_steady(light)) {
            kr_vec3 level = clamp_colour(kr_vec3_scale(light->diffuse, constant_share(light)), 1e9);
            sum = kr_vec3_add(sum, level);
            brightest = kr_max(brightest, mean_of(level));
        }
    }
    double key_share = brightest > 0 ? brightest / mean_of(sum) : 0;
    return kr_vec3_scale(sum, FILL_COSINE + (KEY_COSINE - FILL_COSINE) * key_share);
}

// The share of a lamp's ambient light that stays near it, and so counts as part of its beam.
static double pooled_share(const kr_light *light) {
    if (light->kind == KR_LIGHT_SPOT) {
        return 0.8;
    }
    return fades(light) ? 0.25 : 0;
}

// What is left of a lamp's level at the origin, about which most scenes are built. Anything that
// followed the camera or the shapes would make the light drift during a film.
static double typical_share(const kr_light *light) {
    double distance = kr_vec3_length(light->position);
    kr_vec3 k = light->attenuation;
    return fades(light) ? 1 / kr_max(k.x + distance * (k.y + distance * k.z), 0.7)
                        : constant_share(light);
}

static kr_vec3 sum_ambient(const kr_snapshot *snapshot) {
    kr_vec3 sum = snapshot->ambient;
    for (size_t i = 0; i < snapshot->light_count; i++) {
        const kr_light *light = &snapshot->lights[i];
        double share = typical_share(light) * (1 - pooled_share(light));
        sum = kr_vec3_add_scaled(sum, light->ambient, light->is_physical ? 0 : share);
    }
    return clamp_colour(sum, 1e9);
}

// How the materials' ambient colours compare with their diffuse ones.
static double ambient_over_diffuse(const kr_snapshot *snapshot) {
    double ambient = 0;
    double diffuse = 0;
    for (size_t i = 0; i < snapshot->material_count; i++) {
        const kr_material *material = &snapshot->materials[i];
        ambient += kr_max(0, kr_min(mean_of(material->ambient), mean_of(material->diffuse)));
        diffuse += kr_max(0, mean_of(material->diffuse));
    }
    return diffuse > 0 ? ambient / diffuse : 0;
}

// Lamps that are not steady only tell that the scene was not meant to be lit by its sky.
static double sum_local_lamps(const kr_snapshot *snapshot) {
    double sum = 0;
    for (size_t i = 0; i < snapshot->light_count; i++) {
        const kr_light *light = &snapshot->lights[i];
        sum += light->is_physical || is_steady(light) ? 0 : kr_max(0, mean_of(light->diffuse));
    }
    return sum;
}

static double find_sky_gain(kr_vec3 sky, kr_vec3 shaded, kr_vec3 lit, double lamps) {
    double allowed = kr_max(kr_vec3_largest(shaded), MOST_SKY * kr_vec3_largest(lit));
    double gain = kr_vec3_largest(sky) > allowed ? allowed / kr_vec3_largest(sky) : 1;
    return 1 + (gain - 1) * kr_min(1, 4 * lamps); // with no lamps, the sky is all that there is
}

kr_light_balance kr_phong_balance(const kr_snapshot *snapshot, kr_vec3 sky, bool is_panorama) {
    kr_light_balance balance = {.shown_ambient = sum_ambient(snapshot), .sky_gain = 1};
    balance.ambient_ratio = ambient_over_diffuse(snapshot);
    kr_vec3 ambient = clamp_colour(kr_vec3_scale(balance.shown_ambient, balance.ambient_ratio), 1);
    kr_vec3 steady = sum_steady_lamps(snapshot);
    double local = FILL_COSINE * kr_min(sum_local_lamps(snapshot), 1);
    kr_vec3 lamps = kr_vec3_add(steady, kr_vec3_splat(local));
    kr_vec3 shaded = kr_srgb_decode_colour(ambient);
    kr_vec3 lit = kr_srgb_decode_colour(clamp_colour(kr_vec3_add(ambient, lamps), 1.2));
    if (!is_panorama) {
        balance.sky_gain = find_sky_gain(sky, shaded, lit, mean_of(lamps));
    }
    balance.bounce_gain = 1 - (1 - LEAST_BOUNCE) * kr_min(1, mean_of(ambient) / FULL_AMBIENT);
    balance.shaded = shaded;
    balance.sky_level = kr_srgb_encode(kr_min(1, kr_vec3_largest(sky)));
    balance.lit_level = kr_min(1, mean_of(ambient) + mean_of(lamps));
    balance.steady_level = mean_of(steady);
    kr_vec3_to_floats(ambient, balance.curve.ambient);
    for (int c = 0; c < 3; c++) {
        double from_sky = balance.sky_gain * sky.at[c];
        balance.fill.at[c] = kr_max(from_sky, shaded.at[c]);
        balance.indoor.at[c] =
            INDOOR_SHARE *
            (is_panorama ? shaded.at[c] : kr_min(balance.fill.at[c], 2 * shaded.at[c]));
        balance.ambient.at[c] = balance.fill.at[c] - from_sky;
        // Lamps give way by half of what the sky adds, so that lit and shaded sides stay apart.
        double surplus =
            (balance.fill.at[c] - shaded.at[c]) / kr_max(lit.at[c] - shaded.at[c], 1e-6);
        balance.curve.trim[c] = (float)(LAMP_GAIN * kr_max(LEAST_LAMPS, 1 - 0.5 * surplus));
    }
    return balance;
}

void kr_phong_set_strength(const kr_light *light, const kr_light_balance *balance,
                           kr_path_lamp *lamp) {
    double pooled = pooled_share(light) * balance->ambient_ratio;
    kr_vec3 colour = clamp_colour(kr_vec3_add_scaled(light->diffuse, light->ambient, pooled), 1e9);
    double peak = kr_vec3_largest(colour);
    kr_vec3 specular = clamp_colour(light->specular, 1e9);
    double own = is_steady(light) ? KEY_COSINE * constant_share(light) * mean_of(colour) : 0;
    kr_vec3_to_floats(colour, lamp->colour);
    kr_vec3_to_floats(specular, lamp->specular);
    lamp->highlight = peak > 0 ? (float)kr_min(kr_vec3_largest(specular) / peak, 2) : 0;
    lamp->others = (float)kr_max(0, balance->steady_level - own);
    lamp->is_phong = true;
}

// `colour` in linear light, scaled so that its largest channel is `peak`.
static kr_vec3 with_peak(kr_vec3 colour, double peak) {
    kr_vec3 light = kr_srgb_decode_colour(colour);
    double largest = kr_vec3_largest(light);
    return kr_vec3_scale(light, largest > 0 ? peak / largest : 0);
}

// What the material shows with no lamp, beyond what the scene's fill gives it, becomes a glow. One
// with no glow of its own gets none for a small shortfall.
static kr_vec3 find_glow(const kr_material *material, kr_vec3 albedo,
                         const kr_light_balance *balance) {
    kr_vec3 own = clamp_colour(material->emissive, 1e3);
    kr_vec3 unlit = kr_material_glow(material, balance->shown_ambient);
    kr_vec3 filled;
    kr_vec3 glow;
    for (int c = 0; c < 3; c++) {
        double wanted = kr_srgb_decode(kr_max(own.at[c], kr_min(unlit.at[c], 1)));
        filled.at[c] = albedo.at[c] * balance->fill.at[c];
        glow.at[c] = kr_max(0, wanted - filled.at[c]);
    }
    double tolerated = kr_vec3_largest(own) > 0 ? 0 : 0.5 * mean_of(filled);
    return kr_vec3_scale(glow, kr_max(0, 1 - tolerated / kr_max(mean_of(glow), 1e-9)));
}

// The share of light that it mirrors. Under a bright sky it is weakened so far that the sky and the
// colour beneath together stay well below white.
static double find_mirror(const kr_material *material, const kr_light_balance *balance) {
    double level = kr_vec3_largest(clamp_colour(material->specular, 1));
    double beneath = balance->lit_level * kr_vec3_largest(clamp_colour(material->diffuse, 1));
    beneath += kr_vec3_largest(kr_material_glow(material, kr_vec3_splat(0)));
    double room = kr_max(1 - 1.25 * beneath, LEAST_MIRROR);
    return kr_srgb_decode(kr_min(level, room / kr_max(balance->sky_level, 1e-6)));
}

static void set_polish(kr_path_material *physical, const kr_material *material) {
    kr_vec3 specular = clamp_colour(material->specular, 1);
    double level = kr_vec3_largest(specular);
    // A faint mirror is a polish, as blurred as its highlight is wide. A strong one stays sharp.
    double shininess = kr_max(material->shininess, 1);
    double blur = 0.22 / sqrt(sqrt(shininess)) * (1 - level) * (1 - level);
    physical->roughness = physical->transmission > 0 ? 0 : (float)blur;
    physical->shininess = (float)kr_min(shininess, 1e5);
    kr_vec3_to_floats(kr_vec3_scale(specular, 1 / sqrtf(physical->gain)), physical->highlight);
}

// The same light raises a high level by less than a low one. So a surface that is brighter without
// lamps than the scene's ambient light would make it must reflect more of theirs.
static kr_vec3 raise_albedo(kr_vec3 albedo, const kr_material *material,
                            const kr_light_balance *balance) {
    const double typical_level = 0.6;
    kr_vec3 diffuse = clamp_colour(material->diffuse, 1);
    kr_vec3 unlit = kr_material_glow(material, balance->shown_ambient);
    for (int c = 0; c < 3; c++) {
        double added = typical_level * diffuse.at[c];
        double usual = balance->curve.ambient[c] * diffuse.at[c];
        double own = kr_max(usual, kr_min(unlit.at[c], 1 - added));
        double gained = kr_srgb_decode(own + added) - kr_srgb_decode(own);
        double usually_gained = kr_srgb_decode(usual + added) - kr_srgb_decode(usual);
        albedo.at[c] *= usually_gained > 0 ? gained / usually_gained : 1;
    }
    return clamp_colour(albedo, 1);
}

// The layers of a physical material share out the light, and Phong's terms each take their own.
static void set_layers(kr_path_material *physical, const kr_material *material, kr_vec3 albedo,
                       double mirror, double through) {
    // The levels of a reflection and of what comes through add up too, where both show something.
    double boost = 1 + sqrt(mirror * through) / kr_max(mirror + through, 1e-6);
    mirror *= boost;
    through *= boost;
    double total = kr_max(1, kr_vec3_largest(albedo) + mirror + through);
    double opaque = kr_max(total - through, 1e-6);
    double head_on = kr_min(mirror / opaque, 1);
    kr_vec3_to_floats(with_peak(clamp_colour(material->specular, 1), head_on),
                      physical->reflectance);
    kr_vec3_to_floats(clamp_colour(kr_vec3_scale(albedo, 1 / kr_max(opaque - mirror, 1e-6)), 1),
                      physical->colour);
    double rim = kr_min(1.5 * sqrt(mirror), MOST_RIM);
    physical->grazing_reflectance = (float)kr_min(1, head_on + rim);
    physical->transmission = (float)(through / total);
    physical->gain = (float)total;
}

kr_path_material kr_phong_to_physical(const kr_material *material,
                                      const kr_light_balance *balance) {
    kr_path_material physical = {.flags = KR_PATH_IS_PHONG, .ior = 1};
    kr_vec3 diffuse = clamp_colour(material->diffuse, 1);
    kr_vec3 clear = clamp_colour(material->transparent, 1);
    kr_vec3 albedo = raise_albedo(kr_srgb_decode_colour(diffuse), material, balance);
    double through = kr_srgb_decode(kr_vec3_largest(clear));
    if (through > 0) {
        kr_vec3_to_floats(with_peak(clear, 1), physical.tint);
        bool is_pane = fabs(material->refraction - 1) < 0.01;
        physical.flags |= is_pane ? KR_PATH_IS_THIN : 0U;
        physical.ior = is_pane ? 1 : (float)material->refraction;
    }
    set_layers(&physical, material, albedo, find_mirror(material, balance), through);
    set_polish(&physical, material);
    kr_vec3_to_floats(find_glow(material, albedo, balance), physical.emission);
    return physical;
}

void kr_phong_match_glow(const kr_material *material, const kr_light_balance *balance,
                         kr_path_material *physical) {
    if (kr_vec3_largest(material->emissive) == 0 || kr_vec3_largest(balance->shown_ambient) == 0) {
        return;
    }
    kr_vec3 albedo = raise_albedo(kr_vec3_from_floats(physical->colour), material, balance);
    kr_vec3 glow = find_glow(material, albedo, balance);
    for (int c = 0; c < 3; c++) {
        physical->colour[c] = (float)albedo.at[c];
        physical->emission[c] = fmaxf(physical->emission[c], (float)kr_min(glow.at[c], 1));
    }
}
