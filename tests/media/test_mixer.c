#include "media/logging.h"
#include "media/mixer.h"
#include "media/wave.h"

enum { RAMP_SAMPLES = 3000, FILM_SAMPLES = 20000 };

static double ramp(size_t index) {
    return (double)(index + 1) / RAMP_SAMPLES;
}

// What sound.h says that a sound of the ramp gives at a sample of the film.
static double promised(const kr_sound *sound, long at) {
    long start = lround(sound->start * RATE);
    long offset = lround(sound->offset * RATE);
    double end = FILM_SAMPLES;
    if (sound->length > 0) {
        end = kr_min(end, round((sound->start + sound->length) * RATE));
    }
    if (!sound->loops) {
        end = kr_min(end, (double)(start + RAMP_SAMPLES - offset));
    }
    if (at < start || (double)at >= end) {
        return 0;
    }
    double rise = sound->fade_in > 0 ? (double)(at - start) / round(sound->fade_in * RATE) : 1;
    double fall = sound->fade_out > 0 ? (end - (double)at) / round(sound->fade_out * RATE) : 1;
    return sound->volume * kr_min(1, rise) * kr_min(1, fall) *
           ramp((size_t)(at - start + offset) % RAMP_SAMPLES);
}

static double sometimes(double most_samples) {
    return random_between(0, 1) < 0.5 ? 0 : random_between(1, most_samples) / RATE;
}

static kr_sound random_sound(void) {
    kr_sound sound = {random_between(0, 1) < 0.5 ? "ramp.au" : "./ramp.au", .named_at = KR_NOWHERE};
    sound.start = random_between(-4000, 22000) / RATE;
    sound.offset = sometimes(4000);
    sound.length = sometimes(9000);
    sound.volume = random_between(0, 2);
    sound.fade_in = sometimes(2000);
    sound.fade_out = sometimes(2000);
    sound.loops = random_between(0, 1) < 0.3;
    return sound;
}

TEST(any_part_of_any_list_is_the_sum_of_its_sounds) {
    write_wave("ramp.au", RAMP_SAMPLES, ramp);
    for (int round = 0; round < 40; round++) {
        kr_sound sounds[6];
        kr_sound_list list = {sounds, 1 + (size_t)round % 6, (double)FILM_SAMPLES / RATE};
        for (size_t i = 0; i < list.count; i++) {
            sounds[i] = random_sound();
        }
        long at = lround(sometimes(15000) * RATE);
        kr_mixer *mixer = NULL;
        assert_int_equal(kr_mixer_open(&list, (double)at / RATE, "a.mp4", fresh_log(), &mixer), 0);
        while (at < FILM_SAMPLES + 100) {
            static kr_sound_sample block[5000];
            size_t count = (size_t)random_between(1, 5000);
            assert_int_equal(kr_mixer_read(mixer, block, count), 0);
            for (size_t k = 0; k < count; k++, at++) {
                double sum = 0;
                for (size_t i = 0; i < list.count; i++) {
                    sum += promised(&sounds[i], at);
                }
                assert_near(block[k].left, sum, 1e-5);
                assert_near(block[k].right, -sum, 1e-5);
            }
        }
        kr_mixer_destroy(mixer);
    }
}

// At 30000/1001 frames a second, five frames are exactly 8008 samples.
TEST(the_last_of_many_footsteps_is_on_its_sample) {
    enum { STEPS = 50000, SPACING = 8008 };
    kr_sound *steps = KR_NEW(kr_sound, STEPS);
    for (size_t i = 0; i < STEPS; i++) {
        steps[STEPS - 1 - i] =
            (kr_sound){"ramp.au", KR_NOWHERE, .start = 5.0 * (double)i * 1001 / 30000, .volume = 1};
    }
    kr_mixer *mixer = NULL;
    kr_sound_list list = {steps, STEPS, 0};
    assert_int_equal(kr_mixer_open(&list, steps[2].start, "a.mp4", fresh_log(), &mixer), KR_OK);
    static kr_sound_sample block[4 * SPACING];
    assert_int_equal(kr_mixer_read(mixer, block, KR_COUNT(block)), 0);
    for (size_t i = 0; i < KR_COUNT(block); i++) {
        bool is_heard = i / SPACING < 3 && i % SPACING < RAMP_SAMPLES;
        assert_near(block[i].left, is_heard ? ramp(i % SPACING) : 0, 1e-6);
    }
    kr_mixer_destroy(mixer);
    free(steps);
}

TEST(a_file_is_measured_or_refused) {
    double seconds = 0;
    assert_true(kr_sound_check("ramp.au", KR_NOWHERE, fresh_log(), &seconds));
    assert_near(seconds, (double)RAMP_SAMPLES / RATE, 0);
    write_wave("empty.au", 0, ramp);
    assert_false(kr_sound_check("empty.au", KR_NOWHERE, fresh_log(), &seconds));
    assert_said("'empty.au' holds no sound");
    kr_sound late = {"absent.wav", KR_NOWHERE, .start = 99, .volume = 1};
    kr_mixer *mixer = NULL;
    assert_int_equal(kr_mixer_open(&(kr_sound_list){&late, 1, 1}, 0, "a.mp4", fresh_log(), &mixer),
                     KR_ERROR_INPUT);
    assert_said("absent.wav");
    kr_mixer_destroy(mixer);
}

RUN_TESTS(T(any_part_of_any_list_is_the_sum_of_its_sounds),
          T(the_last_of_many_footsteps_is_on_its_sample), T(a_file_is_measured_or_refused))
