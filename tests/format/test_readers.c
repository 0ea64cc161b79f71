// Every fault gets a message that names its cause and its place.
#include "format/encoding.h"
#include "format/key/reader.h"
#include "format/path_reader.h"
#include "format/ray/reader.h"
#include "format/shot/reader.h"
#include "support/scenes.h"
#include "support/support.h"

#define MATERIAL MATTE("1 1 1") "\n"
#define VERTICES "#vertex 0 0 0 0 0 1 0 0 #vertex 1 0 0 0 0 1 0 0 #vertex 0 1 0 0 0 1 0 0\n"
#define IDENTITY "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 "
#define HEADERS "#DOFS 1 a #DURATION 1 #FRAMES 1\n"

typedef struct {
    const char *text, *message;
} fault;

// Returns how many errors and warnings there were.
static size_t read_bytes(const char *path, const char *text, size_t size) {
    kr_log log;
    kr_log_open(&log, collect_messages());
    kr_source *source =
        kr_source_decode(path, (kr_bytes){kr_text_copy(text, size), size}, KR_NOWHERE, &log);
    bool good = false;
    if (source && strstr(path, ".key")) {
        kr_clip clip;
        good = kr_key_read(source, &log, &clip);
        kr_clip_release(&clip);
    } else if (source && strstr(path, ".json")) {
        kr_finder finder;
        kr_script script = {0};
        kr_shot_options options = {0};
        good = kr_finder_open(&finder, path, NULL, &log) &&
               kr_shot_read(source, &finder, &script, &options);
        kr_shot_options_release(&options);
        kr_script_release(&script);
        kr_finder_release(&finder);
    } else if (source && strstr(path, ".txt")) {
        kr_point_list points = {0};
        good = kr_path_file_read(source, &log, &points);
        free(points.items);
    } else if (source) {
        kr_prototype prototype;
        good = kr_ray_read(source, true, NULL, &log, &prototype);
        kr_prototype_release(&prototype);
    }
    assert_int_equal(good, log.errors == 0);
    kr_log_close(&log);
    kr_source_destroy(source);
    return log.errors + log.warnings;
}

static void expect_one_message_each(const char *path, const fault *faults, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t messages = read_bytes(path, faults[i].text, strlen(faults[i].text));
        assert_said(faults[i].message);
        if (messages != 1) {
            fail_msg("one fault gave:\n%s", said());
        }
    }
}

TEST(scene_errors) {
    static const fault faults[] = {
        {"", "1:1: error: the scene is empty"},
        {"hello 1 2 3", "1:1: error: this is not a scene"},
        {"SBT-raytracer 1.0\ncamera {}", "SBT-raytracer format"},
        {"#version 1\n#rayfile_end", "another program's format"},
        {HEADERS, "it is a key file"},
        {"{\\rtf1 #camera}", "rich text"},
        {"#ambient 0,5 1 1", "1:10: error: '0,5' has a comma"},
        {"#ambient 1 nan 1", "1:12: error: 'nan' is not a finite number"},
        {"#ambient 1 -1.#INF 1", "1:12: error: '-1.#INF' is not a finite"},
        {"#ambient 1 1 1e31", "1:14: error: '1e31' is past the limit"},
        {"#ambient 1 1.2.3 1", "1:12: error: '1.2.3' is not a number"},
        {"#ambient 1 O 1", "1:12: error: expected a number, not 'O'"},
        {"\n #ambient 1 1",
         "2:2: error: #ambient takes 3 numbers (red, green and blue), but has 2"},
        {"#material 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 -1 !!", "oldest dialect's), but has 17"},
        {"#material 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 1 0 !!", "1:45: error: there is no texture 0"},
        {MATERIAL "#shape_shpere 0 0 0 0 1",
         "2:1: error: unknown directive '#shape_shpere'; did you mean '#shape_sphere'?"},
        {MATERIAL "#sphere 0 0 0 0 1", "did you mean '#shape_sphere'?"},
        {MATERIAL "shape_sphere 0 0 0 0 1", "2:1: error: a directive starts with '#'"},
        {"#fog 1 2 3", "error: unknown directive '#fog'"},
        {MATERIAL "#shape_sphere 1 0 0 0 1", "2:15: error: there is no material 1: 1 is declared"},
        {MATERIAL "#shape_sphere -1 0 0 0 1", "there is no material -1"},
        {MATERIAL "#shape_sphere 0.5 0 0 0 1", "2:15: error: 0.5 cannot be an index"},
        {MATERIAL "#shape_sphere 0 0 0 0 1 and 2", "2:25: error: expected a directive"},
        {MATERIAL VERTICES "#shape_triangle 0 1 2", "3:1: error: this triangle has no material"},
        {MATERIAL VERTICES "#shape_triangles 0 #shape_triangle 0 1 3",
         "3:40: error: there is no vertex 3"},
        {MATERIAL VERTICES "#shape_triangles 4 #shape_triangle 0 1 2",
         "3:18: error: there is no material 4"},
        {MATERIAL VERTICES "#shape_triangles_begin 0 #shape_triangle 0 1 2 #shape_triangles_end",
         "there is no vertex 0"},
        {"#ray_file_instance 0", "1:20: error: there is no #ray_file 0"},
        {"#texture #ambient 1 1 1", "1:1: error: a file name must follow #texture"},
        {"#group_begin " IDENTITY, "1:1: error: this #group_begin is never closed with #group_end"},
        {"#joint_begin a #cluster_begin #joint_end",
         "1:16: error: this #cluster_begin is never closed"},
        {"#group_end", "1:1: error: this #group_end has nothing to close"},
        {"#static_affine " IDENTITY, "one shape must follow this #static_affine"},
        {MATERIAL "#shape_difference #shape_sphere 0 0 0 0 1", "two shapes must follow"},
        {"#joint_begin RotateY knee #joint_end",
         "1:14: error: one-axis joints belong to the oldest dialect"},
        {"#camera 0 0 1 0 0 0 0 1 0 1", "1:15: error: the camera's direction is zero"},
        {"#camera 0 0 1 0 0 1 0 1 0 0", "1:27: error: the height angle must be"},
        {"#ambient 1 1 1 /* open", "1:16: error: this comment is never closed"},
    };
    expect_one_message_each("a.ray", faults, KR_COUNT(faults));
}

TEST(scene_warnings) {
    static const fault faults[] = {
        {"My scene, part 2\n#ambient 1 1 1", "1:1: warning: this text is ignored"},
        {"#TODO fix the 2 legs\n#ambient 1 1 1", "warning: '#TODO' is no directive"},
        {"#material_num 3 " MATERIAL, "1:1: warning: the count says 3, but the file has 1"},
        {FRONT_CAMERA "\n" FRONT_CAMERA, "2:1: warning: only the first #camera is used"},
        {"#camera 0 0 1 0 1 0 0 1 0 1", "warning: the camera's up is zero or along"},
        {"#camera 0 0 1 0 0 1 0 1 0 45", "read as degrees"},
        {"#light_spot 1 1 1 0 0 0 0 0 1 1 0 0 56 2", "1:37: warning: a cutoff of 56 is clamped"},
        {"#light_point 1 1 1 0 0 0 0 0 0", "warning: an attenuation of 0 0 0"},
        {"#shader a.vert a.frag", "warning: #shader is ignored"},
        {"#vertex 0 0 0 0 0 0 0 0 #vertex 0 0 0 0 0 0 0 0",
         "1:15: warning: this normal is zero (2 in"},
        {MATERIAL VERTICES "#shape_triangle 0 0 1 7", "3:23: warning: there is no vertex 7"},
        {MATERIAL VERTICES "#shape_triangle 0 0 1 1", "warning: this triangle repeats a vertex"},
        {MATERIAL "#shape_sphere 0 0 0 0 0", "warning: this shape has no size"},
        {"#group_begin 1 0 0 0 0 0 0 0 0 0 1 0 0 0 0 1 #group_end",
         "warning: this matrix is singular"},
        {"#group_begin 1 0 0 0 0 1 0 0 0 0 1 0 5 0 0 1 #group_end",
         "translation in numbers 4, 8 and 12"},
    };
    expect_one_message_each("a.ray", faults, KR_COUNT(faults));
}

TEST(key_faults) {
    static const fault faults[] = {
        {"", "1:1: error: expected #DOFS"},
        {"#DOFS 1 a #DURATON 1",
         "1:11: error: unknown header '#DURATON'; did you mean '#DURATION'?"},
        {"#DOFS 0", "1:7: error: #DOFS must be a whole number above 0"},
        {"#DOFS 1 a #DURATION -1", "1:21: error: #DURATION must be"},
        {"#DOFS 1 a #DURATION 1,5", "has a comma"},
        {"#DOFS 1 a #DURATION 1 #FRAMES 2147483648", "1:31: error: #FRAMES is past the limit"},
        {"#DOFS 2 a b #DURATION 1 #FRAMES 20000000", "pass the limit of 20000000 keys"},
        {"#DOFS 2000000 a", "1:7: error: #DOFS is past the limit"},
        {HEADERS "1 0 0", "2:6: error: the file ends after 3 of the 16 numbers"},
        {HEADERS "1 0 x", "2:5: error: expected a number, not 'x'"},
        {HEADERS "0.5", "oldest dialect"},
        {HEADERS "inf 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1", "2:1: error: 'inf' is not a finite"},
        {HEADERS IDENTITY IDENTITY, "2:33: warning: the rest is ignored"},
        {HEADERS "1 0 0 7 0 1 0 0 0 0 1 0 0 0 0 1", "read by rows"},
        {HEADERS "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 0", "2:1: warning: this key's bottom row"},
        {"#DOFS 3 a #DURATION 1 #FRAMES 1 " IDENTITY, "warning: #DOFS says 3, but 1"},
        {"#DOFS 2 a a #DURATION 1 #FRAMES 1 " IDENTITY IDENTITY,
         "1:11: warning: 'a' is named twice"},
    };
    expect_one_message_each("a.key", faults, KR_COUNT(faults));
}

// What is given starts on line 2.
#define SHOT(members) "{\"version\": 1,\n" members "}"
#define TRACK(track) "{\"version\": 1, \"joints\": {\"a\": {\"scale\":\n" track "}}}"

TEST(shot_faults) {
    static const fault faults[] = {
        {"", "1:1: error: this is not valid JSON: the file ends too soon"},
        {"{}", "1:1: error: expected an object with \"version\": 1"},
        {"{\"version\": 2, \"new\": 1}", "1:13: error: this file is for a later keyrender"},
        {SHOT("/* \"a\" \u00e9 */ \"jionts\": {}"),
         "2:13: error: unknown key 'jionts'; did you mean 'joints'?"},
        {SHOT("\"scene\": \"a//\\\"b\", \"scene\": \"c\""), "2:20: error: 'scene' is given twice"},
        {SHOT("\"scene\": \"a\" \"cuts\": []"), "2:14: error: this is not valid JSON"},
        {SHOT("\u201cscene\u201d: 1"),
         "2:1: error: this is not valid JSON: quotes must be straight"},
        {SHOT("\"lights\": {\"a\": {\"color\": 1}}"), "did you mean 'colour'?"},
        {SHOT("\"cuts\": [[1, \"side\"]]"), "2:14: error: there is no camera 'side'"},
        {SHOT("\"cameras\": {\"a\": {\"lag\": 1}}"), "2:19: error: \"lag\" needs \"chase\""},
        {SHOT("\"cameras\": {\"a\": {\"fov\": 180}}"),
         "2:26: error: expected a number from 0.01 to 179"},
        {SHOT("\"cameras\": {\"a\": {\"path\": [[0,0,0], [0,0,0]]}}"), "two different points"},
        {SHOT("\"joints\": {\"a\": {\"rotate\": [[0, 90]]}}"),
         "2:33: error: expected three angles"},
        {SHOT("\"variables\": {\"a\": {\"range\": [0, 1], \"default\": 2}}"), "from 0 to 1"},
        {TRACK(".5"), "2:1: error: this is not valid JSON: a number needs a digit"},
        {SHOT("\"scene\": \"C:\\my\\a.ray\""), "a backslash must be doubled"},
        {SHOT("\"lights\": {\"0\": {\"type\": \"spot\"}}"),
         "2:26: error: a \"type\" makes a new light"},
        {TRACK("{\"ease\": \"in\", \"value\": 1}"), "2:2: error: \"ease\" belongs in a key"},
        {TRACK("1e999"), "2:1: error: expected a number from"},
        {TRACK("\"size\""), "2:1: error: there is no variable 'size'"},
        {TRACK("[[0, 1], [0,5, 2]]"), "2:10: error: expected a key"},
        {TRACK("[{\"value\": 1}]"),
         "2:2: error: expected one of \"time\", \"after\" and \"speed\""},
        {TRACK("[{\"time\": 0, \"by\": 1, \"ease\": \"inout\"}]"),
         "2:31: error: unknown ease 'inout'; did you mean 'in-out'?"},
        {TRACK("[{\"time\": 0, \"value\": 1, \"hold\": 3}, [2, 1]]"),
         "2:38: error: this key is at 2, but"},
        {TRACK("{\"loop\": 1, \"keys\": [[0, 1], [2, 1]]}"), "longer than their \"loop\""},
        {TRACK("{\"tension\": 1, \"value\": 1}"), "2:2: error: \"tension\" is only for"},
        {TRACK("{\"curve\": \"subdivision\", \"mask\": [1, -1], \"value\": 1}"),
         "do not cancel out"},
    };
    expect_one_message_each("a.json", faults, KR_COUNT(faults));
    const char *trailing = SHOT("\"cuts\": [], // none\n");
    assert_int_equal(read_bytes("a.json", trailing, strlen(trailing)), 0);
}

TEST(path_faults) {
    static const fault faults[] = {
        {"0 0 0\n1 2\n", "2:1: error: a point is 3 numbers on a line, x y z, but this line has 2"},
        {"0 0 0\n1 2,5 3\n", "2:3: error: '2,5' has a comma"},
        {"0 0 0\n1 1 1\nend 3\n", "3:1: error: expected a number, not 'end'"},
        {"1 2 3\n1 2 3", "a.txt: error: a path needs at least two different points"},
    };
    expect_one_message_each("a.txt", faults, KR_COUNT(faults));
    const char *typed = "x y z\r\n2\r\n#first\r\n0, 0, 0 // here\r\n\r\n1\t2\t\u22123";
    assert_int_equal(read_bytes("a.txt", typed, strlen(typed)), 0);
}

TEST(reading_goes_on_after_a_fault) {
    const char *text = "#ambient 1 1\n#lihgt_dir 1 1 1 0 0 1\n#shape_box 3 0 0 0 1 1 1\n#joint_end";
    assert_int_equal(read_bytes("a.ray", text, strlen(text)), 4);
    assert_int_equal(read_bytes("a.ray", "#a\0\0\0\1b", 7), 1);
    assert_said("a.ray: error: this is a binary file");
}

// Under the sanitizers, this shows that no ending makes a reader stray.
TEST(the_shipped_files_may_be_cut_anywhere) {
    const char *paths[] = {DATA "/ray/scene.ray",      DATA "/ray/shapes.ray",
                           DATA "/ray/parts/hand.ray", DATA "/key/walk.key",
                           DATA "/shot/torch.json",    DATA "/shot/bounce.json"};
    kr_log log;
    kr_log_open(&log, (kr_reporter){0});
    for (size_t i = 0; i < KR_COUNT(paths); i++) {
        kr_bytes bytes;
        assert_true(kr_file_read(paths[i], KR_NOWHERE, &log, &bytes));
        assert_int_equal(read_bytes(paths[i], bytes.data, bytes.size), 0);
        for (size_t size = 0; size + 2 < bytes.size; size += size < 6000 ? 1 : 997) {
            size_t messages = read_bytes(paths[i], bytes.data, size);
            assert_true(messages > 0 || strstr(paths[i], ".ray"));
        }
        free(bytes.data);
    }
    kr_log_close(&log);
}

RUN_TESTS(T(scene_errors), T(scene_warnings), T(key_faults), T(shot_faults), T(path_faults),
          T(reading_goes_on_after_a_fault), T(the_shipped_files_may_be_cut_anywhere))
