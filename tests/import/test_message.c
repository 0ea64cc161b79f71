// The talk with the helper program, with this test in the helper's place.
#include "import/helper/client.h"
#include "support/support.h"

#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    kr_log log;
    kr_source source;
    kr_inputs inputs;
    kr_finder finder;
    kr_mesh_file file;
    kr_import import;
    kr_connection ours, helpers;
} talk;

static void open_talk(talk *t) {
    static char path[] = "inside/a.fbx";
    static char model[] = "model";
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    *t = (talk){.source = {path, model, sizeof model - 1, KR_NOWHERE},
                .ours = {ends[0], 60},
                .helpers = {ends[1], 60}};
    write_file("inside/near.bin", "near");
    write_file("far.bin", "far");
    kr_log_open(&t->log, collect_messages());
    assert_true(kr_finder_open(&t->finder, path, "inside", &t->log));
    t->finder.inputs = &t->inputs;
    kr_import_open(&t->import, &t->source, &t->finder, &t->file);
}

static void close_talk(talk *t) {
    kr_import_close(&t->import);
    kr_mesh_file_release(&t->file);
    kr_finder_release(&t->finder);
    kr_inputs_release(&t->inputs);
    kr_log_close(&t->log);
    close(t->ours.socket);
    close(t->helpers.socket);
}

static void say(talk *t, kr_message_kind kind, const char *text) {
    assert_true(kr_message_send(&t->helpers, kind, text, strlen(text)));
}

static void assert_hears(talk *t, kr_message_kind kind, const char *text) {
    kr_message message;
    assert_true(kr_message_receive(&t->helpers, &message));
    assert_int_equal(message.kind, kind);
    assert_string_equal(message.bytes.data, text);
    free(message.bytes.data);
}

static bool converse(talk *t) {
    kr_bytes glb = {0};
    bool converted = kr_helper_converse(&t->import, &t->ours, "a.fbx",
                                        (kr_bytes){t->source.text, t->source.length}, &glb);
    free(glb.data);
    return converted;
}

TEST(files_come_only_from_inside_the_root_and_are_noted) {
    talk t;
    open_talk(&t);
    say(&t, KR_MESSAGE_REQUEST, "NEAR.bin");
    say(&t, KR_MESSAGE_REQUEST, "../far.bin");
    say(&t, KR_MESSAGE_LEFT_OUT, "its \x1b[2Jlights");
    say(&t, KR_MESSAGE_MODEL, "glTF");
    assert_true(converse(&t));
    assert_hears(&t, KR_MESSAGE_NAME, "a.fbx");
    assert_hears(&t, KR_MESSAGE_FILE, "model");
    assert_hears(&t, KR_MESSAGE_FILE, "near");
    assert_hears(&t, KR_MESSAGE_NO_FILE, "");
    assert_true(kr_inputs_include(&t.inputs, "inside/near.bin"));
    assert_false(kr_inputs_include(&t.inputs, "far.bin"));
    close_talk(&t);
    assert_said("left out: its ");
    assert_null(strchr(said(), '\x1b'));
}

TEST(a_silent_helper_runs_out_of_time) {
    talk t;
    open_talk(&t);
    t.ours.seconds_left = 0.05;
    assert_false(converse(&t));
    assert_true(t.ours.seconds_left <= 0);
    close_talk(&t);
}

TEST(senseless_messages_end_the_talk) {
    static const char headers[][8] = {
        {0, 0, 0, 0, 0, 0, 0, 0},
        {KR_MESSAGE_KIND_COUNT, 0, 0, 0, 0, 0, 0, 0},
        {KR_MESSAGE_FILE, 0, 0, 0, 0, 0, 0, 0},     // that goes the other way
        {KR_MESSAGE_ERROR, 0, 0, 0, 0, 0, 1, 0},    // too long for a text
        {KR_MESSAGE_MODEL, 0, 0, 0, 0, 0, 0, 0x7F}, // too long for a file
    };
    for (size_t i = 0; i < KR_COUNT(headers); i++) {
        talk t;
        open_talk(&t);
        assert_int_equal(write(t.helpers.socket, headers[i], sizeof *headers), sizeof *headers);
        assert_false(converse(&t));
        assert_true(t.ours.seconds_left > 30);
        close_talk(&t);
    }
}

RUN_TESTS(T(files_come_only_from_inside_the_root_and_are_noted),
          T(a_silent_helper_runs_out_of_time), T(senseless_messages_end_the_talk))
