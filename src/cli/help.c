// Three kinds of help: an overview that fits a screen, a page for each command, and everything.
// scripts/make_man_page.py and scripts/completion.bash read the last.
#include "cli/cli.h"

#include <string.h>

#define INPUTS "(--in SCENE [--key KEYS.key]... | --shot FILM.json)"

static const char introduction[] =
    "Usage: keyrender [COMMAND] --in SCENE.ray [--key KEYS.key]... [FLAG]...\n"
    "       keyrender [COMMAND] --shot FILM.json [FLAG]...\n\n"
    "Renders .ray scenes, .key keyframes, models and shot files to stills and video.\n\n";

static const char statuses[] =
    "Exit status: 0 done, 1 diff found a difference, 2 wrong usage, 3 bad input or a limit\n"
    "passed, 4 output could not be written, 128 + the signal when interrupted.\n";

enum { MOST_EXAMPLES = 5, OVERVIEW_EXAMPLES = 3 };

typedef struct {
    const char *command;
    const char *arguments;
    const char *examples[MOST_EXAMPLES];
    const char *page; // of the manual
} guide;

// The default command is first.
static const guide guides[] = {
    {"render",
     INPUTS,
     {"--in scene.ray --key walk.key --factor quaternion --out film.mp4",
      "--in model.glb --renderer path --time 0.5 --out still.png", "--shot film.json",
      "--in scene.ray --viewer --camera follow --duration 10 --out film.gif",
      "--shot film.json --preset final --resume --shard 0/4"},
     "command-line.md"},
    {"check",
     INPUTS,
     {"check --in scene.ray --key walk.key --strict", "check --shot film.json --json",
      "check --in scene.ray --modules --dot | dot -Tsvg > modules.svg"},
     "diagnostics.md"},
    {"pose", INPUTS, {"pose --in scene.ray --key walk.key --time 0.25 --json"}, "command-line.md"},
    {"compare",
     INPUTS,
     {"compare --in scene.ray --key walk.key --out factors.png",
      "compare --in scene.ray --splines linear,bspline --out splines.mp4"},
     "students.md"},
    {"curves",
     INPUTS,
     {"curves --shot film.json --track ball.translate --out curves.svg"},
     "command-line.md"},
    {"convert",
     INPUTS " --out FILE",
     {"convert --shot film.json --dialect c --out hand-in/film.ray",
      "convert --shot wave.json --moving --start 1 --out wave.key",
      "convert --key walk.key --out walk.json"},
     "command-line.md"},
    {"encode",
     "--in FRAMES --out VIDEO",
     {"encode --in out/film/frame_%04d.png --out film.mp4"},
     "batch.md"},
    {"diff",
     "FIRST SECOND",
     {"diff expected out/film --tolerance 2 --out difference.png"},
     "batch.md"},
    {"preview", INPUTS, {"preview --shot film.json"}, "preview.md"},
    {"class", "FOLDER --out FOLDER", {"class submissions --viewer --out report"}, "class.md"},
};

static const guide *find_guide(const command *chosen) {
    static const guide plain = {.arguments = INPUTS, .page = "command-line.md"};
    for (size_t i = 0; i < sizeof guides / sizeof *guides; i++) {
        if (strcmp(guides[i].command, chosen->name) == 0) {
            return &guides[i];
        }
    }
    return &plain;
}

static void print_examples(FILE *stream, const guide *own, size_t most) {
    for (size_t i = 0; i < most && own->examples[i]; i++) {
        (void)fprintf(stream, "  keyrender %s\n", own->examples[i]);
    }
}

static void print_commands(FILE *stream) {
    (void)fprintf(stream, "Commands:\n");
    for (const command *c = commands; c->name; c++) {
        (void)fprintf(stream, "  %-9s %s\n", c->name, c->help);
    }
}

static void print_flag(FILE *stream, const char *name, const char *value, const char *help) {
    char usage[64];
    (void)snprintf(usage, sizeof usage, "--%s %s", name, value ? value : "");
    (void)fprintf(stream, "  %-22s %s\n", usage, help);
}

// Those of one command, or with NULL of all.
static void print_flags(FILE *stream, const command *chosen) {
    const char *group = "";
    for (size_t i = 0; kr_option_at(i); i++) {
        const kr_option_info *option = kr_option_at(i);
        if (chosen && !kr_option_serves(option, chosen->name)) {
            continue;
        }
        if (strcmp(option->group, group) != 0) {
            group = option->group;
            (void)fprintf(stream, "\n%s:\n", group);
        }
        print_flag(stream, option->name, option->value, option->help);
    }
    (void)fprintf(stream, "\nMessages:\n");
    for (const program_flag *flag = program_flags; flag->name; flag++) {
        if (!chosen || chosen->flags & flag->bit) {
            print_flag(stream, flag->name, NULL, flag->help);
        }
    }
}

void print_help(FILE *stream) {
    (void)fprintf(stream, "%sExamples:\n", introduction);
    print_examples(stream, &guides[0], OVERVIEW_EXAMPLES);
    (void)fprintf(stream, "\n");
    print_commands(stream);
    (void)fprintf(
        stream,
        "\n'keyrender COMMAND --help' lists a command's flags, and --help-all lists all.\n");
}

void print_command_help(FILE *stream, const command *chosen) {
    const guide *own = find_guide(chosen);
    (void)fprintf(stream, "Usage: keyrender %s %s [FLAG]...\n\n%s: %s\n\nExamples:\n", chosen->name,
                  own->arguments, chosen->name, chosen->help);
    print_examples(stream, own, MOST_EXAMPLES);
    print_flags(stream, chosen);
    (void)fprintf(stream, "\nThe manual has more, in %s.\n", own->page);
}

void print_all_help(FILE *stream) {
    (void)fprintf(stream, "%sExamples:\n", introduction);
    for (const command *c = commands; c->name; c++) {
        print_examples(stream, find_guide(c), MOST_EXAMPLES);
    }
    (void)fprintf(stream, "\n");
    print_commands(stream);
    print_flags(stream, NULL);
    (void)fprintf(stream, "\n%s", statuses);
}
