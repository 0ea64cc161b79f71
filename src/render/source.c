#include "render/source.h"

void kr_frame_work_add(kr_frame_work *work, const kr_renderer *renderer, kr_shot_time instant) {
    if (work->drawing_count == work->drawings.count) {
        KR_PUSH(work->drawings, (kr_drawing){0});
    }
    kr_drawing_prepare(&work->drawings.items[work->drawing_count++], renderer, instant);
}

void kr_frame_work_make_canvas(kr_frame_work *work, const kr_film_format *film) {
    kr_frame *canvas = &work->composed;
    if (canvas->encoding == KR_DISPLAY_BYTES && canvas->picture.pixels) {
        return;
    }
    kr_frame_release(canvas);
    canvas->picture = kr_picture_create(film->width, film->height);
    if (film->has_alpha) {
        kr_picture_add_alpha(&canvas->picture);
    }
}
