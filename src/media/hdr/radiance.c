#include "media/hdr/radiance.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { LONGEST_RUN = 127 };

typedef struct {
    const uint8_t *at, *end;
} cursor;

typedef struct {
    bool from_bottom, from_right;
} row_order;

bool kr_radiance_has_signature(kr_bytes bytes) {
    return strncmp(bytes.data, "#?", 2) == 0;
}

static size_t bytes_left(const cursor *c) {
    return (size_t)(c->end - c->at);
}

// NULL if no whole line is left. The line is not ended by a NUL, but the file is.
static const char *take_line(cursor *c) {
    const uint8_t *line = c->at;
    const uint8_t *end = memchr(line, '\n', bytes_left(c));
    if (!end) {
        return NULL;
    }
    c->at = end + 1;
    return (const char *)line;
}

// Reads the like of "-Y 512".
static bool take_axis(const char **text, char letter, char *sign, int64_t *size) {
    const char *at = *text + strspn(*text, " \t");
    if ((at[0] != '-' && at[0] != '+') || at[1] != letter) {
        return false;
    }
    *sign = at[0];
    char *end;
    *size = strtoll(at + 2, &end, 10);
    *text = end;
    return true;
}

// EXPOSURE lines are ignored, as other renderers ignore them.
static kr_hdr_result read_header(cursor *c, kr_hdr_reading *reading, row_order *order) {
    static const char xyz[] = "FORMAT=32-bit_rle_xyze";
    const char *line = take_line(c);
    for (; line && line[0] != '\n' && strncmp(line, "\r\n", 2) != 0; line = take_line(c)) {
        if (strncmp(line, xyz, strlen(xyz)) == 0) {
            return kr_hdr_refuse(reading, "holds XYZ colours; save it as RGB");
        }
    }
    line = line ? take_line(c) : NULL;
    if (!line) {
        return KR_HDR_DAMAGED;
    }
    char down;
    char across;
    if (take_axis(&line, 'X', &across, &reading->width)) {
        return kr_hdr_refuse(reading, "is stored in columns; save it in rows");
    }
    if (!take_axis(&line, 'Y', &down, &reading->height) ||
        !take_axis(&line, 'X', &across, &reading->width)) {
        return KR_HDR_DAMAGED;
    }
    *order = (row_order){down == '+', across == '-'};
    return kr_hdr_check_size(reading);
}

// One of the four bytes of every pixel in a row.
static bool read_runs(cursor *c, size_t width, uint8_t *row) {
    for (size_t x = 0; x < width;) {
        if (bytes_left(c) < 2) {
            return false;
        }
        bool repeats = *c->at > 128;
        size_t count = repeats ? *c->at - 128U : *c->at;
        size_t used = repeats ? 1 : count;
        c->at++;
        if (count == 0 || count > width - x || used > bytes_left(c)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            row[4 * x++] = c->at[repeats ? 0 : i];
        }
        c->at += used;
    }
    return true;
}

static bool read_row(cursor *c, size_t width, uint8_t *row) {
    if (bytes_left(c) < 4) {
        return false;
    }
    if (width >= 8 && c->at[0] == 2 && c->at[1] == 2 && c->at[2] < 128) {
        size_t stated_width = (size_t)c->at[2] << 8 | c->at[3];
        c->at += 4;
        return stated_width == width && read_runs(c, width, row) && read_runs(c, width, row + 1) &&
               read_runs(c, width, row + 2) && read_runs(c, width, row + 3);
    }
    if (bytes_left(c) < 4 * width) {
        return false;
    }
    memcpy(row, c->at, 4 * width);
    c->at += 4 * width;
    return true;
}

static bool read_rows(cursor *c, row_order order, const kr_plane *light) {
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++) {
        scales[exponent] = ldexpf(1, exponent - 136);
    }
    uint8_t *row = KR_NEW(uint8_t, 4 * (size_t)light->width);
    int y = 0;
    for (; y < light->height && read_row(c, (size_t)light->width, row); y++) {
        const uint8_t *rgbe = row;
        for (int x = 0; x < light->width; x++, rgbe += 4) {
            float *texel = kr_plane_at(light, order.from_right ? light->width - 1 - x : x,
                                       order.from_bottom ? light->height - 1 - y : y);
            for (int channel = 0; channel < 3; channel++) {
                texel[channel] = (float)rgbe[channel] * scales[rgbe[3]];
            }
        }
    }
    free(row);
    return y == light->height;
}

kr_hdr_result kr_radiance_read(kr_bytes bytes, kr_hdr_reading *reading, kr_plane *light) {
    *light = (kr_plane){0};
    cursor c = {(const uint8_t *)bytes.data, (const uint8_t *)bytes.data + bytes.size};
    row_order order;
    kr_hdr_result result = read_header(&c, reading, &order);
    if (result != KR_HDR_READ) {
        return result;
    }
    // A short file must not claim the memory of a large picture.
    if (bytes_left(&c) < (size_t)(reading->width * reading->height) / LONGEST_RUN) {
        return KR_HDR_DAMAGED;
    }
    *light = kr_plane_create((int)reading->width, (int)reading->height, 3);
    if (!read_rows(&c, order, light)) {
        kr_plane_release(light);
        return KR_HDR_DAMAGED;
    }
    return KR_HDR_READ;
}
