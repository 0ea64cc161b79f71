// Camera paths, as people and programs write them.
#include "format/encoding.h"
#include "format/path_reader.h"
#include "support/support.h"

static bool read_path(const char *text, kr_point_list *points) {
    kr_log log;
    kr_log_open(&log, collect_messages());
    write_file("a.txt", "%s", text);
    bool is_read = kr_path_file_load("a.txt", KR_NOWHERE, &log, points);
    kr_log_close(&log);
    return is_read;
}

TEST(every_form_gives_the_same_points) {
    static const char *const forms[] = {
        "0 1 6\n6.5 2 0\n0 3 -6\n",
        "3\n0 1 6\n6.5 2 0\n0 3 -6",
        "0,1,6\r\n6.5,2,0\r\n0,3,-6\r\n",
        "x,y,z\n0,1,6,\n6.5,2,0,\n,,,\n0,3,-6,\n",
        "\"x\",\"y\",\"z\"\n\"0\",\"1\",\"6\"\n\"6.5\",\"2\",\"0\"\n\"0\",\"3\",\"-6\"\n",
        "Take 2\nX, Z, Y\n0,6,1\n#old 1 2\n6.5,0,2\n0,-6,3\n",
        "sep=;\nx;y;z\n0;1;6\n6.5;2;0\n0;3;-6\n",
        "(0, 1, 6)\n(6.5, 2, 0) // the side\n(0, 3, -6)\n",
        "(0 1 6) (6.5 2 0) (0 3 -6)",
        "[[0,1,6],[6.5,2,0],[0,3,-6]]",
        "[\n [\n  0,\n  1,\n  6\n ],\n [6.5, 2,\n 0],\n [0, 3, -6]\n]\n",
        "[\n0 1 6\n6.5 2 0\n0 3 -6\n]",
        "path = [(0, 1, 6),\n (6.5, 2, 0),\n (0, 3, -6)]",
        "{0.0f, 1.0f, 6.0f},\n{6.5f, 2.0f, 0.0f},\n{0.0f, 3.0f, -6.0f}",
        "<0,1,6>\n<6.5,2,0>\n<0,3,\u22126>",
    };
    for (size_t i = 0; i < KR_COUNT(forms); i++) {
        kr_point_list points = {0};
        if (!read_path(forms[i], &points) || points.count != 3) {
            fail_msg("%s\ngave %zu points, and:\n%s", forms[i], points.count, said());
        }
        assert_vec3_near(points.items[0], kr_vec3_make(0, 1, 6), 0);
        assert_vec3_near(points.items[1], kr_vec3_make(6.5, 2, 0), 0);
        assert_vec3_near(points.items[2], kr_vec3_make(0, 3, -6), 0);
        free(points.items);
    }
}

TEST(what_could_be_misread_is_refused) {
    static const char *const faults[][2] = {
        {"0 0 0\n1,5 2\n", "2:1: error: '1,5' has a comma"},
        {"0;0;0\n1,5;2,5;3\n", "2:1: error: '1,5' has a comma"},
        {"0,0,0\n1,5,2,5,3\n", "2:1: error: a point is 3 numbers"},
        {"(0, 0, 0)\n(1, 2)\n(3, 4, 5)", "2:2: error: a point is 3 numbers"},
        {"(0, 0, 0)\n(1, nan, 2)", "2:5: error:"},
        {"x,y,z\nn/a,1,6\n1,2,3\n4,5,6", "2:1: error: expected a number"},
        {"0,0,0\n#N/A,1,6\n1,2,3", "2:1: error: expected a number"},
        {"0,0,0\n1,2x,3", "2:3: error:"},
        {"0,0,0\n1,1e99,3", "2:3: error:"},
    };
    for (size_t i = 0; i < KR_COUNT(faults); i++) {
        kr_point_list points = {0};
        assert_false(read_path(faults[i][0], &points));
        assert_said(faults[i][1]);
        free(points.items);
    }
}

RUN_TESTS(T(every_form_gives_the_same_points), T(what_could_be_misread_is_refused))
