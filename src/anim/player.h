// Plays a script's tracks. Any thread may use it.
#ifndef KR_ANIM_PLAYER_H
#define KR_ANIM_PLAYER_H

#include "shot/script.h"

// While a pivot holds, that point of the part stays where the earlier moves left it.
typedef struct {
    double from;
    kr_vec3 point, resting_at;
} kr_hinge;

typedef struct {
    kr_cubics curve;
    KR_ARRAY(kr_hinge) hinges;
} kr_played_channel;

typedef struct {
    const kr_script *script;     // borrowed
    kr_played_channel *channels; // as the script's
    size_t channel_count;
    const struct kr_plan *plans; // by performer, for their distances; borrowed. May be NULL

    // An action's tracks are played at the action's own time, but the variables that drive them
    // follow the film's. Their keys are read at the first of these, and the plans at the second.
    // Both are NAN while the tracks are played at the film's time too.
    double variable_seconds, film_seconds;
} kr_player;

// `spline` serves the tracks that name no curve.
kr_player kr_player_create(const kr_script *script, kr_spline spline);
void kr_player_release(kr_player *player);

static inline kr_player kr_player_with_clocks(const kr_player *player, double variable_seconds,
                                              double film_seconds) {
    kr_player copy = *player;
    copy.variable_seconds = variable_seconds;
    copy.film_seconds = film_seconds;
    return copy;
}

// Within the property's range.
kr_vec3 kr_player_value(const kr_player *player, uint32_t channel, double seconds);
double kr_player_variable(const kr_player *player, const kr_subject *variable, double seconds);
// `otherwise` if the subject has no track for it.
kr_vec3 kr_player_property(const kr_player *player, const kr_subject *subject, kr_property property,
                           double seconds, kr_vec3 otherwise);

// A joint's tracks on top of its key: translations add to it, and turns and scales go inside it.
// A morph target's weight replaces it. `rest` is the joint's, and may be NULL.
kr_affine kr_player_move_joint(const kr_player *player, const kr_subject *joint, double seconds,
                               const kr_rest *rest, kr_affine key);
bool kr_player_shows_joint(const kr_player *player, const kr_subject *joint, double seconds);

#endif
