// Compares two pictures, or two sequences frame by frame.
#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "commands/commands.h"
#include "image/difference.h"
#include "media/decode.h"
#include "media/hdr/deep_png.h"
#include "media/hdr/exr_file.h"
#include "media/still.h"
#include "model/light_encoding.h"
#include "output/pattern.h"
#include "output/stored_frame.h"

#include <string.h>
#include <strings.h>

typedef struct {
    const kr_options *options;
    kr_log *log;
    kr_pattern sides[2];
    kr_diff_result *result;
    double squared_error, samples;
    kr_png_encoder *png;
} comparison;

// What the two files of one frame hold.
typedef struct {
    kr_picture pictures[2]; // with colours as a PNG file of 8 bits stores them
    kr_plane levels[2];     // of those that have more bits
    bool is_exr[2];
    kr_tone tones[2];
} frame_pair;

// The curve is continued above white, and mirrored below black, so that no difference is hidden.
static void convert_to_levels(const kr_plane *light, bool has_alpha) {
    const float *end = kr_plane_at(light, 0, light->height);
    for (float *pixel = light->values; pixel < end; pixel += 4) {
        for (int c = 0; c < 3; c++) {
            pixel[c] = copysignf(255 * (float)kr_srgb_encode(fabsf(pixel[c])), pixel[c]);
        }
        pixel[3] = has_alpha ? 255 * pixel[3] : 255;
    }
}

// A frame's light is never negative, but a pass of normals is, so an EXR file is read as it is.
static kr_plane read_light(kr_bytes file, const kr_frame *frame) {
    if (!kr_exr_has_signature(file)) {
        kr_frame over_black;
        kr_deep_png_decode(file, &over_black, NULL);
        kr_picture_release(&over_black.picture);
        return over_black.light;
    }
    kr_exr_image image;
    kr_exr_read(file, 4, &(kr_hdr_reading){.most_pixels = kr_picture_pixel_count(&frame->picture)},
                &image);
    kr_plane light = image.plane;
    image.plane = (kr_plane){0};
    kr_exr_image_release(&image);
    return light;
}

static bool decode_deep(kr_bytes file, frame_pair *pair, int side) {
    pair->is_exr[side] = kr_exr_has_signature(file);
    kr_stored_frame stored = kr_stored_frame_decode(
        kr_stored_frame_codec(pair->is_exr[side] ? "frame.exr" : "frame.png"), file);
    if (stored.state == KR_STORED_DAMAGED) {
        return false;
    }
    kr_picture *picture = &stored.frame.picture;
    pair->tones[side] = stored.frame.tone;
    pair->levels[side] = read_light(file, &stored.frame);
    convert_to_levels(&pair->levels[side], picture->alpha != NULL);
    if (picture->alpha) {
        uint8_t *rgba = kr_picture_part_from_backdrop(picture, stored.stamp.backdrop);
        kr_picture_copy_rgba(picture, rgba);
        free(rgba);
    }
    pair->pictures[side] = *picture;
    *picture = (kr_picture){0};
    kr_frame_release(&stored.frame);
    return true;
}

static bool load_side(comparison *c, const char *path, frame_pair *pair, int side) {
    kr_bytes file;
    if (!kr_file_read(path, KR_NOWHERE, c->log, &file)) {
        return false;
    }
    bool loaded;
    if (kr_exr_has_signature(file) || kr_png_is_deep(file)) {
        loaded = decode_deep(file, pair, side);
        if (!loaded) {
            kr_log_error(c->log, "bad-picture", KR_NOWHERE,
                         "the picture '%s' is damaged, cut off or too large", path);
        }
    } else {
        // Only the first of these keeps alpha; only the second says what is wrong.
        loaded = kr_png_decode(file.data, file.size, &pair->pictures[side], NULL) ||
                 kr_picture_decode(file, path, KR_NOWHERE, SIZE_MAX, c->log, &pair->pictures[side]);
    }
    free(file.data);
    return loaded;
}

// NULL unless both files hold the same kind of values; others are compared by their pictures.
static const kr_plane *levels_to_compare(const frame_pair *pair) {
    bool are_alike = pair->levels[0].values && pair->levels[1].values &&
                     pair->is_exr[0] == pair->is_exr[1] && pair->tones[0] == pair->tones[1];
    return are_alike ? pair->levels : NULL;
}

// A sequence gets each frame that differs, and a single name the first.
static bool save_difference(comparison *c, size_t frame, const frame_pair *pair) {
    const kr_text_list *paths = &c->options->output_paths;
    bool saved = true;
    for (size_t i = 0; saved && i < paths->count; i++) {
        kr_pattern pattern = kr_pattern_parse(paths->items[i]);
        if (pattern.after || c->result->differing == 0) {
            char *path = kr_pattern_path(&pattern, frame);
            kr_picture map =
                kr_difference_draw(pair->pictures, levels_to_compare(pair), c->options->tolerance);
            saved = kr_still_save(path, KR_STILL_PNG, &map, &(kr_still_settings){.png = c->png},
                                  c->log);
            kr_picture_release(&map);
            free(path);
        }
        kr_pattern_release(&pattern);
    }
    return saved;
}

static void count_frame(comparison *c, size_t frame, bool differs) {
    c->result->first_differing =
        differs && c->result->differing == 0 ? frame : c->result->first_differing;
    c->result->differing += differs;
    c->result->frames++;
}

static kr_status compare_pictures(comparison *c, size_t frame, char *const *paths,
                                  const frame_pair *pair) {
    const kr_picture *p = pair->pictures;
    if (p[0].width != p[1].width || p[0].height != p[1].height) {
        kr_log_note(c->log, "size-differs", KR_NOWHERE, "'%s' is %dx%d, but '%s' is %dx%d",
                    paths[0], p[0].width, p[0].height, paths[1], p[1].width, p[1].height);
        count_frame(c, frame, true);
        return KR_OK;
    }
    const kr_plane *levels = levels_to_compare(pair);
    kr_difference d = levels ? kr_difference_measure_levels(levels, c->options->tolerance)
                             : kr_difference_measure(&p[0], &p[1], c->options->tolerance);
    c->squared_error += d.squared_error;
    c->samples += d.samples;
    c->result->largest = d.largest > c->result->largest ? d.largest : c->result->largest;
    bool differs = d.pixels_beyond > (size_t)c->options->allowed_pixels;
    bool saved = !differs || save_difference(c, frame, pair);
    count_frame(c, frame, differs);
    return saved ? KR_OK : KR_ERROR_OUTPUT;
}

static kr_status compare_frame(comparison *c, size_t frame) {
    char *paths[2] = {kr_pattern_path(&c->sides[0], frame), kr_pattern_path(&c->sides[1], frame)};
    frame_pair pair = {0};
    kr_file_id id;
    int absent = kr_file_identify(paths[0], &id) ? 1 : 0;
    kr_status status = KR_ERROR_INPUT;
    if (c->sides[0].after && !kr_file_identify(paths[absent], &id)) {
        kr_log_note(c->log, "missing-file", KR_NOWHERE, "'%s' is missing", paths[absent]);
        count_frame(c, frame, true);
        status = KR_OK;
    } else if (load_side(c, paths[0], &pair, 0) && load_side(c, paths[1], &pair, 1)) {
        status = compare_pictures(c, frame, paths, &pair);
    }
    for (int side = 0; side < 2; side++) {
        kr_picture_release(&pair.pictures[side]);
        kr_plane_release(&pair.levels[side]);
        free(paths[side]);
    }
    return status;
}

// The frames that either side has.
static bool list_present(comparison *c, const char *const *names, kr_frame_numbers *frames) {
    kr_frame_numbers lists[2] = {kr_pattern_list(&c->sides[0]), kr_pattern_list(&c->sides[1])};
    for (int side = 0; side < 2; side++) {
        if (lists[side].count == 0) {
            kr_log_error(c->log, "missing-file", KR_NOWHERE, "no numbered frames match '%s'",
                         names[side]);
        }
    }
    for (size_t a = 0, b = 0; a < lists[0].count || b < lists[1].count;) {
        size_t from_a = a < lists[0].count ? lists[0].items[a] : SIZE_MAX;
        size_t from_b = b < lists[1].count ? lists[1].items[b] : SIZE_MAX;
        a += from_a <= from_b;
        b += from_b <= from_a;
        KR_PUSH(*frames, from_a < from_b ? from_a : from_b);
    }
    free(lists[0].items);
    free(lists[1].items);
    return lists[0].count > 0 && lists[1].count > 0;
}

// By the longer of the sides' stamps on that frame; 0 if neither has one.
static size_t read_film_length(const comparison *c, size_t frame) {
    size_t length = 0;
    for (int side = 0; side < 2; side++) {
        char *path = kr_pattern_path(&c->sides[side], frame);
        kr_stored_frame stored = kr_stored_frame_load(kr_stored_frame_codec(path), path);
        length = stored.stamp.film_frames > length ? stored.stamp.film_frames : length;
        kr_frame_release(&stored.frame);
        free(path);
    }
    return length;
}

// Frames that run from 0 without a gap, and stop before their film does, were cut short. Frames
// with gaps between them were picked, as by --frames or a shard.
static void count_missing_end(comparison *c, const kr_frame_numbers *present) {
    size_t length = read_film_length(c, KR_LAST(*present));
    if (KR_LAST(*present) + 1 != present->count || present->count >= length) {
        return;
    }
    kr_log_note(
        c->log, "missing-file", KR_NOWHERE,
        "both sides lack frames %zu-%zu of their film; --frames 0-%zu compares only the rest",
        present->count, length - 1, present->count - 1);
    for (size_t frame = present->count; frame < length; frame++) {
        count_frame(c, frame, true);
    }
}

static kr_status compare_chosen(comparison *c) {
    kr_timeline chosen;
    kr_status status =
        kr_timeline_choose(&chosen, c->options->rate, KR_MAX_FRAMES, &c->options->frames, c->log);
    for (size_t i = 0; status == KR_OK && i < chosen.chosen_count; i++) {
        status = compare_frame(c, kr_timeline_frame(&chosen, i));
    }
    kr_timeline_release(&chosen);
    return status;
}

static kr_status compare_sequences(comparison *c, const char *const *names) {
    if (c->options->frames.count > 0) {
        return compare_chosen(c);
    }
    kr_frame_numbers present = {0};
    kr_status status = list_present(c, names, &present) ? KR_OK : KR_ERROR_INPUT;
    for (size_t i = 0; status == KR_OK && i < present.count; i++) {
        status = compare_frame(c, present.items[i]);
    }
    if (status == KR_OK && present.count > 0) {
        count_missing_end(c, &present);
    }
    free(present.items);
    return status;
}

static bool check_usage(comparison *c) {
    if (!c->sides[0].after != !c->sides[1].after) {
        kr_log_error(c->log, "usage", KR_NOWHERE,
                     "diff takes two pictures or two sequences, not one of each");
    }
    for (size_t i = 0; i < c->options->output_paths.count; i++) {
        const char *path = c->options->output_paths.items[i];
        kr_pattern pattern = kr_pattern_parse(path);
        if (strcasecmp(kr_path_ending(path), "png") != 0 ||
            kr_patterns_overlap(&pattern, &c->sides[0]) ||
            kr_patterns_overlap(&pattern, &c->sides[1])) {
            kr_log_error(c->log, "usage", KR_NOWHERE,
                         "--out '%s' must be a PNG file, and not one of those compared", path);
        }
        kr_pattern_release(&pattern);
    }
    return c->log->errors == 0;
}

kr_status kr_command_diff(const kr_run *run, const char *first, const char *second,
                          kr_diff_result *result) {
    const char *names[] = {first, second};
    comparison c = {run->options, run->log,
                    .sides = {kr_pattern_of_frames(first), kr_pattern_of_frames(second)},
                    .result = result, .png = kr_png_encoder_create()};
    *result = (kr_diff_result){.is_sequence = c.sides[0].after != NULL};
    kr_status status = KR_ERROR_USAGE;
    if (check_usage(&c) && kr_run_check_names(run, run->options->output_paths, NULL)) {
        status = result->is_sequence ? compare_sequences(&c, names) : compare_frame(&c, 0);
    }
    result->psnr = 10 * log10(255.0 * 255 * c.samples / c.squared_error);
    kr_png_encoder_destroy(c.png);
    kr_pattern_release(&c.sides[0]);
    kr_pattern_release(&c.sides[1]);
    return status;
}
