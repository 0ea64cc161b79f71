#include "anim/player.h"

#include "anim/plan.h"
#include "math/quaternion.h"

static kr_mat3 linear_part(const kr_channel *channel, kr_vec3 value) {
    if (channel->property == KR_SCALE) {
        return kr_mat3_diagonal(value.x, value.y, value.z);
    }
    if (kr_channel_shape(channel) == KR_ONE_NUMBER) {
        return kr_quat_to_matrix(kr_quat_exp(kr_vec3_scale(channel->axis, kr_radians(value.x))));
    }
    return kr_euler_to_matrix(kr_euler_by_turn(kr_vec3_scale(value, kr_radians(1)), channel->order),
                              channel->order);
}

static kr_affine about_hinge(kr_mat3 linear, kr_hinge hinge) {
    return (kr_affine){linear,
                       kr_vec3_subtract(hinge.resting_at, kr_mat3_apply(&linear, hinge.point))};
}

static void place_hinges(const kr_channel *channel, kr_played_channel *played) {
    KR_PUSH(played->hinges, (kr_hinge){.from = -INFINITY});
    for (size_t i = 0; i < channel->pivots.count; i++) {
        kr_pivot pivot = channel->pivots.items[i];
        kr_hinge hinge = {pivot.from, pivot.point, pivot.point};
        if (isfinite(pivot.from) && channel->keys.count > 0) {
            kr_mat3 linear = linear_part(channel, kr_cubics_value(&played->curve, pivot.from));
            kr_affine then = about_hinge(linear, KR_LAST(played->hinges));
            hinge.resting_at = kr_affine_apply(&then, pivot.point);
        }
        KR_PUSH(played->hinges, hinge);
    }
}

kr_player kr_player_create(const kr_script *script, kr_spline spline) {
    kr_player player = {script,
                        KR_NEW(kr_played_channel, script->channels.count),
                        script->channels.count,
                        NULL,
                        NAN,
                        NAN};
    for (size_t i = 0; i < player.channel_count; i++) {
        const kr_channel *channel = &script->channels.items[i];
        kr_curve_style style = channel->style;
        style.type = channel->has_own_type ? style.type : spline;
        if (channel->keys.count > 0) {
            player.channels[i].curve =
                kr_cubics_build(channel->keys.items, channel->keys.count, &style);
        }
        place_hinges(channel, &player.channels[i]);
    }
    return player;
}

void kr_player_release(kr_player *player) {
    for (size_t i = 0; i < player->channel_count; i++) {
        kr_cubics_release(&player->channels[i].curve);
        free(player->channels[i].hinges.items);
    }
    free(player->channels);
    *player = (kr_player){0};
}

double kr_player_variable(const kr_player *player, const kr_subject *variable, double seconds) {
    const kr_variable_settings *settings = &variable->variable;
    double value = settings->initial;
    double film_seconds = isnan(player->film_seconds) ? seconds : player->film_seconds;
    seconds = isnan(player->variable_seconds) ? seconds : player->variable_seconds;
    if (player->plans && settings->performer != KR_NONE) {
        const kr_plan *plan = &player->plans[settings->performer];
        if (settings->action == KR_NONE) {
            value += kr_plan_distance(plan, film_seconds);
        } else {
            uint32_t lane = player->script->cast.actions.items[settings->action].lane;
            value = kr_strips_age(&plan->lanes[lane], settings->action, film_seconds, value);
        }
    }
    value = kr_player_property(player, variable, KR_VALUE, seconds, kr_vec3_splat(value)).x;
    return kr_clamp(value, settings->least, settings->most);
}

// What a track's keys are timed by.
static double read_clock(const kr_player *player, const kr_channel *channel, double seconds) {
    const kr_subjects *variables = &player->script->subjects[KR_SUBJECT_VARIABLE];
    return channel->driver == KR_NONE
               ? seconds
               : kr_player_variable(player, &variables->items[channel->driver], seconds);
}

kr_vec3 kr_player_value(const kr_player *player, uint32_t channel, double seconds) {
    const kr_channel *written = &player->script->channels.items[channel];
    kr_property_info info = kr_property_describe(written->property);
    if (written->is_held) {
        return written->held;
    }
    double clock = read_clock(player, written, seconds);
    kr_vec3 value = written->keys.count > 0
                        ? kr_cubics_value(&player->channels[channel].curve, clock)
                        : kr_vec3_splat(clock);
    value = kr_vec3_add_scaled(value, written->spin, clock);
    if (written->cycle_seconds > 0) {
        double turns = clock / written->cycle_seconds + written->cycle_phase;
        value =
            kr_vec3_add_scaled(value, written->amplitude, sin(2 * KR_PI * (turns - floor(turns))));
    }
    for (int i = 0; i < 3; i++) { // a curve may overshoot its keys
        value.at[i] = kr_clamp(value.at[i], info.least, info.most);
    }
    return value;
}

kr_vec3 kr_player_property(const kr_player *player, const kr_subject *subject, kr_property property,
                           double seconds, kr_vec3 otherwise) {
    int32_t channel = kr_subject_find_channel(player->script, subject, property);
    return channel == KR_NONE ? otherwise : kr_player_value(player, (uint32_t)channel, seconds);
}

static kr_hinge find_hinge(const kr_player *player, uint32_t channel, double seconds) {
    const kr_channel *written = &player->script->channels.items[channel];
    const kr_played_channel *played = &player->channels[channel];
    double start = written->keys.count > 0 ? written->keys.items[0].at.time : 0;
    double clock =
        kr_time_in_lap(read_clock(player, written, seconds), start, written->style.period);
    size_t low = 0; // the first hinge holds from the beginning of time
    size_t high = played->hinges.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (played->hinges.items[middle].from <= clock) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return played->hinges.items[low];
}

kr_affine kr_player_move_joint(const kr_player *player, const kr_subject *joint, double seconds,
                               const kr_rest *rest, kr_affine key) {
    for (size_t i = 0; i < joint->channels.count; i++) {
        uint32_t index = joint->channels.items[i];
        const kr_channel *channel = &player->script->channels.items[index];
        kr_vec3 value = kr_player_value(player, index, seconds);
        if (channel->property == KR_TRANSLATE) {
            key.translation = kr_vec3_add(key.translation, value);
        } else if (channel->property == KR_MORPH_WEIGHT && rest && rest->morph) {
            key.translation.x = value.x - rest->local.translation.x;
        } else if (channel->property == KR_ROTATE || channel->property == KR_SCALE) {
            key = kr_affine_compose(
                key, about_hinge(linear_part(channel, value), find_hinge(player, index, seconds)));
        }
    }
    return key;
}

bool kr_player_shows_joint(const kr_player *player, const kr_subject *joint, double seconds) {
    bool shown = true;
    for (size_t i = 0; i < joint->channels.count; i++) {
        uint32_t index = joint->channels.items[i];
        shown &= player->script->channels.items[index].property != KR_VISIBLE ||
                 kr_player_value(player, index, seconds).x >= 0.5;
    }
    return shown;
}
