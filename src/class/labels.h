// What the reel and the sheet share: a scene's label, its card, and its stored pictures.
#ifndef KR_CLASS_LABELS_H
#define KR_CLASS_LABELS_H

#include "class/class.h"
#include "image/frame.h"
#include "media/title.h"

// The scene's number under the option "blind". Else its entry's name, with its own if the entry has
// several. The caller frees it.
char *kr_class_label(const kr_class_run *run, kr_rows shown, size_t index);

// A caption for a scene that has frames, or else a card that says why it has none. NULL after an
// error, which no name can cause.
kr_title *kr_class_title(const kr_class_run *run, kr_rows shown, size_t index, int width,
                         int height);
// Fills the picture, which is of the card's size.
void kr_class_draw_card(const kr_title *card, kr_picture *picture);

// Reads one of the row's pictures, and frees `path`. The caller releases the frame, even on
// failure.
bool kr_class_load_picture(const kr_class_run *run, const cJSON *row, char *path, kr_frame *frame);

#endif
