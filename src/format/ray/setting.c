// The camera, the lights and the global colours. Only the top-level file's count.
#include "base/limits.h"
#include "format/ray/parser.h"

enum { CAMERA_UP = 6, CAMERA_ANGLE = 9 };

bool kr_ray_is_first(kr_ray_parser *parser, kr_place *first) {
    if (!parser->top_level || parser->faulty) {
        return false;
    }
    if (first->source) {
        kr_log_warning(parser->log, "ignored-directive", parser->place, "only the first %s is used",
                       parser->directive->name);
        return false;
    }
    *first = parser->place;
    return true;
}

static double read_height_angle(kr_ray_parser *parser) {
    double angle = parser->numbers[CAMERA_ANGLE];
    kr_place place = kr_ray_argument(parser, CAMERA_ANGLE);
    if (angle <= 0 || angle >= 180) {
        kr_log_error(parser->log, "bad-value", place,
                     "the height angle must be between 0 and pi, in radians");
    } else if (angle >= KR_PI) {
        kr_log_warning(parser->log, "degrees-for-radians", place,
                       "a height angle of %g is too large for radians, so it "
                       "is read as degrees",
                       angle);
        return kr_radians(angle);
    }
    return angle;
}

void kr_ray_read_camera(kr_ray_parser *parser) {
    kr_setting *setting = &parser->prototype->setting;
    const double *n = parser->numbers;
    bool all_zero = true;
    for (size_t i = 0; i < parser->number_count; i++) {
        all_zero &= n[i] == 0;
    }
    if (all_zero || !kr_ray_is_first(parser, &setting->camera_place)) {
        return;
    }
    kr_vec3 forward = kr_vec3_unit(kr_vec3_from_doubles(n + 3));
    kr_vec3 up = kr_vec3_unit(kr_vec3_from_doubles(n + CAMERA_UP));
    if (kr_vec3_length(forward) == 0) {
        kr_log_error(parser->log, "bad-value", kr_ray_argument(parser, 3),
                     "the camera's direction is zero");
        return;
    }
    if (kr_vec3_length(kr_vec3_cross(forward, up)) < 1e-9) {
        kr_log_warning(parser->log, "camera-up", kr_ray_argument(parser, CAMERA_UP),
                       "the camera's up is zero or along its direction, so another is used");
    }
    setting->camera =
        kr_camera_make(kr_vec3_from_doubles(n), forward, up, read_height_angle(parser));
    setting->has_camera = true;
}

void kr_ray_read_colour(kr_ray_parser *parser) {
    kr_setting *setting = &parser->prototype->setting;
    bool ambient = parser->directive->variant == KR_READ_AMBIENT;
    if (kr_ray_is_first(parser, ambient ? &parser->first_ambient : &parser->first_background)) {
        *(ambient ? &setting->ambient : &setting->background) =
            kr_vec3_from_doubles(parser->numbers);
    }
}

// These three read at `*next`, and move it on.
static kr_vec3 take_vector(const kr_ray_parser *parser, size_t *next) {
    *next += 3;
    return kr_vec3_from_doubles(parser->numbers + *next - 3);
}

static kr_vec3 take_direction(const kr_ray_parser *parser, size_t *next) {
    kr_vec3 direction = kr_vec3_unit(take_vector(parser, next));
    if (kr_vec3_length(direction) == 0) {
        kr_log_warning(parser->log, "zero-direction", kr_ray_argument(parser, *next - 3),
                       "the light's direction is zero, so it shines on nothing");
    }
    return direction;
}

static kr_vec3 take_attenuation(const kr_ray_parser *parser, size_t *next) {
    kr_vec3 attenuation = take_vector(parser, next);
    if (kr_vec3_largest(attenuation) == 0) {
        kr_log_warning(parser->log, "zero-attenuation", kr_ray_argument(parser, *next - 3),
                       "an attenuation of 0 0 0 would be endlessly bright, so 1 0 0 is used");
        attenuation.x = 1;
    }
    return attenuation;
}

static double read_cutoff(const kr_ray_parser *parser, size_t index) {
    double cutoff = parser->numbers[index];
    if (cutoff < 0 || cutoff > KR_PI / 2 + 0.01) { // people write 1.571
        kr_log_warning(parser->log, "cutoff-range", kr_ray_argument(parser, index),
                       "a cutoff of %g is clamped to 0..pi/2: it is the half angle, in radians",
                       cutoff);
    }
    return kr_clamp(cutoff, 0, KR_PI / 2);
}

static kr_light make_light(const kr_ray_parser *parser) {
    int variant = parser->directive->variant;
    kr_light light = {.kind = variant == KR_READ_SPHERE_LIGHT ? KR_LIGHT_POINT
                                                              : (kr_light_kind)variant};
    size_t next = 0;
    if (parser->number_count == parser->directive->numbers[0]) {
        light.diffuse = light.specular = take_vector(parser, &next);
    } else {
        light.ambient = take_vector(parser, &next);
        light.diffuse = take_vector(parser, &next);
        light.specular = take_vector(parser, &next);
    }
    if (light.kind == KR_LIGHT_DIRECTIONAL) {
        light.direction = take_direction(parser, &next);
        light.attenuation.x = 1;
        return light;
    }
    light.position = take_vector(parser, &next);
    if (variant == KR_READ_SPHERE_LIGHT) {
        light.radius = fabs(parser->numbers[next++]);
    } else if (light.kind == KR_LIGHT_SPOT) {
        light.direction = take_direction(parser, &next);
    }
    light.attenuation = take_attenuation(parser, &next);
    if (light.kind == KR_LIGHT_SPOT) {
        light.cutoff = read_cutoff(parser, next);
        light.dropoff = parser->numbers[next + 1];
    }
    return light;
}

void kr_ray_add_light(kr_ray_parser *parser, kr_light light) {
    if (!parser->top_level || parser->faulty) {
        return;
    }
    if (parser->prototype->setting.lights.count < KR_MAX_LIGHTS) {
        KR_PUSH(parser->prototype->setting.lights, light);
    } else if (!parser->abandoned) {
        kr_log_error(parser->log, "limit", parser->place, "the scene passes the limit of %d lights",
                     KR_MAX_LIGHTS);
        parser->abandoned = true;
    }
}

void kr_ray_read_light(kr_ray_parser *parser) {
    parser->counts[KR_COUNT_LIGHTS].found++;
    if (parser->top_level && !parser->faulty) {
        kr_ray_add_light(parser, make_light(parser));
    }
}
