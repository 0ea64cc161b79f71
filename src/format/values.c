#include "format/values.h"

#include "format/number.h"

#include <string.h>
#include <strings.h>

static bool take(const char **text, char wanted) {
    bool present = **text == wanted;
    *text += present;
    return present;
}

static bool take_number(const char **text, double *number) {
    size_t length = kr_number_scan(*text, number);
    *text += length;
    return length > 0 && isfinite(*number);
}

static bool take_count(const char **text, size_t *count) {
    size_t digits = strspn(*text, "0123456789");
    *count = strtoul(*text, NULL, 10);
    *text += digits;
    return digits > 0 && digits < 10;
}

bool kr_parse_number(const char *text, double *number) {
    return take_number(&text, number) && !*text;
}

static bool is_whole(double number) {
    return fabs(number - round(number)) < 1e-7;
}

bool kr_parse_rate(const char *text, kr_rate *rate) {
    double frames = 0;
    double seconds = 1;
    if (!take_number(&text, &frames) || (take(&text, '/') && !take_number(&text, &seconds)) ||
        *text) {
        return false;
    }
    if (!(frames > 0 && seconds > 0 && frames / seconds >= 0.001 && frames / seconds <= 1000)) {
        return false;
    }
    while (!(is_whole(frames) && is_whole(seconds) && seconds >= 1) &&
           fmax(frames, seconds) < 1e7) {
        frames *= 10;
        seconds *= 10;
    }
    if (fmax(frames, seconds) > 1e9) {
        return false;
    }
    *rate = (kr_rate){(int)lround(frames), (int)lround(seconds)};
    int divisor = kr_common_divisor(rate->frames, rate->seconds);
    *rate = (kr_rate){rate->frames / divisor, rate->seconds / divisor};
    return true;
}

bool kr_parse_frames(const char *text, kr_frame_ranges *ranges) {
    do {
        kr_frame_range range = {.step = 1};
        if (!take_count(&text, &range.first)) {
            return false;
        }
        range.last = range.first;
        if (take(&text, '-') && (!take_count(&text, &range.last) ||
                                 (take(&text, 'x') && !take_count(&text, &range.step)))) {
            return false;
        }
        if (range.last < range.first || range.step == 0) {
            return false;
        }
        KR_PUSH(*ranges, range);
    } while (take(&text, ','));
    return !*text;
}

char *kr_format_frames(const kr_frame_numbers *frames) {
    kr_text text = {0};
    const size_t *n = frames->items;
    for (size_t first = 0, last = 0; first < frames->count; first = ++last) {
        size_t step = first + 1 < frames->count ? n[first + 1] - n[first] : 0;
        while (last + 1 < frames->count && n[last + 1] - n[last] == step) {
            last++;
        }
        last = step > 1 && last < first + 2 ? first : last; // two are no pattern
        kr_text_append(&text, "%s%zu", first ? "," : "", n[first]);
        if (last > first) {
            kr_text_append(&text, "-%zu", n[last]);
        }
        if (last > first && step > 1) {
            kr_text_append(&text, "x%zu", step);
        }
    }
    return kr_text_take(&text);
}

bool kr_parse_shard(const char *text, kr_shard *shard) {
    kr_shard read = {0};
    bool valid = take_count(&text, &read.index) && take(&text, '/') &&
                 take_count(&text, &read.count) && !*text && read.index < read.count;
    *shard = valid ? read : *shard;
    return valid;
}

bool kr_parse_vector(const char *text, kr_vec3 *vector) {
    for (int i = 0; i < 3; i++) {
        if (i > 0 && !take(&text, ',')) {
            return false;
        }
        text += strspn(text, " ");
        if (!take_number(&text, &vector->at[i])) {
            return false;
        }
    }
    return !*text;
}

bool kr_parse_colour(const char *text, kr_vec3 *colour) {
    if (strcasecmp(text, "white") == 0 || strcasecmp(text, "black") == 0) {
        double level = strcasecmp(text, "white") == 0;
        *colour = kr_vec3_make(level, level, level);
        return true;
    }
    if (take(&text, '#')) {
        unsigned long levels = strtoul(text, NULL, 16);
        for (int c = 0; c < 3; c++) {
            colour->at[c] = (double)(levels >> (16 - 8 * c) & 0xFF) / 255;
        }
        return strlen(text) == 6 && strspn(text, "0123456789abcdefABCDEF") == 6;
    }
    return kr_parse_vector(text, colour) &&
           kr_vec3_largest(kr_vec3_subtract(*colour, kr_vec3_splat(0.5))) <= 0.5;
}
