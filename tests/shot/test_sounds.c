// From a shot's "sound" list and its events to plain timed sounds.
#include "format/encoding.h"
#include "format/shot/reader.h"
#include "support/support.h"

static kr_event events[] = {{KR_EVENT_ACTION, "wave", "ann", 1, 3},
                            {KR_EVENT_FOOTSTEP, "left", "ann", 2, 2.4},
                            {KR_EVENT_FOOTSTEP, "left", "bob", 2.5, 2.9},
                            {KR_EVENT_CONTACT, "walk", "bob", 4, 4},
                            {KR_EVENT_ACTION, "wave", "bob", 5, 7}};

// "START DURATION; " for each playing of the entry, which is written with ' for ". NULL if it is
// refused.
static char *play(const char *entry) {
    char *text = kr_text_format("{'version': 1, 'actions': {'wave': {}}, "
                                "'actors': {'ann': {}, 'bob': {}},\n'sound': [%s]}",
                                entry);
    for (char *at = text; (at = strchr(at, '\''));) {
        *at = '"';
    }
    write_file("shot.json", "%s", text);
    write_file("a.wav", "%s", "");
    free(text);
    kr_log log;
    kr_log_open(&log, collect_messages());
    kr_finder finder;
    kr_finder_open(&finder, "shot.json", NULL, &log);
    kr_source *source = kr_source_load("shot.json", KR_NOWHERE, &log);
    kr_script script = {0};
    kr_shot_options options = {0};
    kr_timed_sounds sounds = {0};
    bool good = kr_shot_read(source, &finder, &script, &options) &&
                kr_sound_cues_expand(&script.sounds, &(kr_events){events, KR_COUNT(events), 0},
                                     &log, &sounds);
    kr_text times = {0};
    for (size_t i = 0; i < sounds.count; i++) {
        kr_text_append(&times, "%g %g; ", sounds.items[i].start, sounds.items[i].duration);
    }
    free(sounds.items);
    kr_shot_options_release(&options);
    kr_script_release(&script);
    kr_finder_release(&finder);
    kr_log_close(&log);
    kr_source_destroy(source);
    return good ? kr_text_take(&times) : NULL;
}

TEST(a_sound_plays_at_each_event_that_it_picks) {
    static const char *const cases[][2] = {
        {"'a.wav'", "0 inf; "},
        {"{'file': 'a.wav', 'start': 7.5, 'duration': 2}", "7.5 2; "},
        {"{'file': 'a.wav', 'on': 'footstep'}", "2 inf; 2.5 inf; "},
        {"{'file': 'a.wav', 'on': 'footstep', 'actor': 'bob'}", "2.5 inf; "},
        {"{'file': 'a.wav', 'on': 'contact', 'delay': -0.25}", "3.75 inf; "},
        {"{'file': 'a.wav', 'on': 'Wave', 'nth': 2, 'at': 'end'}", "7 inf; "},
        {"{'file': 'a.wav', 'on': 'wave', 'loop': true, 'delay': 0.5}", "1.5 1.5; 5.5 1.5; "},
        {"{'file': 'a.wav', 'on': 'wave', 'nth': 3}", ""}};
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        char *got = play(cases[i][0]);
        assert_non_null(got);
        assert_string_equal(got, cases[i][1]);
        free(got);
    }
    assert_said("'wave' happens 2 times in the film, so this never plays");
}

TEST(faulty_entries_are_located) {
    static const char *const cases[][2] = {
        {"'b.wav'", "2:11: error: cannot find 'b.wav'"},
        {"{'start': 1}", "2:11: error: expected a sound with a \"file\""},
        {"{'file': 'a.wav', 'on': 'wav'}", "2:35: error: there is no action 'wav'; did you mean"},
        {"{'file': 'a.wav', 'on': 'wave', 'actor': 'cy'}", "there is no actor 'cy'"},
        {"{'file': 'a.wav', 'on': 'wave', 'start': 1}", "\"start\" cannot go with \"on\""},
        {"{'file': 'a.wav', 'delay': 1}", "\"delay\" needs \"on\""},
        {"{'file': 'a.wav', 'on': 'wave', 'nth': 1.5}", "expected a whole number"},
        {"{'file': 'a.wav', 'fade': [1, -1]}", "expected a number from 0"}};
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        assert_null(play(cases[i][0]));
        assert_said(cases[i][1]);
    }
}

RUN_TESTS(T(a_sound_plays_at_each_event_that_it_picks), T(faulty_entries_are_located))
