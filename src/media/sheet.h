// A contact sheet: some of a film's frames, shrunk and labelled, in one picture.
#ifndef KR_MEDIA_SHEET_H
#define KR_MEDIA_SHEET_H

#include "image/picture.h"

typedef struct {
    kr_picture picture;
    size_t frame_count, cell_count;
    int columns, cell_width, cell_height;
} kr_sheet;

// `label` names the frame at a position; the sheet frees what it returns.
kr_sheet kr_sheet_create(int width, int height, size_t frame_count,
                         char *(*label)(size_t position, const void *context), const void *context);

// Takes the frame if it is one of the sheet's. Threads may add different frames at once.
void kr_sheet_add(const kr_sheet *sheet, size_t position, const kr_picture *frame);

#endif
