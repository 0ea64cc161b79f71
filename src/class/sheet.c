// One labelled picture of every scene. Its cells shrink as the class grows, so its size is bounded.
#include "class/labels.h"
#include "media/lettering.h"
#include "media/still.h"

#include <math.h>

enum { LARGEST_CELL = 320, LARGEST_SIDE = 2400, STRIP = 20, GAP = 4 }; // pixels

typedef struct {
    int columns, width, height; // the last two of a cell
} grid;

static grid lay_out(const kr_draw_settings *draw, size_t count) {
    double columns = ceil(sqrt((double)count));
    double side = fmin(LARGEST_CELL, LARGEST_SIDE / columns);
    double scale = fmin(1, side / fmax(draw->width, draw->height));
    return (grid){(int)columns, (int)fmax(1, round(draw->width * scale)),
                  (int)fmax(1, round(draw->height * scale))};
}

static kr_rectangle cell_at(grid g, size_t index) {
    return (kr_rectangle){GAP + (int)index % g.columns * (g.width + GAP),
                          GAP + (int)index / g.columns * (g.height + STRIP + GAP), g.width,
                          g.height};
}

static kr_picture draw_labels(const kr_class_run *run, kr_rows shown, grid g) {
    kr_label *labels = KR_NEW(kr_label, shown.count);
    for (size_t i = 0; i < shown.count; i++) {
        kr_rectangle cell = cell_at(g, i);
        labels[i] =
            (kr_label){kr_class_label(run, shown, i), {cell.x, cell.y + g.height, g.width, STRIP}};
    }
    kr_picture picture = kr_lettering_draw(GAP + g.columns * (g.width + GAP),
                                           cell_at(g, shown.count - 1).y + g.height + STRIP + GAP,
                                           labels, shown.count);
    for (size_t i = 0; i < shown.count; i++) {
        free(labels[i].text);
    }
    free(labels);
    return picture;
}

static kr_status draw_cell(const kr_class_run *run, kr_rows shown, size_t index, kr_rectangle cell,
                           kr_picture *sheet) {
    const cJSON *row = shown.items[index];
    kr_frame frame = {0};
    kr_status status = KR_OK;
    if (kr_row_count(row, "frames") > 0) {
        bool is_read = kr_class_load_picture(run, row, kr_row_poster_path(row, run->out), &frame);
        status = is_read ? KR_OK : KR_ERROR_INPUT;
    } else {
        kr_title *card = kr_class_title(run, shown, index, cell.width, cell.height);
        if (!card) {
            return KR_ERROR_USAGE;
        }
        frame.picture = kr_picture_create(cell.width, cell.height);
        kr_class_draw_card(card, &frame.picture);
        kr_title_destroy(card);
    }
    if (status == KR_OK) {
        kr_picture_shrink_into(sheet, cell, &frame.picture);
    }
    kr_frame_release(&frame);
    return status;
}

kr_status kr_class_write_sheet(const kr_class_run *run, kr_rows shown, const char *path) {
    grid g = lay_out(&run->options->draw, shown.count);
    kr_picture sheet = draw_labels(run, shown, g);
    kr_status status = KR_OK;
    for (size_t i = 0; i < shown.count && status == KR_OK; i++) {
        status = kr_monitor_stops(run->monitor) ? KR_INTERRUPTED
                                                : draw_cell(run, shown, i, cell_at(g, i), &sheet);
    }
    kr_still_settings settings = {.png = kr_png_encoder_create()};
    if (status == KR_OK && !kr_still_save(path, KR_STILL_PNG, &sheet, &settings, run->log)) {
        status = KR_ERROR_OUTPUT;
    }
    if (status == KR_OK) {
        kr_monitor_wrote(run->monitor, path);
    }
    kr_png_encoder_destroy(settings.png);
    kr_picture_release(&sheet);
    return status;
}
