#include "image/glow.h"

#include "base/memory.h"

#include <math.h>

// A pixel glows from this level of its brightest channel on, and fully at 1.
#define THRESHOLD 0.7F

// The halo is a sum of blurs, each twice as wide as the last, on a grid of about this many rows.
enum { GRID_ROWS = 240, BLURS = 5 };

typedef float light __attribute__((vector_size(16), aligned(4)));

typedef struct {
    int width, height;
    light *cells;
} grid;

static grid create_grid(int width, int height) {
    return (grid){width, height, KR_NEW(light, (size_t)width * (size_t)height)};
}

static light *row_of(const grid *g, int y) {
    return g->cells + (size_t)(y < 0 ? 0 : y < g->height ? y : g->height - 1) * (size_t)g->width;
}

static grid gather_bright(const kr_picture *picture, int cell) {
    grid g = create_grid((picture->width + cell - 1) / cell, (picture->height + cell - 1) / cell);
    float scale = 1 / (255 * (float)(cell * cell));
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *pixel = kr_picture_at(picture, 0, y);
        light *row = row_of(&g, y / cell);
        for (int x = 0; x < picture->width; x++, pixel += 3) {
            int most = pixel[0] > pixel[1] ? pixel[0] : pixel[1];
            most = most > pixel[2] ? most : pixel[2];
            if (most > (int)(255 * THRESHOLD)) {
                float share = ((float)most / 255 - THRESHOLD) / (1 - THRESHOLD);
                row[x / cell] += (light){pixel[0], pixel[1], pixel[2]} * (share * share * scale);
            }
        }
    }
    return g;
}

// A binomial blur down the columns, with taps `gap` apart. The result is turned on its side.
static void blur_and_turn(const grid *from, const grid *to, int gap) {
    for (int y = 0; y < from->height; y++) {
        const light *rows[5];
        for (int i = 0; i < 5; i++) {
            rows[i] = row_of(from, y + (i - 2) * gap);
        }
        for (int x = 0; x < from->width; x++) {
            to->cells[(size_t)x * (size_t)to->width + (size_t)y] =
                (rows[0][x] + rows[4][x] + 4 * (rows[1][x] + rows[3][x]) + 6 * rows[2][x]) / 16;
        }
    }
}

static grid spread(const grid *bright, float amount) {
    grid halo = create_grid(bright->width, bright->height);
    grid turned = create_grid(bright->height, bright->width);
    for (int i = 0; i < BLURS; i++) {
        blur_and_turn(bright, &turned, 1 << i);
        blur_and_turn(&turned, bright, 1 << i);
        for (size_t k = 0; k < (size_t)halo.width * (size_t)halo.height; k++) {
            halo.cells[k] += bright->cells[k] * (2 * amount / BLURS);
        }
    }
    free(turned.cells);
    return halo;
}

// Like a second exposure: it nears white, and never clips.
static uint8_t lighten(uint8_t level, float share) {
    return (uint8_t)((float)level + (float)(255 - level) * share + 0.5F);
}

// `line` has a spare cell at each end.
static void lighten_row(const kr_picture *picture, int y, const light *line, int cell) {
    uint8_t *pixel = kr_picture_at(picture, 0, y);
    for (int x = 0; x < picture->width; x++, pixel += 3) {
        float place = ((float)x + 0.5F) / (float)cell + 0.5F;
        int left = (int)place;
        light halo = line[left] + (line[left + 1] - line[left]) * (place - (float)left);
        light share = halo / (1 + halo);
        for (int c = 0; c < 3; c++) {
            pixel[c] = lighten(pixel[c], share[c]);
        }
        if (picture->alpha) {
            uint8_t *alpha = &picture->alpha[(size_t)y * (size_t)picture->width + (size_t)x];
            *alpha = lighten(*alpha, fmaxf(share[0], fmaxf(share[1], share[2])));
        }
    }
}

void kr_picture_add_glow(kr_picture *picture, double amount) {
    int cell = picture->height > GRID_ROWS ? (picture->height + GRID_ROWS / 2) / GRID_ROWS : 1;
    grid bright = gather_bright(picture, cell);
    grid halo = spread(&bright, (float)amount);
    light *line = KR_NEW(light, (size_t)halo.width + 2);
    for (int y = 0; y < picture->height; y++) {
        float place = ((float)y + 0.5F) / (float)cell + 0.5F;
        const light *above = row_of(&halo, (int)place - 1);
        const light *below = row_of(&halo, (int)place);
        for (int x = 0; x < halo.width; x++) {
            line[x + 1] = above[x] + (below[x] - above[x]) * (place - (float)(int)place);
        }
        line[0] = line[1];
        line[halo.width + 1] = line[halo.width];
        lighten_row(picture, y, line, cell);
    }
    free(line);
    free(halo.cells);
    free(bright.cells);
}
