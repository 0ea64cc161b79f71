// Panoramas as lights. Bounces find a dim, even sky well enough, so only what is brighter than the
// mean is sampled (Karlik and others 2019). Those samples are drawn once, on a fine grid.
#include "trace/path/prepared.h"

#include "model/light_encoding.h"

enum { MOST_CELLS_ACROSS = 1024, STUDIO_WIDTH = 256 };

// A sky with less than this share of its light above its mean is not worth sampling.
#define LEAST_CONTRAST 0.02

// `u` and `v` are in 0..1, from the top left corner.
static kr_vec3 direction_at(double u, double cosine) {
    double sine = sqrt(kr_max(0, 1 - cosine * cosine));
    double angle = 2 * KR_PI * (u - 0.5);
    return kr_vec3_make(sine * sin(angle), cosine, -sine * cos(angle));
}

// Of the angle from straight up to the top of a row.
static double row_cosine(int row, int height) {
    return cos(KR_PI * row / height);
}

static double cell_solid_angle(const kr_plane *plane, int row) {
    return 2 * KR_PI / plane->width *
           (row_cosine(row, plane->height) - row_cosine(row + 1, plane->height));
}

// What is no light is black.
static kr_vec3 texel_at(const kr_plane *plane, int x, int y) {
    const float *texel = kr_plane_at(plane, x, y);
    kr_vec3 light;
    for (int c = 0; c < 3; c++) {
        light.at[c] = texel[c] > 0 && isfinite(texel[c]) ? texel[c] : 0;
    }
    return light;
}

// Each cell's mean radiance as filtering shows it, which spreads a texel into its neighbours.
static kr_plane measure_cells(const kr_plane *texels) {
    int width = texels->width < MOST_CELLS_ACROSS ? texels->width : MOST_CELLS_ACROSS;
    int height = texels->height < MOST_CELLS_ACROSS / 2 ? texels->height : MOST_CELLS_ACROSS / 2;
    kr_plane cells = kr_plane_create(width, height, 3);
    double across = (double)width / texels->width;
    double down = (double)height / texels->height;
    for (int y = 0; y < texels->height; y++) {
        int rows[] = {(int)(kr_max(0, y - 0.25) * down), (int)((y + 0.5) * down),
                      (int)(kr_min(texels->height - 0.5, y + 1.25) * down)};
        for (int x = 0; x < texels->width; x++) {
            int columns[] = {(int)((x + texels->width - 0.25) * across) % width,
                             (int)((x + 0.5) * across), (int)((x + 1.25) * across) % width};
            float part[3];
            kr_vec3_to_floats(kr_vec3_scale(texel_at(texels, x, y), across * down / 64), part);
            for (int i = 0; i < 9; i++) {
                float weight = (i % 3 == 1 ? 6.0F : 1.0F) * (i / 3 == 1 ? 6.0F : 1.0F);
                float *cell = kr_plane_at(&cells, columns[i % 3], rows[i / 3]);
                cell[0] += weight * part[0];
                cell[1] += weight * part[1];
                cell[2] += weight * part[2];
            }
        }
    }
    return cells;
}

static kr_plane brightness_of(const kr_plane *cells) {
    kr_plane grey = kr_plane_create(cells->width, cells->height, 1);
    for (size_t i = 0; i < (size_t)cells->width * (size_t)cells->height; i++) {
        const float *cell = &cells->values[3 * i];
        grey.values[i] = cell[0] / 3 + cell[1] / 3 + cell[2] / 3;
    }
    return grey;
}

// Takes `floor` off every cell. Returns what is left over the sphere, and each row's part of it.
static double integrate_above(kr_plane *cells, double floor, double *rows) {
    double total = 0;
    for (int y = 0; y < cells->height; y++) {
        float *row = kr_plane_at(cells, 0, y);
        double sum = 0;
        for (int x = 0; x < cells->width; x++) {
            row[x] = (float)kr_max(0, row[x] - floor);
            sum += row[x];
        }
        total += rows[y] = sum * cell_solid_angle(cells, y);
    }
    return total;
}

// Turns two fractions into a direction, by the cells' weights and their rows' parts of the total.
// The sample has its cell's mean radiance, so that all the samples of a small sun weigh the same.
static kr_sky_sample draw_sample(const kr_plane *cells, const kr_plane *radiances,
                                 const double *rows, double total, double across, double down) {
    int y = 0;
    for (down *= total; y < cells->height - 1 && down >= rows[y]; y++) {
        down -= rows[y];
    }
    const float *row = kr_plane_at(cells, 0, y);
    int x = 0;
    for (across *= rows[y] / cell_solid_angle(cells, y); x < cells->width - 1 && across >= row[x];
         x++) {
        across -= row[x];
    }
    if (row[x] == 0) {
        return (kr_sky_sample){{0, 1, 0}, .pdf = 1}; // rounding has run past the last bright cell
    }
    double u = (x + kr_min(across / row[x], 1)) / cells->width;
    double top = row_cosine(y, cells->height);
    double cosine = top + (row_cosine(y + 1, cells->height) - top) * kr_min(down / rows[y], 1);
    kr_sky_sample sample = {.pdf = (float)(row[x] / total)};
    kr_vec3_to_floats(direction_at(u, cosine), sample.direction);
    kr_vec3_to_floats(texel_at(radiances, x, y), sample.radiance);
    return sample;
}

// Each sample has its own offset in its cell of the grid, so that no two share a row or a column.
static void draw_samples(kr_panorama *panorama, const kr_plane *radiances, const double *rows,
                         double total) {
    const double golden = 0.6180339887498949;
    panorama->samples = KR_NEW(kr_sky_sample, (size_t)KR_SKY_SAMPLE_ROWS * KR_SKY_SAMPLE_COLUMNS);
    for (int y = 0; y < KR_SKY_SAMPLE_ROWS; y++) {
        for (int x = 0; x < KR_SKY_SAMPLE_COLUMNS; x++) {
            panorama->samples[y * KR_SKY_SAMPLE_COLUMNS + x] =
                draw_sample(&panorama->pdfs, radiances, rows, total,
                            (x + fmod(0.5 + y * golden, 1)) / KR_SKY_SAMPLE_COLUMNS,
                            (y + fmod(0.5 + x * golden, 1)) / KR_SKY_SAMPLE_ROWS);
        }
    }
    kr_plane *cells = &panorama->pdfs;
    for (size_t i = 0; i < (size_t)cells->width * (size_t)cells->height; i++) {
        cells->values[i] = (float)(cells->values[i] / total);
    }
}

static kr_vec3 average_upper_half(const kr_plane *texels) {
    kr_vec3 sum = kr_vec3_splat(0);
    double area = 0;
    for (int y = 0; 2 * y < texels->height; y++) {
        double weight = cell_solid_angle(texels, y);
        for (int x = 0; x < texels->width; x++) {
            sum = kr_vec3_add_scaled(sum, texel_at(texels, x, y), weight);
        }
        area += weight * texels->width;
    }
    return kr_vec3_scale(sum, 1 / area);
}

static kr_panorama prepare(kr_plane texels, bool owns_texels) {
    kr_plane cells = measure_cells(&texels);
    kr_panorama panorama = {texels, owns_texels, brightness_of(&cells),
                            .mean = average_upper_half(&cells)};
    double *rows = KR_NEW(double, (size_t)panorama.pdfs.height);
    double all = integrate_above(&panorama.pdfs, 0, rows);
    double bright = integrate_above(&panorama.pdfs, all / (4 * KR_PI), rows);
    if (bright > LEAST_CONTRAST * all && isfinite(all)) {
        draw_samples(&panorama, &cells, rows, bright);
    } else {
        kr_plane_release(&panorama.pdfs);
    }
    free(rows);
    kr_plane_release(&cells);
    return panorama;
}

kr_panorama kr_panorama_from_sky(const kr_sky *sky) {
    if (sky->light) {
        return prepare(*sky->light, false);
    }
    float decoded[UINT8_MAX + 1];
    for (int level = 0; level <= UINT8_MAX; level++) {
        decoded[level] = (float)kr_srgb_decode((double)level / UINT8_MAX);
    }
    kr_plane texels = kr_plane_create(sky->picture->width, sky->picture->height, 3);
    for (size_t i = 0; i < kr_picture_bytes(sky->picture); i++) {
        texels.values[i] = decoded[sky->picture->pixels[i]];
    }
    return prepare(texels, true);
}

// A grey dome over a darker floor, with soft boxes where the other renderers' studio has its suns.
static kr_vec3 studio_radiance(kr_vec3 direction) {
    static const struct {
        double towards[3], half_width, half_height, radiance[3]; // the sizes are slopes
    } boxes[] = {{{-2, 4, 3.5}, 0.3, 0.22, {13, 12.2, 11}},
                 {{4, 1, 2}, 0.22, 0.42, {1.5, 1.7, 2}},
                 {{0.5, 1.8, -4}, 0.6, 0.12, {4.2, 4.2, 4.5}}};
    double sky = kr_max(0, kr_min(0.5 + 4 * direction.y, 1));
    kr_vec3 light = kr_vec3_scale(kr_vec3_make(0.97, 1, 1.06),
                                  0.14 + 0.11 * sky + 0.1 * direction.y * fabs(direction.y));
    for (size_t i = 0; i < KR_COUNT(boxes); i++) {
        const double *towards = boxes[i].towards;
        kr_vec3 axis = kr_vec3_unit(kr_vec3_make(towards[0], towards[1], towards[2]));
        kr_vec3 up = kr_vec3_upright(axis);
        double ahead = kr_max(kr_vec3_dot(direction, axis), 1e-9);
        double x = fabs(kr_vec3_dot(direction, kr_vec3_cross(axis, up))) / ahead;
        double y = fabs(kr_vec3_dot(direction, up)) / ahead;
        double inside = kr_min(boxes[i].half_width - x, boxes[i].half_height - y);
        const double *radiance = boxes[i].radiance;
        light = kr_vec3_add_scaled(light, kr_vec3_make(radiance[0], radiance[1], radiance[2]),
                                   kr_max(0, kr_min(0.5 + 14 * inside, 1)));
    }
    return light;
}

kr_panorama kr_panorama_of_studio(void) {
    kr_plane texels = kr_plane_create(STUDIO_WIDTH, STUDIO_WIDTH / 2, 3);
    for (int y = 0; y < texels.height; y++) {
        double cosine = cos(KR_PI * (y + 0.5) / texels.height);
        for (int x = 0; x < texels.width; x++) {
            kr_vec3_to_floats(studio_radiance(direction_at((x + 0.5) / texels.width, cosine)),
                              kr_plane_at(&texels, x, y));
        }
    }
    return prepare(texels, true);
}

void kr_panorama_release(kr_panorama *panorama) {
    if (panorama->owns_texels) {
        kr_plane_release(&panorama->texels);
    }
    kr_plane_release(&panorama->pdfs);
    free(panorama->samples);
}
