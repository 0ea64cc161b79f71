// The simulation, its emitters and its springs.
#include "format/shot/parts.h"

#define MOST KR_MAX_SHOT_NUMBER
#define WORLD_KEYS "gravity", "wind", "turbulence", "floor", "collide", "bounce", "friction", "flat"
#define SYSTEM_KEYS WORLD_KEYS, "on", "mass", "drag", "attractors", "colour", "radius", "material"

enum { MOST_SYSTEMS = 256, MOST_ATTRACTORS = 64 };

static void read_turbulence(kr_shot_reader *r, const cJSON *value, kr_system *system) {
    static const char *const keys[] = {"strength", "size", "rate", NULL};
    if (!cJSON_IsObject(value)) {
        kr_json_read_number(&r->json, value, 0, MOST, &system->turbulence);
    } else if (kr_json_check_object(&r->json, value, keys)) {
        kr_shot_read_number(r, value, "strength", 0, MOST, &system->turbulence);
        kr_shot_read_number(r, value, "size", 1e-9, MOST, &system->eddy_size);
        kr_shot_read_number(r, value, "rate", 0, 1e6, &system->eddy_rate);
    }
}

// What "simulation" sets for all, and each may set again.
static void read_world(kr_shot_reader *r, const cJSON *object, kr_system *system) {
    kr_shot_read_vector(r, object, "gravity", &system->gravity);
    kr_shot_read_channel(r, object, "wind", KR_DIRECTION, &system->wind);
    read_turbulence(r, kr_json_member(object, "turbulence"), system);
    if (cJSON_IsFalse(kr_json_member(object, "floor"))) {
        system->floor = -INFINITY;
    } else {
        kr_shot_read_number(r, object, "floor", -MOST, MOST, &system->floor);
    }
    const cJSON *collide = kr_json_member(object, "collide");
    if (collide) {
        system->hits_scene = cJSON_IsTrue(collide);
        system->obstacles = (kr_joint_links){0};
    }
    if (!cJSON_IsBool(collide)) {
        kr_shot_read_joints(r, object, "collide", &system->obstacles);
    }
    kr_shot_read_flag(r, object, "flat", &system->is_flat);
    kr_shot_read_number(r, object, "bounce", 0, 1, &system->bounce);
    kr_shot_read_number(r, object, "friction", 0, 1e3, &system->friction);
}

static void read_attractors(kr_shot_reader *r, const cJSON *all, kr_system *system) {
    static const char *const keys[] = {"on", "at", "strength", "radius", "falloff", NULL};
    static const char *const falloffs[] = {"none", "linear", "square", NULL};
    bool fits =
        all && kr_json_expect(&r->json, all,
                              cJSON_IsArray(all) && cJSON_GetArraySize(all) <= MOST_ATTRACTORS,
                              "a list of at most 64 attractors");
    KR_JSON_FOR_EACH(object, fits ? all : NULL) {
        kr_attractor attractor = {.point = KR_NONE, .strength = 1, .radius = 0.1};
        kr_json_check_object(&r->json, object, keys);
        kr_shot_read_joint(r, object, "on", &attractor.mount);
        kr_shot_read_channel(r, object, "at", KR_POSITION, &attractor.point);
        kr_shot_read_number(r, object, "strength", -MOST, MOST, &attractor.strength);
        kr_shot_read_number(r, object, "radius", 1e-9, MOST, &attractor.radius);
        kr_json_read_choice(&r->json, kr_json_member(object, "falloff"), falloffs,
                            &attractor.falloff);
        KR_PUSH(system->attractors, attractor);
    }
    KR_SHOT_KEEP(r, system->attractors);
}

static void read_system(kr_shot_reader *r, const cJSON *object, kr_system *system) {
    system->name = kr_shot_keep_text(r, object->string);
    system->place = kr_json_key_place(&r->json, object);
    read_world(r, object, system);
    kr_shot_read_joint(r, object, "on", &system->mount);
    kr_shot_read_number(r, object, "mass", 1e-9, MOST, &system->mass);
    kr_shot_read_number(r, object, "drag", 0, MOST, &system->drag);
    read_attractors(r, kr_json_member(object, "attractors"), system);
    kr_shot_read_channel(r, object, "colour", KR_COLOUR, &system->look.colour);
    kr_shot_read_channel(r, object, "radius", KR_RADIUS, &system->look.radius);
    kr_shot_read_name(r, object, "material", &system->look.material_name);
    kr_shot_check_pair(r, object, "material", "colour", false);
    const cJSON *wind = kr_json_member(object, "wind");
    if (wind && system->drag == 0) {
        kr_log_warning(r->json.log, "idle-setting", kr_json_key_place(&r->json, wind),
                       "wind acts through \"drag\", which is 0 here");
    }
}

static void read_range(kr_shot_reader *r, const cJSON *object, const char *key, double least,
                       double most, kr_range *range) {
    kr_shot_read_pair(r, object, key, least, most, &range->least, &range->most);
    *range = (kr_range){kr_min(range->least, range->most), kr_max(range->least, range->most)};
}

static int compare_bursts(const void *left, const void *right) {
    const kr_burst *a = left;
    const kr_burst *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (a->count > b->count) - (a->count < b->count);
}

static void read_bursts(kr_shot_reader *r, const cJSON *all, kr_emitter *emitter) {
    KR_JSON_FOR_EACH(item, kr_shot_check_collection(r, all, true) ? all : NULL) {
        kr_burst burst = {0};
        if (kr_json_expect(&r->json, item, cJSON_IsArray(item) && cJSON_GetArraySize(item) == 2,
                           "a burst: [time, count]") &&
            kr_json_read_number(&r->json, item->child, -KR_MAX_SECONDS, KR_MAX_SECONDS,
                                &burst.time) &&
            kr_json_read_number(&r->json, item->child->next, 0, KR_MAX_PARTICLES, &burst.count)) {
            KR_PUSH(emitter->bursts, burst);
        }
    }
    if (emitter->bursts.count > 1) {
        qsort(emitter->bursts.items, emitter->bursts.count, sizeof(kr_burst), compare_bursts);
    }
    KR_SHOT_KEEP(r, emitter->bursts);
}

static void read_look(kr_shot_reader *r, const cJSON *object, kr_look *look) {
    static const char *const looks[] = {"sphere", "spark", "smoke", NULL};
    int kind = KR_LOOK_SPHERE;
    kr_json_read_choice(&r->json, kr_json_member(object, "look"), looks, &kind);
    look->scene_file =
        kr_shot_read_file(r, kr_json_member(object, "scene"), &r->script->scene_files);
    look->kind = look->scene_file == KR_NONE ? (kr_look_kind)kind : KR_LOOK_SCENE;
    kr_shot_read_channel(r, object, "opacity", KR_WEIGHT, &look->opacity);
    kr_shot_read_number(r, object, "streak", 0, 10, &look->streak);
    static const char *const not_with_scene[] = {"look", "colour", "opacity", "material"};
    for (size_t i = 0; i < KR_COUNT(not_with_scene); i++) {
        kr_shot_check_pair(r, object, not_with_scene[i], "scene", false);
    }
    kr_shot_check_pair(r, object, "material", "opacity", false);
    if (kind != KR_LOOK_SPHERE) {
        kr_shot_check_pair(r, object, "material", "look", false);
    }
}

static void read_emitter(kr_shot_reader *r, const cJSON *object, kr_system *system) {
    static const char *const keys[] = {
        SYSTEM_KEYS,      "at",      "shape", "extent",  "direction", "spread",
        "speed",          "inherit", "life",  "rate",    "bursts",    "on_contact",
        "contact_height", "look",    "scene", "opacity", "streak",    NULL};
    static const char *const shapes[] = {"point", "cone", "disc", "sphere", NULL};
    static const double spreads[KR_EMIT_SPHERE + 1] = {[KR_EMIT_POINT] = 180, [KR_EMIT_CONE] = 20};
    kr_json_check_object(&r->json, object, keys);
    read_system(r, object, system);
    read_look(r, object, &system->look);
    int shape = KR_EMIT_CONE;
    kr_json_read_choice(&r->json, kr_json_member(object, "shape"), shapes, &shape);
    kr_emitter *e = &system->emitter;
    *e = (kr_emitter){(kr_emitter_shape)shape,
                      .direction = kr_vec3_make(0, 1, 0),
                      .inherit = 1,
                      .speed = {1, 1},
                      .life = {1, 1},
                      .rate = KR_NONE,
                      .contact_height = 0.01,
                      .radius = shape >= KR_EMIT_DISC ? 0.1 : 0,
                      .spread = spreads[shape]};
    kr_shot_read_vector(r, object, "at", &e->at);
    kr_shot_read_direction(r, object, "direction", &e->direction);
    kr_shot_read_number(r, object, "extent", 0, shape == KR_EMIT_POINT ? 0 : MOST, &e->radius);
    kr_shot_read_number(r, object, "spread", 0, 180, &e->spread);
    e->spread = kr_radians(e->spread);
    kr_shot_read_number(r, object, "inherit", -1e3, 1e3, &e->inherit);
    read_range(r, object, "speed", -MOST, MOST, &e->speed);
    read_range(r, object, "life", 1e-3, KR_MAX_SECONDS, &e->life);
    kr_shot_read_channel(r, object, "rate", KR_RATE, &e->rate);
    read_bursts(r, kr_json_member(object, "bursts"), e);
    kr_shot_read_number(r, object, "on_contact", 0, KR_MAX_PARTICLES, &e->contact_count);
    kr_shot_read_number(r, object, "contact_height", 1e-9, MOST, &e->contact_height);
    kr_shot_check_pair(r, object, "contact_height", "on_contact", true);
    if (e->rate == KR_NONE && !kr_json_member(object, "bursts") &&
        !kr_json_member(object, "on_contact")) {
        kr_log_error(r->json.log, "syntax", system->place,
                     "an emitter needs a \"rate\", \"bursts\" or \"on_contact\"");
    }
    if (e->contact_count > 0 && isinf(system->floor) && !system->hits_scene &&
        system->obstacles.count == 0) {
        kr_log_error(r->json.log, "syntax", system->place,
                     "\"on_contact\" needs a \"floor\", or shapes to \"collide\" with");
    }
}

static void read_lattice(kr_shot_reader *r, const cJSON *object, kr_system *system) {
    static const char *const keys[] = {SYSTEM_KEYS, "from",    "to",      "across",
                                       "end_on",    "links",   "pin",     "length",
                                       "stiffness", "bending", "damping", NULL};
    static const char *const pins[] = {"edge", "corners", NULL};
    kr_json_check_object(&r->json, object, keys);
    system->is_lattice = true;
    system->drag = 1;
    read_system(r, object, system);
    kr_lattice *l = &system->lattice;
    *l = (kr_lattice){.length = NAN, .stiffness = 1e6, .damping = 10};
    kr_shot_read_vector(r, object, "from", &l->from);
    kr_shot_read_vector(r, object, "to", &l->to);
    kr_shot_read_vector(r, object, "across", &l->across);
    kr_shot_read_joint(r, object, "end_on", &l->end_mount);
    bool is_sheet = kr_vec3_largest(l->across) > 0;
    system->look.kind = is_sheet ? KR_LOOK_CLOTH : KR_LOOK_STRAND;
    double along = 10;
    double across = 10;
    kr_shot_read_pair(r, object, "links", 1, KR_MAX_SPRING_MASSES - 1, &along, &across);
    l->rows = (size_t)along + 1;
    l->columns = is_sheet ? (size_t)across + 1 : 1;
    if (l->rows * l->columns > KR_MAX_SPRING_MASSES) {
        kr_log_error(r->json.log, "limit", system->place, "the sheet passes the limit of %d masses",
                     KR_MAX_SPRING_MASSES);
    }
    if (!l->end_mount.name && kr_vec3_distance(l->from, l->to) == 0) {
        kr_log_error(r->json.log, "bad-value", system->place,
                     "springs need a \"to\" that is not their \"from\"");
    }
    int pin = 0;
    l->pins_corners =
        kr_json_read_choice(&r->json, kr_json_member(object, "pin"), pins, &pin) && pin;
    kr_shot_read_number(r, object, "length", 1e-9, MOST, &l->length);
    kr_shot_read_number(r, object, "stiffness", 1e-9, MOST, &l->stiffness);
    kr_shot_read_number(r, object, "bending", 0, MOST, &l->bending);
    kr_shot_read_number(r, object, "damping", 0, MOST, &l->damping);
}

// Each starts as `common`, which is what "simulation" sets.
static void read_systems(kr_shot_reader *r, const char *key, const kr_system *common,
                         void (*read)(kr_shot_reader *r, const cJSON *object, kr_system *system)) {
    kr_physics *physics = &r->script->physics;
    kr_shot_entries entries = kr_shot_gather(r, key, false);
    for (size_t i = 0; i < entries.count; i++) {
        const cJSON *object = kr_shot_enter(r, entries.items[i]);
        if (physics->systems.count == MOST_SYSTEMS) {
            kr_log_error(r->json.log, "limit", kr_json_key_place(&r->json, object),
                         "the shot passes the limit of %d emitters and springs", MOST_SYSTEMS);
            break;
        }
        KR_PUSH(physics->systems, *common);
        read(r, object, &KR_LAST(physics->systems));
    }
    free(entries.items);
}

void kr_shot_read_physics(kr_shot_reader *r) {
    static const char *const keys[] = {WORLD_KEYS, "seed", "rate", "warm_up", NULL};
    kr_physics *physics = &r->script->physics;
    kr_system common = {
        .mass = 1,
        .gravity = kr_vec3_make(0, -9.81, 0),
        .wind = KR_NONE,
        .eddy_size = 1,
        .eddy_rate = 0.5,
        .floor = -INFINITY,
        .bounce = 0.4,
        .friction = 0.3,
        .look = {.colour = KR_NONE, .radius = KR_NONE, .opacity = KR_NONE, .streak = 0.03}};
    double seed = 1;
    physics->rate = 120;
    for (size_t file = 0; file < r->files.count; file++) {
        const cJSON *simulation = kr_shot_enter_member(r, file, "simulation");
        if (!simulation || !kr_json_check_object(&r->json, simulation, keys)) {
            continue;
        }
        read_world(r, simulation, &common);
        kr_shot_read_number(r, simulation, "seed", 0, MOST, &seed);
        kr_shot_read_number(r, simulation, "rate", 1, 1e5, &physics->rate);
        kr_shot_read_number(r, simulation, "warm_up", 0, KR_MAX_SECONDS, &physics->warm_up);
    }
    physics->seed = (uint64_t)seed;
    read_systems(r, "particles", &common, read_emitter);
    read_systems(r, "springs", &common, read_lattice);
    KR_SHOT_KEEP(r, physics->systems);
}
