// Looks, reaches, paths and the ground.
#include "format/shot/parts.h"

// By kr_constraint_kind: the key that makes it, and then all that may stand beside that.
static const char *const keys[KR_CONSTRAINT_KINDS][7] = {
    {"look_at", "joint", "weight", "offset", "axis", "limit"},
    {"reach", "joint", "weight", "offset", "bend"},
    {"path", "joint", "weight", "along", "axis"},
    {"ground", "joint", "weight", "footprint", "axis"},
    {"plant", "joint", "weight", "bend"}};

static void read_target(kr_shot_reader *r, const cJSON *object, kr_constraint *constraint) {
    const char *key = keys[constraint->kind][0];
    bool is_joint = cJSON_IsString(kr_json_member(object, key));
    if (is_joint) {
        kr_shot_read_joint(r, object, key, &constraint->target);
    } else if (kr_json_member(object, "offset")) {
        kr_log_error(r->json.log, "bad-value",
                     kr_json_key_place(&r->json, kr_json_member(object, "offset")),
                     "\"offset\" is only for a target that is a joint");
    }
    kr_shot_read_channel(r, object, is_joint ? "offset" : key, KR_POSITION, &constraint->point);
}

static void read_constraint(kr_shot_reader *r, const cJSON *object) {
    kr_constraint c = {.place = kr_json_place(&r->json, object),
                       .point = KR_NONE,
                       .weight = KR_NONE,
                       .along = KR_NONE,
                       .axis = kr_vec3_make(0, 0, 1),
                       .limit = 180};
    while (c.kind < KR_CONSTRAINT_KINDS && !kr_json_member(object, keys[c.kind][0])) {
        c.kind++;
    }
    if (c.kind == KR_CONSTRAINT_KINDS) {
        kr_json_expect(&r->json, object, false,
                       "an object with \"look_at\", \"reach\", \"path\", \"ground\" or \"plant\"");
        return;
    }
    const char *key = keys[c.kind][0];
    kr_json_check_object(&r->json, object, keys[c.kind]);
    kr_shot_check_pair(r, object, key, "joint", true);
    kr_shot_read_joint(r, object, "joint", &c.joint);
    kr_shot_read_channel(r, object, "weight", KR_WEIGHT, &c.weight);
    kr_shot_read_direction(r, object, "bend", &c.axis);
    if (c.kind == KR_FOLLOW_PATH && cJSON_IsNull(kr_json_member(object, "axis"))) {
        c.axis = kr_vec3_splat(0);
    } else {
        kr_shot_read_direction(r, object, "axis", &c.axis);
    }
    if (c.kind == KR_LOOK_AT || c.kind == KR_REACH) {
        read_target(r, object, &c);
        kr_shot_read_number(r, object, "limit", 0, 180, &c.limit);
        c.limit = kr_radians(c.limit);
    } else if (c.kind == KR_FOLLOW_PATH) {
        kr_shot_check_pair(r, object, key, "along", true);
        kr_shot_read_path(r, kr_json_member(object, key), &c.path);
        KR_SHOT_KEEP(r, c.path);
        kr_shot_read_channel(r, object, "along", KR_ALONG, &c.along);
    } else {
        kr_shot_read_joints(r, object, key, &c.ground);
        kr_shot_read_pair(r, object, "footprint", 1e-9, KR_MAX_SHOT_NUMBER, &c.footprint.x,
                          &c.footprint.z);
    }
    KR_PUSH(r->script->cast.constraints, c);
}

void kr_shot_read_constraints(kr_shot_reader *r) {
    kr_shot_read_each(r, "constraints", true, read_constraint);
}
