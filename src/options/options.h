// The options behind the public kr_options. options/table.h lists them.
#ifndef KR_OPTIONS_OPTIONS_H
#define KR_OPTIONS_OPTIONS_H

#include "anim/factor.h"
#include "backend/backend.h"
#include "format/values.h"
#include "options/option.h"

enum { KR_UP_Y, KR_UP_Z };
enum { KR_8_BITS, KR_16_BITS };

// An option as it was set.
typedef struct {
    const kr_option *option;
    char *value;       // NULL for a switch
    bool is_from_file; // and not from the command line
} kr_given_option;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its fields are in the order of --help
struct kr_options {
    KR_ARRAY(kr_given_option) given; // in order, so that they can be set again over a file's
    kr_motion_settings motion;
    kr_draw_settings draw;
#define OPTION(type, field, ...) type field;
#define SETTING(...)
#include "options/table.h"
#undef OPTION
#undef SETTING
};

// The rows, from index 0; NULL after the last.
const kr_option *kr_option_row(size_t index);
// NULL if there is none of that name.
const kr_option *kr_option_find(const char *name);
// The row that this is another name for, or else itself. Only that has flags and commands.
const kr_option *kr_option_original(const kr_option *option);
// The kr_command bits of those that use it.
unsigned kr_option_commands(const kr_option *option);
// As kr_suggest.
char *kr_option_suggest(const char *name, const char *prefix);

// The texts of an option that has the flag KR_OPTION_READS or KR_OPTION_WRITES; borrowed.
kr_text_list kr_options_paths(const kr_options *options, const kr_option *option);

bool kr_options_give(kr_options *options, const char *name, const char *value, kr_log *log);
// The option as it was last set, under any of its names, or NULL.
const kr_given_option *kr_options_find_given(const kr_options *options, const char *name);
// Sets all that was set in `given`, but for the options that have one of the flags `left_out`.
void kr_options_replay(kr_options *options, const kr_options *given, unsigned left_out);

static inline bool kr_options_has(const kr_options *options, const char *name) {
    return kr_options_find_given(options, name) != NULL;
}

// settle.c

// Works out what follows from the options, once all are set: the preset, --viewer and units.
// A preset yields to what is said beside it or above it; `flags` are those of the command line.
void kr_options_settle(kr_options *options, const kr_options *flags);
// Notes the flags that the command does not use, and a rate that is nearly television's.
void kr_options_review(const kr_options *options, kr_command command, kr_log *log);

kr_status kr_options_check_size(const kr_options *options, kr_log *log);

size_t kr_options_threads(const kr_options *options);
// Whether the cues come from standard input.
bool kr_options_are_live(const kr_options *options);
// Whether an output is standard output.
bool kr_options_stream_video(const kr_options *options);
// Whether a file, and not the command line, names the outputs. Those are for its film alone.
bool kr_options_outputs_are_from_file(const kr_options *options);

static inline double kr_options_aspect(const kr_options *options) {
    return (double)options->draw.width / options->draw.height;
}

#endif
