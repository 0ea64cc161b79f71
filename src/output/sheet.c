// Frames as one contact sheet.
#include "media/sheet.h"
#include "output/sink.h"

static char *label_frame(size_t position, const void *timeline) {
    return kr_text_format("%zu   %.2f s", kr_timeline_frame(timeline, position),
                          kr_timeline_seconds(timeline, position));
}

static kr_status open_sheet(kr_output *output, const kr_film_format *film) {
    const kr_timeline *timeline = output->run->timeline;
    kr_sheet *sheet = output->state = KR_NEW(kr_sheet, 1);
    *sheet =
        kr_sheet_create(film->width, film->height, timeline->chosen_count, label_frame, timeline);
    return kr_output_try_writing(output);
}

static bool save(const kr_output *output, const kr_delivery *delivery, KR_UNUSED void **saved) {
    kr_sheet_add(output->state, delivery->position, &delivery->frame->picture);
    return true;
}

static bool finish(const kr_output *output) {
    const kr_sheet *sheet = output->state;
    kr_still_settings settings = {.quality = output->run->options->quality,
                                  .png = kr_png_encoder_create()};
    bool saved = output->format->still->save(output->path, &(kr_frame){.picture = sheet->picture},
                                             &settings, output->run->log);
    kr_png_encoder_destroy(settings.png);
    return saved;
}

static void close_sheet(kr_output *output) {
    kr_sheet *sheet = output->state;
    if (sheet) {
        kr_picture_release(&sheet->picture);
        free(sheet);
    }
}

const kr_sink kr_sheet_sink = {
    .open = open_sheet, .save = save, .finish = finish, .close = close_sheet};
