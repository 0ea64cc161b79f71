// Strides and footsteps from the feet, and the events of a plan.
#include "actors/events.h"
#include "support/actors.h"

// clang-format off
#define WALKER \
    "#joint body at 0 1 0  #box 0.5 2 0.5\n" \
    "  #joint left at 0.2 -1 0  #end\n" \
    "  #joint right at -0.2 -1 0  #end\n" \
    "  #joint hand at 0.5 -0.85 0  #end\n" \
    "#end\n" \
    "#joint wall at 0 1 5.25  #box 4 2 2  #end\n"

// On the spot: each foot goes back by 1 in half a second, and is lifted forward in the other half.
// So the stride is 2, the left foot comes down at 0.25 s, and the right at 0.75 s. A hand swings
// just above the floor.
#define FEET \
    "'cycle': true, 'duration': 1, 'joints': {" \
    "  'hand': {'translate': {'oscillate': [0, 0.1, 0.9]}}," \
    "  'left': {'translate': [[0, [0, 5, 0]], [0.2499, [0, 5, 0.5]], [0.25, [0, 0, 0.5]]," \
    "                         [0.75, [0, 0, -0.5]], [0.7501, [0, 5, -0.5]]]}," \
    "  'right': {'translate': [[0, [0, 0, 0]], [0.25, [0, 0, -0.5]], [0.2501, [0, 5, -0.5]]," \
    "                          [0.7499, [0, 5, 0.5]], [0.75, [0, 0, 0.5]]]}}"
// clang-format on

static kr_project *load_walker(const char *walk, const char *actor, const char *more) {
    char *members =
        kr_text_format("'actions': {'walk': {" FEET "%s}, 'rest': {'joints': {}, 'duration': 2}},"
                       "'actors': {'body': {'pace': 1 %s}}, %s",
                       walk, actor, more);
    kr_project *project = load_shot(WALKER, members, "");
    free(members);
    return project;
}

// "NAME START END; " for each event of that kind, to a hundredth of a second.
static void check_events(const kr_project *p, kr_event_kind kind, const char *wanted) {
    kr_events events;
    kr_log log;
    kr_log_open(&log, collect_messages());
    assert_true(kr_rig_list_events(&p->shot->rig, p->shot->length.seconds, &log, &events));
    kr_text text = {0};
    for (size_t i = 0; i < events.count; i++) {
        const kr_event *event = &events.items[i];
        assert_true(i == 0 || event[-1].start <= event->start);
        if (event->kind == kind) {
            kr_text_append(&text, "%s %.2f %.2f; ", event->name, event->start, event->end);
        }
    }
    char *got = kr_text_take(&text);
    assert_string_equal(got, wanted);
    free(got);
    free(events.items);
    kr_log_close(&log);
}

TEST(a_planted_foot_stays_where_it_is) {
    static const char *const ways[][2] = {
        {", 'travel': 'feet'", "'cues': ['walk 3']"},
        {", 'travel': 'feet', 'feet': 'left'", "'cues': ['step 3']"},
        {"", "'cues': ['go 0 6']"}};
    for (size_t i = 0; i < KR_COUNT(ways); i++) {
        kr_project *p = load_walker(ways[i][0], "", ways[i][1]);
        for (int k = 0; k < 20; k++) {
            assert_at(p, "left", random_between(1.25, 1.75), 0.2, 0, 3);
        }
        assert_at(p, "body", 3, 0, 1, 6);
        kr_project_destroy(p);
    }
}

TEST(feet_that_lead_elsewhere_are_reported) {
    kr_project_destroy(load_walker("", ", 'forward': 'x'", "'cues': ['go 6 0']"));
    assert_said("the feet of 'walk' do not carry the actor the way that it faces");
}

TEST(footsteps_fall_when_the_feet_come_down) {
    kr_project *p =
        load_walker(", 'travel': 2, 'speed': 2", "", "'cues': ['1.001 walk 1.5', '3 end']");
    check_events(p, KR_EVENT_FOOTSTEP, "left 1.13 1.38; right 1.38 1.63; left 1.63 1.75; ");
    kr_project_destroy(p);
    p = load_walker(", 'travel': 2", "", "'cues': ['back 1']");
    check_events(p, KR_EVENT_FOOTSTEP, "left 0.25 0.75; right 0.75 1.00; ");
    kr_project_destroy(p);
}

// The box's front starts at 0.25, and the wall's face is at 4.25.
TEST(a_cue_is_one_event_and_a_wall_ends_it) {
    kr_project *p = load_walker(", 'travel': 1.6, 'on_contact': 'rest'", ", 'walls': 'wall'",
                                "'cues': ['step 9', '5 wait 1']");
    check_events(p, KR_EVENT_ACTION, "walk 0.00 2.50; rest 2.50 4.50; ");
    check_events(p, KR_EVENT_CONTACT, "walk 2.50 2.50; ");
    kr_project_destroy(p);
}

TEST(cuts_follow_actions) {
    kr_project *p = load_walker(
        ", 'travel': 2", "",
        "'cues': ['walk 2', 'rest', 'walk', '6 end'], 'cameras': {'a': {}, 'b': {}, 'c': {}},"
        "'cuts': [[1, 'a'], [{'on': 'rest', 'delay': -0.5}, 'b'],"
        "         [{'on': 'walk', 'nth': 2, 'at': 'end'}, 'c']]");
    check_events(p, KR_EVENT_CUT, "a 1.00 1.50; b 1.50 5.00; c 5.00 6.00; ");
    kr_project_destroy(p);
}

RUN_TESTS(T(a_planted_foot_stays_where_it_is), T(feet_that_lead_elsewhere_are_reported),
          T(footsteps_fall_when_the_feet_come_down), T(a_cue_is_one_event_and_a_wall_ends_it),
          T(cuts_follow_actions))
