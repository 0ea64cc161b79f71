#include "anim/analysis/series.h"

#include "anim/analysis/readable.h"
#include "base/limits.h"
#include "base/suggest.h"

#include <string.h>

// A track that a variable drives has no keys in time, so it is cut into this many parts.
enum { EVEN_PARTS = 64 };

typedef struct {
    const kr_rig *rig;
    kr_series_range range;
    kr_series_list *list;
    bool too_long;
} collector;

// One track: a script's channel, or one of the three parts of a clip's.
typedef struct {
    const kr_rig *rig;
    int32_t channel;
    const kr_subject *subject;
    const kr_readable_track *readable;
    uint32_t node;
    int part;
} source;

// A morph target's translation is the change in its weight.
static kr_vec3 to_plotted(const kr_node *joint, kr_vec3 value) {
    return kr_node_morph(joint) ? kr_vec3_splat(joint->rest->local.translation.x + value.x) : value;
}

static kr_vec3 value_of(const void *context, double seconds) {
    const source *s = context;
    if (s->readable) {
        kr_vec3 values[3];
        kr_readable_track_sample(s->readable, s->rig, s->node, seconds, values);
        return to_plotted(&s->rig->scene->nodes.items[s->node], values[s->part]);
    }
    if (s->channel == KR_NONE) {
        return kr_vec3_splat(kr_player_variable(&s->rig->player, s->subject, seconds));
    }
    return kr_player_value(&s->rig->player, (uint32_t)s->channel, seconds);
}

// Repeats the points of one lap over the range.
static kr_points repeat(collector *c, const kr_points *lap, double period) {
    kr_points all = {0};
    double start = lap->count > 0 ? lap->items[0].time : 0;
    double first = period > 0 ? floor((c->range.from - start) / period) - 1 : 0;
    double laps = period > 0 ? ceil((c->range.to - start) / period) + 1 - first : 1;
    c->too_long |= laps * (double)lap->count > KR_MAX_PLOT_POINTS;
    for (size_t n = 0; !c->too_long && lap->count > 0 && n < (size_t)laps; n++) {
        for (size_t i = 0; i < lap->count; i++) {
            double time = lap->items[i].time + (first + (double)n) * period;
            if (time >= c->range.from - 1e-9 && time <= c->range.to + 1e-9) {
                KR_PUSH(all, (kr_point){time, lap->items[i].value});
            }
        }
    }
    return all;
}

static double choose_flatness(const collector *c, kr_function curve, const kr_points *keys) {
    if (!isnan(c->range.flatness)) {
        return c->range.flatness;
    }
    kr_bounds range = kr_bounds_empty();
    for (int i = 0; i <= EVEN_PARTS; i++) {
        range = kr_bounds_add(
            range, curve.value(curve.context,
                               c->range.from + (c->range.to - c->range.from) * i / EVEN_PARTS));
    }
    for (size_t i = 0; i < keys->count; i++) {
        range = kr_bounds_add(range, keys->items[i].value);
    }
    return kr_max(2e-3 * kr_vec3_largest(kr_bounds_reach(range)),
                  1e-6 * (1 + kr_vec3_largest(range.high)));
}

// `joins` are where one lap's pieces meet. Takes over both lists.
static void add_series(collector *c, const source *s, kr_series series, kr_points keys,
                       kr_points joins, double period) {
    kr_function curve = {value_of, s};
    series.keys = repeat(c, &keys, period);
    kr_points cuts = repeat(c, &joins, period);
    for (int i = 1; joins.count == 0 && i < EVEN_PARTS; i++) {
        KR_PUSH(cuts,
                (kr_point){.time = c->range.from + (c->range.to - c->range.from) * i / EVEN_PARTS});
    }
    KR_PUSH(cuts, (kr_point){.time = c->range.to});
    double flatness = choose_flatness(c, curve, &series.keys);
    double from = c->range.from;
    for (size_t i = 0; i < cuts.count && !c->too_long; i++) {
        if (cuts.items[i].time > from + 1e-9) {
            kr_flatten(curve, from, cuts.items[i].time, flatness, &series.curve);
            from = cuts.items[i].time;
        }
        c->too_long |= series.curve.count > KR_MAX_PLOT_POINTS;
    }
    KR_PUSH(*c->list, series);
    free(cuts.items);
    free(keys.items);
    free(joins.items);
}

static void add_channel(collector *c, const kr_subject *subject, uint32_t index) {
    const kr_channel *channel = &c->rig->script->channels.items[index];
    const kr_cubics *curve = &c->rig->player.channels[index].curve;
    kr_points keys = {0};
    kr_points joins = {0};
    for (size_t i = 0; channel->driver == KR_NONE && i < channel->keys.count; i++) {
        KR_PUSH(keys, channel->keys.items[i].at);
    }
    for (size_t i = 0;
         channel->driver == KR_NONE && channel->cycle_seconds == 0 && i < curve->pieces.count;
         i++) {
        KR_PUSH(joins, curve->pieces.items[i].controls[0]);
        KR_PUSH(joins, curve->pieces.items[i].controls[3]);
    }
    for (int quarter = 0; channel->cycle_seconds > 0 && quarter < 4; quarter++) {
        KR_PUSH(joins, (kr_point){.time = channel->cycle_seconds * quarter / 4});
    }
    keys.count = channel->cycle_seconds > 0 ? 0 : keys.count; // the sine passes them by
    kr_value_shape shape = kr_channel_shape(channel);
    kr_series series = {kr_text_format("%s.%s", subject->name, kr_property_name(channel->property)),
                        .components =
                            shape == KR_THREE_NUMBERS || shape == KR_ONE_OR_THREE ? 3 : 1};
    source s = {c->rig, channel->property == KR_VALUE ? KR_NONE : (int32_t)index,
                .subject = subject};
    add_series(c, &s, series, keys, joins,
               channel->cycle_seconds > 0 ? channel->cycle_seconds : channel->style.period);
}

static void add_clip_part(collector *c, const source *s, const char *property) {
    const kr_node *joint = &c->rig->scene->nodes.items[s->node];
    const kr_clip *clip = &c->rig->scene->clips.items[joint->binding.clip];
    const kr_readable_track *readable = s->readable;
    bool loops = c->rig->settings.wrap == KR_WRAP_LOOP;
    bool jumps_halfway = !clip->has_channels && c->rig->settings.spline == KR_SPLINE_NEAREST;
    kr_points keys = {0};
    kr_points joins = {0};
    for (size_t k = 0; k + loops < readable->count; k++) {
        kr_point key = {readable->times[k], to_plotted(joint, readable->values[s->part][k])};
        KR_PUSH(keys, key);
        if (jumps_halfway && k + 1 < readable->count) {
            key.time = (key.time + readable->times[k + 1]) / 2;
        }
        KR_PUSH(joins, key);
    }
    kr_series series = {kr_text_format("%s.%s", joint->name, property),
                        .components = kr_node_morph(joint) ? 1 : 3};
    add_series(c, s, series, keys, joins, loops ? clip->duration : 0);
}

static void add_clip_track(collector *c, uint32_t node, const char *property) {
    bool is_morph = kr_node_morph(&c->rig->scene->nodes.items[node]) != NULL;
    kr_readable_track readable = kr_readable_track_of_joint(c->rig, node, 0);
    for (int part = 0; part < (is_morph ? 1 : 3); part++) {
        const char *own =
            kr_property_name(is_morph ? KR_MORPH_WEIGHT : (kr_property)(KR_TRANSLATE + part));
        if (!property || strcmp(property, own) == 0) {
            add_clip_part(c, &(source){c->rig, .readable = &readable, .node = node, .part = part},
                          own);
        }
    }
    kr_readable_track_release(&readable);
}

// `property` is NULL for all.
static void add_named(collector *c, const char *name, const char *property) {
    const kr_rig *rig = c->rig;
    const kr_scene *scene = rig->scene;
    uint32_t node = kr_scene_find_joint(scene, name);
    if (scene->nodes.items[node].binding.track != KR_NO_TRACK) {
        add_clip_track(c, node, property);
    }
    for (int kind = 0; kind < KR_SUBJECT_KINDS; kind++) {
        int32_t found = kr_subjects_find(&rig->script->subjects[kind], name);
        const kr_subject *subject =
            found == KR_NONE ? NULL : &rig->script->subjects[kind].items[found];
        for (size_t i = 0; subject && i < subject->channels.count; i++) {
            kr_property own = rig->script->channels.items[subject->channels.items[i]].property;
            if (!property || strcmp(property, kr_property_name(own)) == 0) {
                add_channel(c, subject, subject->channels.items[i]);
            }
        }
    }
}

static void report_no_track(const kr_rig *rig, const char *name, const char *subject, kr_log *log) {
    char *hint = kr_scene_suggest_joint(rig->scene, subject);
    for (int kind = 0; kind < KR_SUBJECT_KINDS && !*hint; kind++) {
        free(hint);
        hint = kr_subjects_suggest(&rig->script->subjects[kind], subject);
    }
    kr_log_error(log, "unknown-name", KR_NOWHERE, "there is no track '%s'%s", name, hint);
    free(hint);
}

kr_status kr_series_collect(const kr_rig *rig, const char *name, kr_series_range range, kr_log *log,
                            kr_series_list *list) {
    collector c = {rig, range, list, false};
    size_t before = list->count;
    uint32_t actor = kr_scene_first_actor(rig->scene);
    if (!name && actor == 0) {
        kr_log_error(log, "bad-value", KR_NOWHERE,
                     "no joint moves; name what to plot with --track");
        return KR_ERROR_USAGE;
    }
    name = name ? name : rig->scene->nodes.items[actor].name;
    add_named(&c, name, NULL);
    const char *dot = strrchr(name, '.');
    char *subject = kr_text_copy(name, dot ? (size_t)(dot - name) : strlen(name));
    if (list->count == before && dot) {
        add_named(&c, subject, dot + 1);
    }
    if (list->count == before) {
        report_no_track(rig, name, subject, log);
    } else if (c.too_long) {
        kr_log_error(
            log, "limit", KR_NOWHERE,
            "'%s' passes the limit of %d points; narrow --from and --to, or raise --flatness", name,
            KR_MAX_PLOT_POINTS);
    }
    free(subject);
    if (list->count == before) {
        return KR_ERROR_USAGE;
    }
    return c.too_long ? KR_ERROR_INPUT : KR_OK;
}

void kr_series_list_release(kr_series_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].curve.items);
        free(list->items[i].keys.items);
    }
    free(list->items);
}
