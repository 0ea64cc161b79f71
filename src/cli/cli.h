// What the command line's files share. They use the library through its public header alone.
#ifndef KR_CLI_CLI_H
#define KR_CLI_CLI_H

#include <keyrender/keyrender.h>

#include <stdio.h>

// Flags that concern only the program, as bits.
enum {
    FLAG_QUIET = 1,
    FLAG_JSON = 2,
    FLAG_TREE = 4,
    FLAG_DOT = 8,
    FLAG_HELP = 16,
    FLAG_VERSION = 32,
    FLAG_STATS = 64,
    FLAG_MODULES = 128,
    FLAG_TIMELINE = 256,
    FLAG_SCHEMA = 512,
    FLAG_HELP_ALL = 1024
};

typedef struct {
    const char *name;
    unsigned bit;
    const char *help;
} program_flag;

// Ends with a NULL name.
extern const program_flag program_flags[];

typedef struct {
    kr_options *options;
    unsigned flags;
    const char *operands[2];
    size_t operand_count;
    bool names_command; // rather than taking the default one
    bool is_dry;        // it is to write nothing
    bool streams_video; // on standard output, which then carries nothing else
} invocation;

// Of all that --json prints.
enum { JSON_VERSION = 1 };

typedef struct {
    const char *name;
    int (*run)(const invocation *call); // returns the exit status
    unsigned flags;                     // that it takes
    const char *help;
    size_t operands;
} command;

// The first is the default. Ends with a NULL name.
extern const command commands[];

int run_render(const invocation *call);
int run_check(const invocation *call);
int run_pose(const invocation *call);
int run_compare(const invocation *call);
int run_curves(const invocation *call);
int run_convert(const invocation *call);
int run_encode(const invocation *call);
int run_diff(const invocation *call);
int run_preview(const invocation *call);
int run_class(const invocation *call);

// arguments.c. Returns NULL, with an error printed, for wrong usage.
const command *parse_arguments(int count, char **arguments, invocation *call);

// help.c
void print_help(FILE *stream);
void print_command_help(FILE *stream, const command *chosen);
void print_all_help(FILE *stream);

// console.c
extern const kr_reporter console_reporter;
__attribute__((format(printf, 1, 2))) void print_error(const char *format, ...);
__attribute__((noreturn)) void give_up_for_memory(void);
// Prints the text on standard output, and frees it.
void print_owned(char *text);
// Replaces the terminal's last line, until the next message; NULL just clears it.
void show_status_line(const char *line);

// progress.c
typedef struct {
    bool on_terminal;
    double started, first_frame_started, last_shown; // seconds
} progress_meter;

progress_meter start_progress(void);
void show_progress(progress_meter *meter, size_t done, size_t total);
double seconds_elapsed(const progress_meter *meter);

// stats.c
enum { MOST_STAGES = 12 };

typedef struct {
    struct {
        const char *name;
        double seconds; // of CPU time
    } stages[MOST_STAGES];
    size_t count;
    double total;
} stage_times;

void add_to_stage(stage_times *times, const char *name, double seconds);
// Gives the stage all of the process's time that no other has.
void end_stage(stage_times *times, const char *name);
// As a line of JSON, or on standard error if `events` is NULL.
void print_stages(const stage_times *times, FILE *events);

// signals.c
// Says how far the work got, when it is cut off with that exit status.
typedef void last_words(void *context, int status);

// Once, before any file is written. The work should then poll caught_signal.
void catch_interruptions(last_words *say, void *context);
// Its number, or 0.
int caught_signal(void);
// Once the work has stopped by itself. Never returns if it has been cut off already.
void claim_ending(void);

// job.c
typedef struct {
    const kr_options *options;
    kr_reporter reporter;
    kr_observer observer;
    kr_project *project;
    bool quiet, is_dry, can_resume;
    bool json;
    FILE *stream; // for results and lines of JSON: standard output, unless that carries video
    progress_meter meter;
    stage_times times;
    const char *unit; // what the closing line counts, or NULL
    size_t done, count, kept, output_count;
    FILE *outputs; // their names, listed in memory
    char *results; // for standard output, at the end; may be NULL
} job;

typedef kr_status job_work(job *run);

int run_job(const invocation *call, const char *unit, job_work *work);
// Before any file is written. Loading a project does it too.
void start_work(job *run);
kr_status load_project(job *run);

#endif
