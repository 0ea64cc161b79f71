// Walks the table of options, to show that all a row's flags promise follows from them.
#include "load/file_options.h"
#include "load/fingerprint.h"
#include "output/run.h"
#include "support/support.h"

#define FOR_EACH_ROW(row)                                                                          \
    for (const kr_option *const *row##_at = all_rows(), *(row); ((row) = *row##_at); row##_at++)

// Without the other names that some have; ends with NULL.
static const kr_option *const *all_rows(void) {
    static const kr_option *rows[256];
    size_t count = 0;
    for (size_t i = 0; kr_option_row(i); i++) {
        if (!kr_option_row(i)->info.same_as) {
            rows[count++] = kr_option_row(i);
        }
    }
    return rows;
}

// A valid value that is not the option's default. NULL for a switch.
static const char *other_value(const kr_option *row) {
    static const struct {
        const kr_value_kind *kind;
        const char *value;
    } samples[] = {{&kr_integer_value, "7"},       {&kr_number_value, "0.75"},
                   {&kr_rate_value, "12"},         {&kr_frames_value, "1-2"},
                   {&kr_shard_value, "1/2"},       {&kr_colour_value, "1,0,0"},
                   {&kr_override_values, "a=1"},   {&kr_code_values, "loop-pops"},
                   {&kr_text_value, "a/file.txt"}, {&kr_text_values, "a/file.txt"}};
    for (size_t i = 0; i < KR_COUNT(samples); i++) {
        if (samples[i].kind == row->kind) {
            return samples[i].value;
        }
    }
    if (!row->names) {
        return NULL;
    }
    return row->initial && strcmp(row->initial, row->names[1]) == 0 ? row->names[0] : row->names[1];
}

static kr_options *set_alone(const kr_option *row, const char *value) {
    kr_options *options = kr_options_create();
    assert_int_equal(kr_options_set(options, row->info.name, value, collect_messages()), KR_OK);
    return options;
}

// Destroys the options.
static kr_fingerprint fingerprint(kr_options *options, unsigned flags) {
    kr_inputs inputs = {0};
    kr_options_note_inputs(options, &inputs);
    kr_digest *digest = kr_digest_start();
    kr_digest_add_options(digest, options, flags, &inputs);
    kr_inputs_release(&inputs);
    kr_options_destroy(options);
    return kr_digest_take(digest);
}

static bool differ(kr_fingerprint a, kr_fingerprint b) {
    return strcmp(a.digits, b.digits) != 0;
}

TEST(an_option_changes_a_fingerprint_if_and_only_if_its_row_says_so) {
    const unsigned kinds[] = {KR_OPTION_MOTION, KR_OPTION_MOTION | KR_OPTION_PIXELS};
    write_file("a/file.txt", "one");
    FOR_EACH_ROW(row) {
        for (size_t i = 0; i < KR_COUNT(kinds); i++) {
            bool changes = differ(fingerprint(set_alone(row, other_value(row)), kinds[i]),
                                  fingerprint(kr_options_create(), kinds[i]));
            if (changes != ((row->flags & kinds[i]) != 0)) {
                fail_msg("--%s", row->info.name);
            }
        }
    }
}

// The renderers see only these settings, so a row that fills one without the flag would let
// --resume keep stale frames.
TEST(all_that_a_renderer_is_told_decides_pixels) {
    FOR_EACH_ROW(row) {
        bool is_drawn = row->offset - offsetof(kr_options, draw) < sizeof(kr_draw_settings);
        if (is_drawn && !(row->flags & KR_OPTION_PIXELS)) {
            assert_string_equal(row->info.name, "simd");
        }
    }
}

TEST(a_file_counts_by_its_contents_and_not_by_its_name) {
    const unsigned flags = KR_OPTION_MOTION | KR_OPTION_PIXELS;
    write_file("one.txt", "one");
    write_file("copy.txt", "one");
    write_file("two.txt", "two");
    FOR_EACH_ROW(row) {
        if (row->flags & KR_OPTION_READS && row->flags & flags) {
            kr_fingerprint one = fingerprint(set_alone(row, "one.txt"), flags);
            assert_false(differ(one, fingerprint(set_alone(row, "copy.txt"), flags)));
            assert_true(differ(one, fingerprint(set_alone(row, "two.txt"), flags)));
        }
    }
}

TEST(every_option_that_names_a_file_says_what_it_does_with_it) {
    FOR_EACH_ROW(row) {
        const char *value = row->info.value ? row->info.value : "";
        if (strcmp(value, "FILE") == 0 || strcmp(value, "PATH") == 0) {
            assert_true(row->flags & (KR_OPTION_READS | KR_OPTION_WRITES));
        }
    }
}

TEST(a_file_that_is_read_is_spared_and_one_that_is_written_is_not_shared) {
    char path[] = "a/file.txt";
    write_file(path, "one");
    FOR_EACH_ROW(row) {
        kr_options *options = set_alone(row, other_value(row));
        kr_inputs inputs = {0};
        kr_options_note_inputs(options, &inputs);
        kr_log log;
        kr_log_open(&log, collect_messages());
        kr_run run = {options, &inputs, .log = &log};
        assert_int_equal(kr_run_may_write(&run, "a/../a/file.txt"),
                         !(row->flags & KR_OPTION_READS));
        bool is_output = options->output_paths.count > 0 || options->sheet_path;
        assert_int_equal(kr_run_check_names(&run, (kr_text_list){&(char *){path}, 1, 1}, NULL),
                         is_output || !(row->flags & KR_OPTION_WRITES));
        kr_log_close(&log);
        kr_inputs_release(&inputs);
        kr_options_destroy(options);
    }
}

static bool file_may_give(const kr_option *row, const char *value) {
    char path[] = "root/shot.json";
    kr_source source = {path, path, 0, KR_NOWHERE};
    kr_place place = {&source, KR_WHOLE_FILE};
    kr_shot_option written = {(char *)row->info.name, (char *)value, false, place, place};
    kr_log log;
    kr_log_open(&log, collect_messages());
    kr_finder finder;
    assert_true(kr_finder_open(&finder, path, "root", &log));
    kr_options *options = kr_options_create();
    kr_options *flags = kr_options_create();
    kr_options_give_from_file(options, &(kr_shot_options){&written, 1, 1}, flags, 0, &finder);
    bool is_given = kr_options_has(options, row->info.name);
    assert_int_equal(is_given, log.errors == 0);
    kr_options_destroy(flags);
    kr_options_destroy(options);
    kr_finder_release(&finder);
    kr_log_close(&log);
    return is_given;
}

TEST(under_root_no_option_of_a_file_reaches_outside) {
    write_file("a/file.txt", "outside");
    write_file("root/inside.txt", "inside");
    const unsigned paths = KR_OPTION_READS | KR_OPTION_WRITES;
    const unsigned barred = KR_OPTION_UNCONFINED | KR_OPTION_NEVER_IN_FILE;
    FOR_EACH_ROW(row) {
        assert_int_equal(file_may_give(row, other_value(row)), !(row->flags & (paths | barred)));
        if (row->flags & paths) {
            assert_int_equal(file_may_give(row, "root/inside.txt"), !(row->flags & barred));
        }
    }
}

// LeakSanitizer is the judge of freeing.
TEST(every_option_can_be_set_twice_and_replayed) {
    kr_options *all = kr_options_create();
    for (int round = 0; round < 2; round++) {
        FOR_EACH_ROW(row) {
            kr_options_set(all, row->info.name, other_value(row), collect_messages());
        }
    }
    kr_options *copy = kr_options_create();
    kr_options_replay(copy, all, 0);
    FOR_EACH_ROW(row) {
        assert_true(kr_options_has(copy, row->info.name));
    }
    assert_false(differ(fingerprint(all, ~0U), fingerprint(copy, ~0U)));
}

RUN_TESTS(T(an_option_changes_a_fingerprint_if_and_only_if_its_row_says_so),
          T(all_that_a_renderer_is_told_decides_pixels),
          T(a_file_counts_by_its_contents_and_not_by_its_name),
          T(every_option_that_names_a_file_says_what_it_does_with_it),
          T(a_file_that_is_read_is_spared_and_one_that_is_written_is_not_shared),
          T(under_root_no_option_of_a_file_reaches_outside),
          T(every_option_can_be_set_twice_and_replayed))
