#include "format/ray/modelling/grounds.h"

#include "format/ray/modelling/budget.h"
#include "format/ray/modelling/materials.h"
#include "format/ray/modelling/paint.h"
#include "format/ray/modelling/placing.h"
#include "format/ray/modelling/statement.h"

enum { MOST_GRID_SIDE = 513, DEFAULT_SMOOTHING = 2, MOST_SMOOTHING = 100 };

static void add_ground(kr_ray_parser *parser, const kr_scope *scope, kr_height_grid grid,
                       double width, double depth) {
    kr_surface surface = {0};
    kr_surface_add_heights(&surface, grid, width, depth);
    bool is_checker = scope->style.paint && scope->style.paint->checker.squares > 0;
    double period = kr_ray_clause_number(parser, KR_CLAUSE_TILE, is_checker) * (1 + is_checker);
    kr_ray_require(parser, period == 0 || kr_max(width, depth) <= 1e6 * period,
                   "at most a million tiles along a side");
    if (period > 0 && !parser->faulty) {
        kr_surface_tile(&surface, period);
    }
    kr_ray_add_surface(parser, scope, &surface,
                       kr_ray_shade(parser, &scope->style, KR_SHADE_TILED));
}

void kr_ray_read_floor(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_scope scope = kr_ray_begin_part(parser);
    if (kr_ray_require_sizes(parser, 0)) {
        double level[4] = {0};
        add_ground(parser, &scope, (kr_height_grid){level, 2, 2}, statement->numbers.items[0],
                   KR_LAST(statement->numbers));
    }
    kr_ray_end_shape(parser);
}

// One height a pixel, or the mean of several in a large picture.
static kr_height_grid sample_heights(const kr_picture *picture, double height) {
    size_t width = (size_t)picture->width;
    size_t depth = (size_t)picture->height;
    kr_height_grid grid = {NULL, (size_t)kr_clamp(picture->width, 2, MOST_GRID_SIDE),
                           (size_t)kr_clamp(picture->height, 2, MOST_GRID_SIDE)};
    grid.heights = KR_NEW(double, grid.columns *grid.rows);
    for (size_t i = 0; i < grid.columns * grid.rows; i++) {
        size_t row = i / grid.columns;
        size_t column = i % grid.columns;
        double sum = 0;
        double count = 0;
        for (size_t y = row * depth / grid.rows; y * grid.rows < (row + 1) * depth; y++) {
            for (size_t x = column * width / grid.columns; x * grid.columns < (column + 1) * width;
                 x++) {
                const uint8_t *pixel = kr_picture_at(picture, (int)x, (int)y);
                sum += pixel[0] + pixel[1] + pixel[2];
                count += 3 * 255;
            }
        }
        grid.heights[i] = height * sum / count;
    }
    return grid;
}

// Blurs by 1 2 1, and keeps the ends.
static void smooth_line(double *heights, size_t count, size_t stride) {
    double before = heights[0];
    for (size_t i = 1; i + 1 < count; i++) {
        double own = heights[i * stride];
        heights[i * stride] = (before + 2 * own + heights[(i + 1) * stride]) / 4;
        before = own;
    }
}

// A picture's 256 levels would show as terraces.
static void smooth(kr_height_grid grid, int rounds) {
    for (int round = 0; round < rounds; round++) {
        for (size_t row = 0; row < grid.rows; row++) {
            smooth_line(grid.heights + row * grid.columns, grid.columns, 1);
        }
        for (size_t column = 0; column < grid.columns; column++) {
            smooth_line(grid.heights + column, grid.rows, grid.columns);
        }
    }
}

void kr_ray_read_height_field(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    const kr_ray_files *files = parser->files;
    kr_scope scope = kr_ray_begin_part(parser);
    double rounds = kr_ray_clause_number(parser, KR_CLAUSE_SMOOTH, DEFAULT_SMOOTHING);
    kr_ray_require(parser, rounds <= MOST_SMOOTHING && rounds == floor(rounds),
                   "a whole number up to 100 for smooth");
    kr_ray_require(parser, files != NULL, "a scene that was read from a file");
    kr_picture picture;
    if (kr_ray_require_sizes(parser, 0) && files &&
        files->load_picture(files->context, statement->text, statement->text_place, &picture)) {
        const double *size = statement->numbers.items;
        kr_height_grid grid = sample_heights(&picture, size[1]);
        smooth(grid, (int)rounds);
        add_ground(parser, &scope, grid, size[0], size[2]);
        kr_ray_charge(parser, (double)kr_picture_pixel_count(&picture) / 8);
        free(grid.heights);
        kr_picture_release(&picture);
    }
    kr_ray_end_shape(parser);
}
