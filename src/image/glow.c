#include "image/glow.h"

#include "base/memory.h"

#include <math.h>

// In a picture, a pixel glows from this level of its brightest channel on, and fully at 1.
#define LEVEL_THRESHOLD 0.7F
// In linear light, what exceeds this glows. It is the same brightness as the level above.
#define LIGHT_THRESHOLD 0.45F
// No pixel glows more than this, or a glimpse of the sun would flood the frame.
#define MOST_EXCESS 100.0F

// The halo is a sum of blurs, each twice as wide as the last, on a grid of about this many rows.
enum { GRID_ROWS = 240, BLURS = 5 };

typedef float colour __attribute__((vector_size(16), aligned(4)));

typedef struct {
    int width, height;
    int cell_size; // in pixels
    colour *cells;
} grid;

static grid create_grid(int width, int height, int cell_size) {
    return (grid){width, height, cell_size, KR_NEW(colour, (size_t)width * (size_t)height)};
}

static grid create_grid_over(int width, int height, int size) {
    return create_grid((width + size - 1) / size, (height + size - 1) / size, size);
}

// Rows beyond the edges repeat the edges.
static colour *row_of(const grid *g, int y) {
    int floored = y > 0 ? y : 0;
    return g->cells + (size_t)(floored < g->height ? floored : g->height - 1) * (size_t)g->width;
}

static float brightest_channel(colour c) {
    float most = c[0] > c[1] ? c[0] : c[1];
    return most > c[2] ? most : c[2];
}

// A binomial blur down the columns, with taps `gap` apart. The result is transposed.
static void blur_and_transpose(const grid *from, const grid *to, int gap) {
    for (int y = 0; y < from->height; y++) {
        const colour *rows[5];
        for (int i = 0; i < 5; i++) {
            rows[i] = row_of(from, y + (i - 2) * gap);
        }
        for (int x = 0; x < from->width; x++) {
            to->cells[(size_t)x * (size_t)to->width + (size_t)y] =
                (rows[0][x] + rows[4][x] + 4 * (rows[1][x] + rows[3][x]) + 6 * rows[2][x]) / 16;
        }
    }
}

// The narrowest blur counts `weight` times, and each wider one `falloff` times the last. `scale`,
// at most 1, narrows them all. Frees `bright`.
static grid spread(grid bright, float weight, float falloff, float scale) {
    grid halo = create_grid(bright.width, bright.height, bright.cell_size);
    grid transposed = create_grid(bright.height, bright.width, bright.cell_size);
    for (int i = 0; i < BLURS; i++) {
        int gap = (int)lroundf(scale * (float)(1 << i));
        blur_and_transpose(&bright, &transposed, gap);
        blur_and_transpose(&transposed, &bright, gap);
        for (size_t k = 0; k < (size_t)halo.width * (size_t)halo.height; k++) {
            halo.cells[k] += bright.cells[k] * weight;
        }
        weight *= falloff;
    }
    free(transposed.cells);
    free(bright.cells);
    return halo;
}

// The halo at the height of pixel row `y`. `line` has a spare cell at each end.
static void interpolate_line(const grid *halo, int y, colour *line) {
    float position = ((float)y + 0.5F) / (float)halo->cell_size + 0.5F;
    const colour *above = row_of(halo, (int)position - 1);
    const colour *below = row_of(halo, (int)position);
    for (int x = 0; x < halo->width; x++) {
        line[x + 1] = above[x] + (below[x] - above[x]) * (position - (float)(int)position);
    }
    line[0] = line[1];
    line[halo->width + 1] = line[halo->width];
}

static colour halo_at(const colour *line, int cell_size, int x) {
    float position = ((float)x + 0.5F) / (float)cell_size + 0.5F;
    int left = (int)position;
    return line[left] + (line[left + 1] - line[left]) * (position - (float)left);
}

// Adds (`sign` 1) or removes (-1) what a picture's alpha lets through of its backdrop.
static void mix_backdrop(const kr_picture *picture, const float backdrop[3], float sign) {
    for (size_t i = 0; picture->alpha && i < kr_picture_bytes(picture); i++) {
        int clear = 255 - picture->alpha[i / 3];
        float share = backdrop[i % 3] * (float)clear;
        picture->pixels[i] = kr_level_from_float(((float)picture->pixels[i] + sign * share) / 255);
    }
}

static grid gather_bright_levels(const kr_picture *picture) {
    int size = picture->height > GRID_ROWS ? (picture->height + GRID_ROWS / 2) / GRID_ROWS : 1;
    grid g = create_grid_over(picture->width, picture->height, size);
    float scale = 1 / (255 * (float)(g.cell_size * g.cell_size));
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *pixel = kr_picture_at(picture, 0, y);
        colour *row = row_of(&g, y / g.cell_size);
        for (int x = 0; x < picture->width; x++, pixel += 3) {
            int most = pixel[0] > pixel[1] ? pixel[0] : pixel[1];
            most = most > pixel[2] ? most : pixel[2];
            if (most > (int)(255 * LEVEL_THRESHOLD)) {
                float share = ((float)most / 255 - LEVEL_THRESHOLD) / (1 - LEVEL_THRESHOLD);
                row[x / g.cell_size] +=
                    (colour){pixel[0], pixel[1], pixel[2]} * (share * share * scale);
            }
        }
    }
    return g;
}

// Like a second exposure: it nears white, and never clips.
static uint8_t lighten(uint8_t level, float share) {
    return (uint8_t)((float)level + (float)(255 - level) * share + 0.5F);
}

static void lighten_row(const kr_picture *picture, int y, const colour *line, int cell_size) {
    uint8_t *pixel = kr_picture_at(picture, 0, y);
    for (int x = 0; x < picture->width; x++, pixel += 3) {
        colour halo = halo_at(line, cell_size, x);
        colour share = halo / (1 + halo);
        for (int c = 0; c < 3; c++) {
            pixel[c] = lighten(pixel[c], share[c]);
        }
        if (picture->alpha) {
            uint8_t *alpha = &picture->alpha[(size_t)y * (size_t)picture->width + (size_t)x];
            *alpha = lighten(*alpha, brightest_channel(share));
        }
    }
}

void kr_glow_add_to_picture(kr_picture *picture, double amount, const float backdrop[3]) {
    mix_backdrop(picture, backdrop, -1);
    grid halo = spread(gather_bright_levels(picture), 2 * (float)amount / BLURS, 1, 1);
    colour *line = KR_NEW(colour, (size_t)halo.width + 2);
    for (int y = 0; y < picture->height; y++) {
        interpolate_line(&halo, y, line);
        lighten_row(picture, y, line, halo.cell_size);
    }
    free(line);
    free(halo.cells);
    mix_backdrop(picture, backdrop, 1);
}

static grid gather_bright_light(const kr_plane *light) {
    grid g =
        create_grid_over(light->width, light->height, (light->height + GRID_ROWS - 1) / GRID_ROWS);
    float scale = 1 / (float)(g.cell_size * g.cell_size);
    for (int y = 0; y < light->height; y++) {
        const colour *pixels = (const colour *)kr_plane_at(light, 0, y);
        colour *row = row_of(&g, y / g.cell_size);
        for (int x = 0; x < light->width; x++) {
            float most = brightest_channel(pixels[x]);
            float over = most - LIGHT_THRESHOLD;
            if (over > 0) {
                float excess = over * over / most; // starts gently, and then grows as the light
                row[x / g.cell_size] +=
                    pixels[x] * (excess / (1 + excess / MOST_EXCESS) / most * scale);
            }
        }
    }
    return g;
}

void kr_glow_add_to_light(kr_plane *light, double amount) {
    // A faint veil shows far more in linear light than in levels, so the wide blurs count less.
    grid bright = gather_bright_light(light);
    grid halo = spread(bright, 0.3F * (float)amount, 0.7F, (float)bright.height / GRID_ROWS);
    colour *line = KR_NEW(colour, (size_t)halo.width + 2);
    for (int y = 0; y < light->height; y++) {
        interpolate_line(&halo, y, line);
        colour *pixels = (colour *)kr_plane_at(light, 0, y);
        for (int x = 0; x < light->width; x++) {
            colour added = halo_at(line, halo.cell_size, x);
            // It covers about as much as its level on a screen, as a picture's halo does.
            float most = fminf(brightest_channel(added), 1);
            float coverage = fminf(sqrtf(most), 13 * most);
            added[3] = (1 - pixels[x][3]) * coverage;
            pixels[x] += added;
        }
    }
    free(line);
    free(halo.cells);
}
