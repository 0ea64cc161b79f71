#include "format/ray/modelling/lighting.h"

#include "format/ray/modelling/statement.h"
#include "scene/studio.h"

#define DEFAULT_VIEW_DEGREES 35
#define DEFAULT_SPOT_DEGREES 60
// How bright a spot's rim is, against its middle.
#define SPOT_RIM 0.05

// NULL if the statement is faulty.
static const kr_affine *find_placing(kr_ray_parser *parser) {
    const kr_anchor *anchor = &KR_LAST(parser->scopes).anchor;
    return kr_ray_require(parser, anchor->node == 0,
                          "to stand outside every joint; a shot file can hang one on a joint")
               ? &anchor->offset
               : NULL;
}

static kr_vec3 own_vector(const kr_ray_parser *parser) {
    return kr_vec3_from_doubles(kr_ray_statement(parser)->numbers.items);
}

// From the statement's own point to the one that it is aimed towards.
static kr_vec3 find_aim(kr_ray_parser *parser, const kr_affine *placing) {
    const kr_clause *towards = kr_ray_clause(parser, KR_CLAUSE_TOWARDS);
    kr_vec3 target = towards ? kr_vec3_from_doubles(towards->numbers) : kr_vec3_splat(0);
    kr_vec3 aim =
        kr_vec3_unit(kr_mat3_apply(&placing->linear, kr_vec3_subtract(target, own_vector(parser))));
    kr_ray_require(parser, kr_vec3_largest(aim) > 0, "to be aimed 'towards' some other point");
    return aim;
}

static double find_angle(kr_ray_parser *parser, double otherwise) {
    double degrees = kr_ray_clause_number(parser, KR_CLAUSE_ANGLE, otherwise);
    kr_ray_require(parser, degrees >= 0.001 && degrees < 180, "an angle between 0.001 and 180");
    return kr_radians(degrees);
}

void kr_ray_read_view(kr_ray_parser *parser) {
    kr_setting *setting = &parser->prototype->setting;
    const kr_affine *placing = find_placing(parser);
    if (!placing) {
        return;
    }
    kr_vec3 aim = find_aim(parser, placing);
    double angle = find_angle(parser, DEFAULT_VIEW_DEGREES);
    if (kr_ray_is_first(parser, &setting->camera_place)) {
        setting->camera = kr_camera_make(kr_affine_apply(placing, own_vector(parser)), aim,
                                         kr_vec3_make(0, 1, 0), angle);
        setting->has_camera = true;
    }
}

static kr_light make_light(const kr_ray_parser *parser, kr_light_kind kind) {
    kr_vec3 colour = kr_ray_clause_colour(parser, KR_CLAUSE_COLOUR, kr_vec3_splat(1));
    return (kr_light){
        .kind = kind, .diffuse = colour, .specular = colour, .attenuation = kr_vec3_make(1, 0, 0)};
}

void kr_ray_read_sun(kr_ray_parser *parser) {
    const kr_affine *placing = find_placing(parser);
    if (placing) {
        kr_light light = make_light(parser, KR_LIGHT_DIRECTIONAL);
        light.direction =
            kr_vec3_scale(kr_vec3_unit(kr_mat3_apply(&placing->linear, own_vector(parser))), -1);
        kr_ray_require(parser, kr_vec3_largest(light.direction) > 0, "a direction that is not 0");
        kr_ray_add_light(parser, light);
    }
}

static kr_light_kind choose_lamp_kind(const kr_ray_parser *parser) {
    if (kr_ray_clause(parser, KR_CLAUSE_SIZE)) {
        return KR_LIGHT_RECTANGLE;
    }
    bool is_aimed =
        kr_ray_clause(parser, KR_CLAUSE_TOWARDS) || kr_ray_clause(parser, KR_CLAUSE_ANGLE);
    return is_aimed ? KR_LIGHT_SPOT : KR_LIGHT_POINT;
}

void kr_ray_read_lamp(kr_ray_parser *parser) {
    const kr_affine *placing = find_placing(parser);
    if (!placing) {
        return;
    }
    const kr_clause *size = kr_ray_clause(parser, KR_CLAUSE_SIZE);
    kr_light light = make_light(parser, choose_lamp_kind(parser));
    double unit = cbrt(fabs(kr_mat3_determinant(placing->linear)));
    double reach = kr_max(1e-15, unit * kr_ray_clause_number(parser, KR_CLAUSE_REACH, INFINITY));
    light.position = kr_affine_apply(placing, own_vector(parser));
    light.radius = unit * kr_ray_clause_number(parser, KR_CLAUSE_RADIUS, 0);
    light.attenuation.z = 1 / (reach * reach);
    if (light.kind != KR_LIGHT_POINT) {
        light.direction = find_aim(parser, placing);
    }
    if (size) {
        light.width = unit * size->numbers[0];
        light.height = unit * size->numbers[size->count - 1];
        kr_ray_require(parser,
                       !kr_ray_clause(parser, KR_CLAUSE_ANGLE) &&
                           !kr_ray_clause(parser, KR_CLAUSE_RADIUS),
                       "no 'angle' or 'radius' beside a 'size', which makes it a rectangle");
    } else if (light.kind == KR_LIGHT_SPOT) {
        light.cutoff = find_angle(parser, DEFAULT_SPOT_DEGREES) / 2;
        light.dropoff = log(SPOT_RIM) / log(cos(light.cutoff));
    }
    kr_ray_add_light(parser, light);
}

void kr_ray_read_studio(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    const kr_affine *placing = find_placing(parser);
    if (!placing || !kr_ray_require_sizes(parser, 0)) {
        return;
    }
    kr_studio studio = kr_studio_make(statement->numbers.count ? statement->numbers.items[0] : 1);
    kr_setting *setting = &parser->prototype->setting;
    for (size_t i = 0; i < KR_COUNT(studio.lights); i++) {
        kr_light light = studio.lights[i];
        light.direction = kr_vec3_unit(kr_mat3_apply(&placing->linear, light.direction));
        kr_ray_add_light(parser, light);
    }
    setting->ambient = parser->first_ambient.source ? setting->ambient : studio.ambient;
    setting->background = parser->first_background.source ? setting->background : studio.background;
}
