#include "anim/analysis/covering.h"

// What one layer does to the joints that move beneath it.
typedef struct {
    size_t beneath, covered;
    const char *frozen; // one that it holds still, or NULL
} cover;

// By clip and track.
static bool **find_moving_tracks(const kr_scene *scene) {
    bool **moves = KR_NEW(bool *, scene->clips.count);
    for (size_t c = 0; c < scene->clips.count; c++) {
        moves[c] = KR_NEW(bool, scene->clips.items[c].track_count);
        for (size_t t = 0; t < scene->clips.items[c].track_count; t++) {
            moves[c][t] = kr_clip_track_moves(&scene->clips.items[c], t);
        }
    }
    return moves;
}

static bool base_moves(kr_binding binding, bool *const *moves) {
    return binding.track != KR_NO_TRACK && moves[binding.clip][binding.track];
}

static void check_timed_clips(const kr_scene *scene, const kr_cast *cast, bool *const *moves,
                              kr_log *log) {
    size_t *moved = KR_NEW(size_t, scene->clips.count); // joints, by their looping clip
    for (size_t i = 0; i < scene->nodes.count; i++) {
        kr_binding binding = scene->nodes.items[i].binding;
        moved[binding.clip] += base_moves(binding, moves);
    }
    cover *covers = KR_NEW(cover, scene->clips.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        int32_t next = base_moves(node->binding, moves) ? node->binding.timed : KR_NONE;
        for (; next != KR_NONE; next = cast->timed_tracks.items[next].next) {
            kr_timed_track timed = cast->timed_tracks.items[next];
            cover *own = &covers[timed.clip];
            own->covered++;
            if (!own->frozen && !moves[timed.clip][timed.track]) {
                own->frozen = node->name;
                own->beneath = moved[node->binding.clip];
            }
        }
    }
    for (size_t c = 0; c < scene->clips.count; c++) {
        if (covers[c].frozen && covers[c].covered >= covers[c].beneath) {
            kr_log_warning(log, "layer-hides-all", scene->clips.items[c].place,
                           "these keys name every joint that moves beneath them, so '%s' stands "
                           "still while they play; leave out the joints that they do not move, as "
                           "convert --moving does",
                           covers[c].frozen);
        }
    }
    free(covers);
    free(moved);
}

// `is_moving` is by the performer's nodes, beneath the layer; it is brought up to date.
static cover measure_layer(const kr_scene *scene, const kr_performer *performer, size_t row,
                           bool *const *moves, bool *is_moving) {
    const kr_motion *layer = &performer->actor->layers.items[row];
    cover own = {0};
    for (uint32_t node = performer->node; node < performer->end; node++) {
        int32_t track = kr_performer_track(performer, row, node);
        bool covers = track != KR_NO_TRACK;
        bool layer_moves = covers && (layer->clip == KR_NONE || moves[layer->clip][track]);
        if (is_moving[node - performer->node]) {
            own.beneath++;
            own.covered += covers;
            if (covers && !layer_moves && !own.frozen) {
                own.frozen = scene->nodes.items[node].name;
            }
        }
        is_moving[node - performer->node] |= layer_moves;
    }
    return own;
}

static void check_layers(const kr_scene *scene, const kr_performer *performer, bool *const *moves,
                         kr_log *log) {
    bool *is_moving = KR_NEW(bool, performer->end - performer->node);
    for (uint32_t node = performer->node; node < performer->end; node++) {
        is_moving[node - performer->node] = base_moves(scene->nodes.items[node].binding, moves);
    }
    for (size_t row = 0; row < performer->actor->layers.count; row++) {
        const kr_motion *layer = &performer->actor->layers.items[row];
        cover own = measure_layer(scene, performer, row, moves, is_moving);
        if (layer->is_additive || layer->weight != KR_NONE || layer->mask.count > 0 ||
            own.beneath == 0 || own.covered < own.beneath) {
            continue;
        }
        // An actor's first layer is the way to give one figure other keys than the scene's.
        bool is_replacement = row == 0 && performer->node != 0;
        if (isnan(layer->start) && !is_replacement) {
            kr_log_warning(log, "layer-hides-all", layer->place,
                           "this layer names every joint that moves beneath it, and never ends, so "
                           "nothing beneath it shows; give it a \"mask\", \"weight\" or \"start\"");
        } else if (!isnan(layer->start) && own.frozen) {
            kr_log_warning(log, "layer-hides-all", layer->place,
                           "this layer names every joint that moves beneath it, so '%s' stands "
                           "still while it plays; give it a \"mask\"",
                           own.frozen);
        }
    }
    free(is_moving);
}

void kr_warn_of_covering_layers(const kr_scene *scene, const kr_script *script, kr_log *log) {
    const kr_cast *cast = &script->cast;
    if (cast->timed_tracks.count == 0 && cast->performers.count == 0) {
        return;
    }
    bool **moves = find_moving_tracks(scene);
    if (cast->timed_tracks.count > 0) {
        check_timed_clips(scene, cast, moves, log);
    }
    bool *is_checked = KR_NEW(bool, cast->actors.count + 1); // the last is the whole scene
    for (size_t i = 0; i < cast->performers.count; i++) {
        const kr_actor *actor = cast->performers.items[i].actor;
        size_t index =
            actor == &cast->everyone ? cast->actors.count : (size_t)(actor - cast->actors.items);
        if (!is_checked[index]) {
            check_layers(scene, &cast->performers.items[i], moves, log);
        }
        is_checked[index] = true;
    }
    for (size_t c = 0; c < scene->clips.count; c++) {
        free(moves[c]);
    }
    free(moves);
    free(is_checked);
}
