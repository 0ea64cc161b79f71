// Frames as a video, with its sound.
#include "output/sink.h"

static kr_status open_video(kr_output *output, const kr_film_format *film) {
    const kr_options *options = output->run->options;
    const kr_timeline *timeline = output->run->timeline;
    double start = kr_max(0, kr_timeline_seconds(timeline, 0));
    // Without a list nothing fades, so the video's end will do, and no more is decoded than plays.
    kr_sound_list no_sounds = {.film_length =
                                   start + kr_rate_time_of(timeline->rate, timeline->chosen_count)};
    kr_video_request request = {.path = output->path,
                                .format = output->format->video,
                                .width = film->width,
                                .height = film->height,
                                .rate = timeline->rate,
                                .alpha = film->has_alpha,
                                .backdrop = film->backdrop,
                                .quality = options->quality,
                                .hurried = options->preset == KR_PRESET_DRAFT,
                                .encoder = options->encoder,
                                .options = (const char *const *)options->encoder_options.items,
                                .option_count = options->encoder_options.count,
                                .sounds = film->sounds && film->sounds->count > 0 ? *film->sounds
                                                                                  : no_sounds,
                                .audio_path = options->audio_path,
                                .audio_start = start};
    kr_video *video = NULL;
    kr_status status = kr_video_open(&request, output->run->log, &video);
    output->state = video;
    return status;
}

static bool prepare(const kr_output *output, const kr_delivery *delivery, void **saved) {
    *saved = kr_video_prepare(output->state, &delivery->frame->picture);
    return true;
}

static bool append(const kr_output *output, KR_UNUSED const kr_frame *frame, void *saved) {
    return kr_video_add_prepared(output->state, saved);
}

static void drop(void *saved) {
    kr_video_frame_destroy(saved);
}

static bool finish(const kr_output *output) {
    return kr_video_finish(output->state);
}

static void close_video(kr_output *output) {
    kr_video_destroy(output->state);
}

const kr_sink kr_video_sink = {.open = open_video,
                               .save = prepare,
                               .append = append,
                               .drop = drop,
                               .finish = finish,
                               .close = close_video};
