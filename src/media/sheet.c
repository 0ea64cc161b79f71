#include "media/sheet.h"

#include "base/memory.h"
#include "math/vector.h"
#include "media/lettering.h"

enum { MOST_CELLS = 30, LARGEST_CELL = 320, STRIP = 18, GAP = 2 };

// Evenly spread, from the first frame to the last.
static size_t position_in(const kr_sheet *sheet, size_t cell) {
    return sheet->cell_count > 1 ? cell * (sheet->frame_count - 1) / (sheet->cell_count - 1) : 0;
}

static kr_rectangle strip_of(const kr_sheet *sheet, size_t cell) {
    return (kr_rectangle){(int)cell % sheet->columns * (sheet->cell_width + GAP),
                          (int)cell / sheet->columns * (sheet->cell_height + STRIP),
                          sheet->cell_width, STRIP};
}

kr_sheet kr_sheet_create(int width, int height, size_t frame_count,
                         char *(*label)(size_t position, const void *context),
                         const void *context) {
    double scale = kr_min(1, LARGEST_CELL / kr_max(width, height));
    kr_sheet sheet = {.frame_count = frame_count,
                      .cell_count = frame_count < MOST_CELLS ? frame_count : MOST_CELLS,
                      .cell_width = (int)kr_max(1, round(width * scale)),
                      .cell_height = (int)kr_max(1, round(height * scale))};
    sheet.columns = (int)ceil(sqrt((double)sheet.cell_count));
    kr_label labels[MOST_CELLS] = {0};
    for (size_t cell = 0; cell < sheet.cell_count; cell++) {
        labels[cell] =
            (kr_label){label(position_in(&sheet, cell), context), strip_of(&sheet, cell)};
    }
    sheet.picture =
        kr_lettering_draw(sheet.columns * (sheet.cell_width + GAP) - GAP,
                          strip_of(&sheet, sheet.cell_count - 1).y + STRIP + sheet.cell_height,
                          labels, sheet.cell_count);
    for (size_t cell = 0; cell < sheet.cell_count; cell++) {
        free(labels[cell].text);
    }
    return sheet;
}

void kr_sheet_add(const kr_sheet *sheet, size_t position, const kr_picture *frame) {
    for (size_t cell = 0; cell < sheet->cell_count; cell++) {
        if (position_in(sheet, cell) == position) {
            kr_rectangle strip = strip_of(sheet, cell);
            kr_picture_shrink_into(
                &sheet->picture,
                (kr_rectangle){strip.x, strip.y + STRIP, sheet->cell_width, sheet->cell_height},
                frame);
        }
    }
}
