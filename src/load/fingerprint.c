#include "load/fingerprint.h"

#include "base/path.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

// Raise it when the same inputs simulate otherwise, so that stored bakes are made again.
#define SIMULATION_VERSION "1"

void kr_digest_add_text(kr_digest *digest, const char *text) {
    kr_digest_add(digest, text, text ? strlen(text) : 0);
}

kr_fingerprint kr_digest_take(kr_digest *digest) {
    kr_fingerprint fingerprint;
    kr_digest_finish(digest, fingerprint.digits);
    return fingerprint;
}

bool kr_digest_add_file(kr_digest *digest, const char *path) {
    kr_log unheard;
    kr_log_open(&unheard, (kr_reporter){0});
    FILE *file = kr_file_check(path, KR_NOWHERE, &unheard) ? fopen(path, "rbe") : NULL;
    kr_log_close(&unheard);
    if (!file) {
        return false;
    }
    char block[1 << 16];
    for (size_t size = sizeof block; size == sizeof block;) {
        size = fread(block, 1, sizeof block, file);
        kr_digest_add(digest, block, size);
    }
    bool is_whole = !ferror(file);
    (void)fclose(file);
    return is_whole;
}

// The contents of a file that has changed are gone, but its inode and time still tell them apart.
kr_fingerprint kr_fingerprint_file(const kr_input *input) {
    kr_digest *digest = kr_digest_start();
    if (kr_digest_add_file(digest, input->path) && !kr_input_has_changed(input)) {
        return kr_digest_take(digest);
    }
    if (!input->exists) { // as FILE#CLIP is not; the file itself is among the uses
        kr_digest_add_text(digest, kr_path_name(input->path));
    } else {
        kr_digest_add(digest, &input->id, sizeof input->id);
        kr_digest_add(digest, &input->modified_ns, sizeof input->modified_ns);
    }
    return kr_digest_take(digest);
}

// Reads each file once, however often it is used.
typedef struct {
    kr_digest *digest;
    const kr_inputs *inputs;
    kr_fingerprint *known; // by input; empty until it is read
} summing;

static void add_file(summing *s, const kr_input *input) {
    assert(input);
    if (!*s->known[input->index].digits) {
        s->known[input->index] = kr_fingerprint_file(input);
    }
    kr_digest_add_text(s->digest, s->known[input->index].digits);
}

static void add_option(summing *s, const kr_options *options, const kr_option *option) {
    kr_digest_add_text(s->digest, option->info.name);
    if (option->flags & KR_OPTION_READS) {
        kr_text_list paths = kr_options_paths(options, option);
        for (size_t i = 0; i < paths.count; i++) {
            add_file(s, kr_inputs_find(s->inputs, paths.items[i]));
        }
    } else if (!option->kind->release) {
        kr_digest_add(s->digest, (const char *)options + option->offset, option->size);
    } else {
        for (size_t i = 0; i < options->given.count; i++) {
            if (options->given.items[i].option == option) {
                kr_digest_add_text(s->digest, options->given.items[i].value);
            }
        }
    }
}

// A file counts at each use, so the digest tells which name led to which contents.
void kr_digest_add_options(kr_digest *digest, const kr_options *options, unsigned flags,
                           const kr_inputs *inputs) {
    summing s = {digest, inputs, KR_NEW(kr_fingerprint, inputs->files.count)};
    for (size_t i = 0; kr_option_row(i); i++) {
        if (kr_option_row(i)->flags & flags) {
            add_option(&s, options, kr_option_row(i));
        }
    }
    for (size_t i = 0; i < inputs->uses.count; i++) {
        add_file(&s, inputs->files.items[inputs->uses.items[i]]);
    }
    free(s.known);
}

static void add_points(kr_digest *digest, const kr_point_list *points) {
    kr_digest_add(digest, points->items, points->count * sizeof(kr_vec3));
}

// Where a cue's pixel falls depends on the camera.
static void add_cue_points(kr_digest *digest, const kr_cues *cues) {
    for (size_t i = 0; i < cues->count; i++) {
        add_points(digest, &cues->items[i].points);
    }
}

kr_fingerprint kr_fingerprint_pixels(const kr_shot *shot) {
    kr_digest *digest = kr_digest_start();
    kr_digest_add_text(digest, KR_VERSION);
    kr_digest_add_options(digest, shot->options, KR_OPTION_MOTION | KR_OPTION_PIXELS,
                          &shot->inputs);
    for (size_t i = 0; i < shot->scene.fonts.count; i++) {
        kr_digest_add_text(digest, shot->scene.fonts.items[i]);
    }
    // `--moments 8` holds the count that the default may raise.
    KR_DIGEST_NUMBERS(digest, shot->options->draw.adds_moments && shot->options->draw.shutter > 0);
    // A longer film keeps its frames, unless the camera was fitted to its length.
    KR_DIGEST_NUMBERS(digest,
                      shot->camera_depends_on_length ? shot->evaluator.defaults.film_seconds : 0);
    return kr_digest_take(digest);
}

kr_fingerprint kr_fingerprint_motion(const kr_shot *shot) {
    kr_digest *digest = kr_digest_start();
    kr_digest_add_text(digest, SIMULATION_VERSION);
    kr_digest_add_options(digest, shot->options, KR_OPTION_MOTION, &shot->inputs);
    add_cue_points(digest, &shot->cues);
    return kr_digest_take(digest);
}

static void add_texture(kr_digest *digest, const kr_picture *texture) {
    KR_DIGEST_NUMBERS(digest, texture->width);
    kr_digest_add(digest, texture->pixels, kr_picture_bytes(texture));
}

static void add_scene_of_0_1(kr_digest *digest, const kr_shot *shot) {
    const kr_scene *scene = &shot->scene;
    for (size_t i = 0; i < scene->sources.count; i++) {
        kr_digest_add(digest, scene->sources.items[i]->text, scene->sources.items[i]->length);
    }
    for (size_t i = 0; i < scene->assets.textures.count; i++) {
        add_texture(digest, &scene->assets.textures.items[i]);
    }
    if (shot->sky_picture.pixels) {
        add_texture(digest, &shot->sky_picture);
    }
    for (size_t i = 0; i < scene->nodes.count; i++) {
        kr_binding b = scene->nodes.items[i].binding;
        int32_t fields[] = {(int32_t)b.clip, b.track,     b.subject,
                            b.timed,         b.performer, b.constraint_count};
        kr_digest_add(digest, fields, sizeof fields);
    }
}

bool kr_fingerprint_motion_of_0_1(const kr_shot *shot, kr_fingerprint *fingerprint) {
    const kr_options *options = shot->options;
    if (options->clip || options->up_axis != KR_UP_Y) {
        return false;
    }
    kr_digest *digest = kr_digest_start();
    kr_digest_add_text(digest, "0.1.0");
    add_scene_of_0_1(digest, shot);
    for (size_t i = 0; i < shot->script.cast.constraints.count; i++) {
        add_points(digest, &shot->script.cast.constraints.items[i].path);
    }
    add_cue_points(digest, &shot->cues);
    kr_motion_settings motion = options->motion;
    KR_DIGEST_NUMBERS(digest, motion.factor, motion.euler_order, motion.spline, motion.wrap);
    for (size_t i = 0; i < options->overrides.count; i++) {
        const kr_override *held = &options->overrides.items[i];
        kr_digest_add_text(digest, held->name);
        KR_DIGEST_NUMBERS(digest, held->property, held->value.x, held->value.y, held->value.z);
    }
    *fingerprint = kr_digest_take(digest);
    return true;
}
