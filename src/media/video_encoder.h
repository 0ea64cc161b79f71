// Chooses and opens a video's encoder, with a pixel format and colour tags that suit it.
#ifndef KR_MEDIA_VIDEO_ENCODER_H
#define KR_MEDIA_VIDEO_ENCODER_H

#include "media/libav.h"
#include "media/video.h"

// `label` names the video in messages. Free the encoder even on failure.
kr_status kr_video_encoder_open(const kr_video_request *request, const AVOutputFormat *container,
                                const char *label, kr_log *log, AVCodecContext **encoder);

// Whether its pixels have alpha, which the file will keep.
bool kr_video_encoder_has_alpha(const AVCodecContext *encoder);

#endif
