#include "render/renderer.h"

#include "snapshot/blur.h"

kr_status kr_renderer_create(kr_renderer_request request, kr_renderer **result) {
    kr_renderer *renderer = *result = KR_NEW(kr_renderer, 1);
    const kr_backend *backend = kr_backends[request.shot->options->renderer];
    renderer->draw = request.draw;
    kr_status status = kr_display_open(&renderer->draw, backend->encoding == KR_LINEAR_FLOATS,
                                       request.threads, request.log, &renderer->display);
    if (status != KR_OK) {
        return status;
    }
    renderer->backend = backend;
    status = backend->open((kr_backend_request){&request.shot->scene.assets, &renderer->draw,
                                                request.threads, request.log},
                           &renderer->state);
    if (status == KR_OK) {
        renderer->part_count = backend->count_parts(renderer->state);
    }
    return status;
}

void kr_renderer_destroy(kr_renderer *renderer) {
    if (!renderer) {
        return;
    }
    if (renderer->backend) {
        renderer->backend->close(renderer->state);
    }
    kr_display_close(renderer->display);
    free(renderer);
}

const kr_tracer *kr_renderer_tracer(const kr_renderer *renderer) {
    return renderer->backend->tracer ? renderer->backend->tracer(renderer->state) : NULL;
}

kr_status kr_renderer_fingerprint(const kr_shot *shot, kr_log *log, kr_fingerprint *fingerprint) {
    bool is_linear = kr_backends[shot->options->renderer]->encoding == KR_LINEAR_FLOATS;
    kr_display *display = NULL;
    kr_status status = kr_display_open(&shot->options->draw, is_linear, 1, log, &display);
    if (status == KR_OK) {
        kr_fingerprint pixels = kr_fingerprint_pixels(shot);
        kr_digest *digest = kr_digest_start();
        kr_digest_add_text(digest, pixels.digits);
        kr_digest_add_text(digest, kr_display_identity(display));
        *fingerprint = kr_digest_take(digest);
    }
    kr_display_close(display);
    return status;
}

// Keeps the pixels that it has, if they are of the right kind.
static void make_frame(kr_frame *frame, const kr_renderer *renderer) {
    const kr_draw_settings *draw = &renderer->draw;
    kr_picture *picture = &frame->picture;
    if (picture->width != draw->width || picture->height != draw->height ||
        !picture->alpha == draw->alpha || frame->encoding != renderer->backend->encoding) {
        kr_frame_release(frame);
        *picture = kr_picture_create(draw->width, draw->height);
        if (draw->alpha) {
            kr_picture_add_alpha(picture);
        }
    }
    frame->encoding = renderer->backend->encoding;
    if (frame->encoding == KR_LINEAR_FLOATS) {
        kr_frame_add_light(frame);
    }
    kr_frame_add_passes(frame, draw->passes | kr_display_guides(renderer->display));
}

static kr_moments evaluate_moments(const kr_draw_settings *draw, kr_shot_time instant,
                                   size_t count) {
    kr_moments moments = {KR_NEW(kr_snapshot, count), count};
    double shutter = draw->shutter * instant.speed;
    for (size_t i = 0; i < count; i++) {
        double offset = shutter * (((double)i + 0.5) / (double)count - 0.5);
        moments.items[i] =
            kr_evaluate_moment(instant.evaluator, instant.seconds, instant.seconds + offset);
    }
    return moments;
}

static void release_snapshots(kr_moments moments) {
    for (size_t i = 0; i < moments.count; i++) {
        kr_snapshot_release(&moments.items[i]);
    }
    free(moments.items);
}

static kr_moments find_moments(const kr_draw_settings *draw, kr_shot_time instant) {
    kr_moments moments = evaluate_moments(draw, instant, kr_moment_count(draw));
    size_t needed = draw->adds_moments ? kr_blur_count_moments(moments.items, moments.count, draw)
                                       : moments.count;
    if (needed == moments.count) {
        return moments;
    }
    release_snapshots(moments);
    return evaluate_moments(draw, instant, needed);
}

void kr_drawing_prepare(kr_drawing *drawing, const kr_renderer *renderer, kr_shot_time instant) {
    drawing->renderer = renderer;
    drawing->moments = find_moments(&renderer->draw, instant);
    if (renderer->backend->prepare) {
        drawing->prepared = renderer->backend->prepare(renderer->state, drawing->moments);
    }
    make_frame(&drawing->frame, renderer);
}

bool kr_drawing_draw(kr_drawing *drawing, size_t part) {
    const kr_renderer *renderer = drawing->renderer;
    return renderer->backend->draw(renderer->state, drawing->moments, drawing->prepared, part,
                                   &drawing->frame);
}

static void release_moments(kr_drawing *drawing) {
    if (drawing->prepared) {
        drawing->renderer->backend->release(drawing->prepared, drawing->moments);
    }
    release_snapshots(drawing->moments);
    *drawing = (kr_drawing){.frame = drawing->frame};
}

bool kr_drawing_finish(kr_drawing *drawing) {
    const kr_renderer *renderer = drawing->renderer;
    const kr_snapshot *middle = &drawing->moments.items[drawing->moments.count / 2];
    double stops = renderer->draw.exposure + middle->camera.exposure;
    kr_vec3 backdrop = middle->background;
    release_moments(drawing);
    return kr_display_finish(renderer->display, &drawing->frame, stops, backdrop);
}

void kr_drawing_release(kr_drawing *drawing) {
    release_moments(drawing);
    kr_frame_release(&drawing->frame);
}
