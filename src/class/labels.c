#include "class/labels.h"

#include "base/path.h"
#include "display/composite.h"
#include "output/stored_frame.h"

#include <string.h>

enum { LONGEST_NAME = 60, LONGEST_REASON = 200 }; // bytes
#define CAPTION_SIZE 0.045                        // of the frame's height
#define CARD_SIZE 0.11
#define CARD_COLOUR 0x242830

static void append_cut(kr_text *text, const char *words, size_t most) {
    size_t length = strnlen(words, most);
    while (length > 0 && kr_utf8_is_continuation(words[length])) {
        length--;
    }
    kr_text_append(text, "%.*s%s", (int)length, words, words[length] ? "..." : "");
}

static bool is_of_entry(kr_rows rows, size_t index, const char *entry) {
    return index < rows.count && strcmp(kr_row_text(rows.items[index], "entry"), entry) == 0;
}

char *kr_class_label(const kr_class_run *run, kr_rows shown, size_t index) {
    if (run->options->blind) {
        return kr_text_format("%zu", index + 1);
    }
    const char *entry = kr_row_text(shown.items[index], "entry");
    const char *scene = kr_row_text(shown.items[index], "scene");
    kr_text text = {0};
    append_cut(&text, entry, LONGEST_NAME);
    if (*scene && (is_of_entry(shown, index - 1, entry) || is_of_entry(shown, index + 1, entry))) {
        const char *keys = strstr(scene, " + ");
        kr_text_append(&text, ": ");
        append_cut(&text, kr_path_name(keys ? keys + strlen(" + ") : scene), LONGEST_NAME);
    }
    return kr_text_take(&text);
}

// A message or a file's name could give its author away, so a blind card has only the code.
static void append_reason(kr_text *text, const cJSON *error, bool is_blind) {
    if (is_blind) {
        kr_text_append(text, "cannot be shown: %s", kr_row_text(error, "code"));
        return;
    }
    if (kr_row_count(error, "line") > 0) {
        append_cut(text, kr_path_name(kr_row_text(error, "file")), LONGEST_NAME);
        kr_text_append(text, ":%zu: ", kr_row_count(error, "line"));
    }
    append_cut(text, kr_row_text(error, "message"), LONGEST_REASON);
}

// That a name is set small, or lacks a glyph, is nothing that the user could mend.
static void pass_on_error(const kr_diagnostic *diagnostic, void *log) {
    if (diagnostic->severity == KR_ERROR) {
        kr_log_error(log, kr_diagnostic_code(diagnostic), KR_NOWHERE, "%s", diagnostic->message);
    }
}

kr_title *kr_class_title(const kr_class_run *run, kr_rows shown, size_t index, int width,
                         int height) {
    const cJSON *row = shown.items[index];
    bool is_card = kr_row_count(row, "frames") == 0;
    char *label = kr_class_label(run, shown, index);
    kr_text text = {0};
    kr_text_append(&text, "%s%s", label, is_card ? "\n\n" : "");
    if (is_card) {
        append_reason(&text, kr_row_first_error(row), run->options->blind);
    }
    char *words = kr_text_take(&text);
    kr_title_request request = kr_title_defaults(is_card ? KR_TITLE_CARD : KR_TITLE_CAPTION, words);
    request.size = is_card ? CARD_SIZE : CAPTION_SIZE;
    request.anchor = is_card ? KR_ANCHOR_CENTRE : KR_ANCHOR_BOTTOM_LEFT;
    kr_log log;
    kr_log_open(&log, (kr_reporter){pass_on_error, run->log});
    kr_title *title = kr_title_create(&request, width, height, &log);
    kr_log_close(&log);
    free(words);
    free(label);
    return title;
}

void kr_class_draw_card(const kr_title *card, kr_picture *picture) {
    kr_picture_fill(picture, (kr_wash){CARD_COLOUR, .is_opaque = true});
    kr_title_draw(card, 0, 1, picture);
}

bool kr_class_load_picture(const kr_class_run *run, const cJSON *row, char *path, kr_frame *frame) {
    *frame = kr_stored_frame_load(kr_stored_frame_codec(path), path).frame;
    kr_picture *picture = &frame->picture;
    free(picture->alpha); // the colours include the backdrop
    picture->alpha = NULL;
    bool is_whole = picture->pixels && picture->width == run->options->draw.width &&
                    picture->height == run->options->draw.height;
    if (!is_whole) {
        kr_log_error(run->log, "bad-frames", KR_NOWHERE,
                     "'%s' has been damaged since it was rendered; the next run renders it again",
                     path);
        kr_class_forget(run, row);
    }
    free(path);
    return is_whole;
}
