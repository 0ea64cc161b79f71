// Frames as a video, with its sound.
#include "output/sink.h"

static kr_status open_video(kr_output *output, const kr_film_format *film) {
    const kr_options *options = output->run->options;
    const kr_timeline *timeline = output->run->timeline;
    kr_video_request request = {.path = output->path,
                                .format = output->format->video,
                                .width = film->width,
                                .height = film->height,
                                .rate = timeline->rate,
                                .quality = options->quality,
                                .hurried = options->preset == KR_PRESET_DRAFT,
                                .encoder = options->encoder,
                                .options = (const char *const *)options->encoder_options.items,
                                .option_count = options->encoder_options.count,
                                .audio_path = options->audio_path,
                                .audio_start = kr_max(0, kr_timeline_seconds(timeline, 0))};
    kr_video *video = NULL;
    kr_status status = kr_video_open(&request, output->run->log, &video);
    output->state = video;
    return status;
}

static bool append(const kr_output *output, const kr_frame *frame, KR_UNUSED void *saved) {
    return kr_video_add(output->state, &frame->picture);
}

static bool finish(const kr_output *output) {
    return kr_video_finish(output->state);
}

static void close_video(kr_output *output) {
    kr_video_destroy(output->state);
}

const kr_sink kr_video_sink = {
    .open = open_video, .append = append, .finish = finish, .close = close_video};
