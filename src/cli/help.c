#include "cli/cli.h"

#include <string.h>

static const char examples[] =
    "Examples:\n"
    "  keyrender --in scene.ray --key walk.key --factor quaternion\n"
    "      writes out/scene/frame_0000.png... and out/scene.mp4\n"
    "  keyrender --in scene.ray --time 0.5 --width 1920 --height 1080 --out still.png\n"
    "  keyrender --in scene.ray --renderer gl --spline catmull-rom --duration 10 --out film.mp4\n"
    "  keyrender --shot film.json\n"
    "  keyrender --in scene.ray --key walk.key --camera follow\n"
    "  keyrender compare --in scene.ray --key walk.key --out factors.png\n"
    "  keyrender check --in scene.ray --key walk.key --strict\n"
    "  keyrender pose --in scene.ray --key walk.key --time 0.25 --json\n";

static const char statuses[] =
    "Exit status: 0 done, 1 diff found a difference, 2 wrong usage, 3 bad input or a limit\n"
    "passed, 4 output could not be written, 128 + the signal when interrupted.\n";

static void print_flag(FILE *stream, const char *name, const char *value, const char *help) {
    char usage[64];
    (void)snprintf(usage, sizeof usage, "--%s %s", name, value ? value : "");
    (void)fprintf(stream, "  %-21s %s\n", usage, help);
}

void print_help(FILE *stream) {
    (void)fprintf(stream,
                  "Usage: keyrender [COMMAND] --in SCENE.ray [--key KEYS.key]... [FLAG]...\n"
                  "       keyrender [COMMAND] --shot FILM.json [FLAG]...\n\n"
                  "Renders .ray scenes and .key keyframes to pictures and video.\n\n%s\n"
                  "Commands:\n",
                  examples);
    for (const command *c = commands; c->name; c++) {
        (void)fprintf(stream, "  %-21s %s\n", c->name, c->help);
    }
    const char *group = "";
    for (size_t i = 0; kr_option_at(i); i++) {
        const kr_option_info *option = kr_option_at(i);
        if (strcmp(option->group, group) != 0) {
            group = option->group;
            (void)fprintf(stream, "\n%s:\n", group);
        }
        print_flag(stream, option->name, option->value, option->help);
    }
    (void)fprintf(stream, "\nMessages:\n");
    for (const program_flag *flag = program_flags; flag->name; flag++) {
        print_flag(stream, flag->name, NULL, flag->help);
    }
    (void)fprintf(stream, "\n%s", statuses);
}
