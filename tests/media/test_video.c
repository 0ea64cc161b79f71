// Videos that the command line cannot easily ask for, as the ffmpeg program decodes them.
#include "base/file.h"
#include "media/logging.h"
#include "media/video.h"
#include "media/wave.h"

enum { SIDE = 16 };

// The caller frees the bytes.
static kr_bytes run_ffmpeg(const char *arguments) {
    char *command = kr_text_format("ffmpeg -nostdin -v error -y %s decoded", arguments);
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c): the test's own command
    free(command);
    kr_bytes bytes;
    assert_true(kr_file_read("decoded", KR_NOWHERE, fresh_log(), &bytes));
    return bytes;
}

// The first frame is opaque, and the rest are clear if the request has alpha.
static void write_video(kr_video_request request, int frames) {
    request.width = request.height = SIDE;
    request.rate = (kr_rate){30000, 1001};
    kr_video *video = NULL;
    assert_int_equal(kr_video_open(&request, fresh_log(), &video), KR_OK);
    kr_picture picture = kr_picture_create(SIDE, SIDE);
    for (int i = 0; i < frames; i++) {
        assert_true(kr_video_add(video, &picture));
        if (request.alpha && !picture.alpha) {
            kr_picture_add_alpha(&picture);
        }
    }
    assert_true(kr_video_finish(video));
    kr_picture_release(&picture);
    kr_video_destroy(video);
}

// 480 Hz, so a cycle is 100 samples.
static double tone(size_t index) {
    return 0.9 * sin(2 * KR_PI * (double)index / 100);
}

// The amplitude of one multiple of the tone, in step with it, over ten cycles.
static double harmonic(const float *stereo, size_t from, size_t tone_start, size_t multiple) {
    double sum = 0;
    for (size_t i = from; i < from + 1000; i++) {
        sum += stereo[2 * i] * tone((i - tone_start) * multiple) / 0.9;
    }
    return sum / 500;
}

// Their sum peaks at 1.8. Clipped, it would have a third harmonic of 0.24.
TEST(two_loud_sounds_are_turned_down_and_not_clipped_or_delayed) {
    enum { START = 9625 };
    write_wave("tone.au", RATE / 2, tone);
    kr_sound loud = {"tone.au", KR_NOWHERE, .start = (double)START / RATE, .volume = 1};
    kr_sound sounds[] = {loud, loud, {"tone.au", KR_NOWHERE, .length = 0.1, .volume = 0.5}};
    write_video((kr_video_request){"a.mp4", KR_VIDEO_MP4, .sounds = {sounds, 3, 0}}, 30);
    kr_bytes bytes = run_ffmpeg("-i a.mp4 -f f32le");
    const float *stereo = (const float *)bytes.data;
    assert_near((double)bytes.size / 8, 48048, 1024); // AAC's last block is padded
    assert_near(harmonic(stereo, 2000, 0, 1), 0.45, 0.005);
    assert_near(harmonic(stereo, 7000, 0, 1), 0, 0.005);
    assert_near(harmonic(stereo, 20000, START, 1), 0.89, 0.01);
    assert_near(harmonic(stereo, 20000, START, 3), 0, 0.01);
    size_t onset = 7000;
    while (stereo[2 * onset] < 0.3F) {
        onset++;
    }
    assert_near((double)onset, START + 6, 3);
    for (size_t i = 0; i < bytes.size / 4; i++) {
        assert_near(stereo[i], 0, 1);
    }
    free(bytes.data);
}

TEST(an_opaque_frame_does_not_show_through_the_next) {
    const kr_video_request requests[] = {{"a.gif", KR_VIDEO_GIF, .alpha = true},
                                         {"a.apng", KR_VIDEO_APNG, .alpha = true}};
    for (size_t i = 0; i < KR_COUNT(requests); i++) {
        write_video(requests[i], 2);
        char *arguments =
            kr_text_format("-i %s -vsync 0 -f rawvideo -pix_fmt rgba", requests[i].path);
        kr_bytes rgba = run_ffmpeg(arguments);
        assert_int_equal(rgba.size, 2 * 4 * SIDE * SIDE);
        for (size_t at = 3; at < rgba.size; at += 4) {
            assert_int_equal((uint8_t)rgba.data[at], at < rgba.size / 2 ? 255 : 0);
        }
        free(rgba.data);
        free(arguments);
    }
}

RUN_TESTS(T(two_loud_sounds_are_turned_down_and_not_clipped_or_delayed),
          T(an_opaque_frame_does_not_show_through_the_next))
