// Sorts the arguments into a command, the program's flags and the library's options.
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 256, LONGEST_NAME = 63 };

const program_flag program_flags[] = {
    {"quiet", FLAG_QUIET, "no progress and no summary; warnings and errors stay"},
    {"json", FLAG_JSON, "print results, and a render's progress, as JSON"},
    {"stats", FLAG_STATS, "render: print each stage's share of the CPU time"},
    {"tree", FLAG_TREE, "check: print the hierarchy"},
    {"dot", FLAG_DOT, "check: print the hierarchy for Graphviz"},
    {"modules", FLAG_MODULES, "check: print the graph of modules instead, as a tree or with --dot"},
    {"timeline", FLAG_TIMELINE, "check: print when each shot, cut, action and contact happens"},
    {"help", FLAG_HELP, "print an overview, or after a command its flags"},
    {"help-all", FLAG_HELP_ALL, "print every command and flag"},
    {"schema", FLAG_SCHEMA, "print the JSON Schema of a shot file's options"},
    {"version", FLAG_VERSION, "print the version"},
    {0},
};

typedef struct {
    char **rest, **end;
    invocation *call;
    struct {
        const char *name, *value;
    } given[MOST_NAMES]; // by option, under the name that it is the same as
} parser;

// The option's index, or MOST_NAMES.
static size_t find_option(const char *name) {
    for (size_t i = 0; kr_option_at(i); i++) {
        if (strcmp(kr_option_at(i)->name, name) == 0) {
            return i;
        }
    }
    return MOST_NAMES;
}

static void report_unknown_flag(const char *argument, const char *name) {
    const char *names[MOST_NAMES] = {0};
    size_t count = 0;
    for (; kr_option_at(count); count++) {
        names[count] = kr_option_at(count)->name;
    }
    for (const program_flag *flag = program_flags; flag->name; flag++) {
        names[count++] = flag->name;
    }
    const char *nearest = kr_nearest_name(name, names);
    if (nearest) {
        print_error("unknown flag '%s'; did you mean '--%s'?", argument, nearest);
    } else {
        print_error("unknown flag '%s'; --help-all lists them all", argument);
    }
}

// The order of flags never matters, so a second, different value cannot just win.
static bool set_option(parser *p, size_t index, const char *value) {
    const kr_option_info *option = kr_option_at(index);
    if (kr_options_set(p->call->options, option->name, value, console_reporter) != KR_OK) {
        return false;
    }
    size_t slot = option->same_as ? find_option(option->same_as) : index;
    const char *earlier = p->given[slot].value;
    if (earlier && value && !option->repeats &&
        (strcmp(earlier, value) != 0 || p->given[slot].name != option->name)) {
        print_error("--%s %s and --%s %s set the same thing; give just one", p->given[slot].name,
                    earlier, option->name, value);
        return false;
    }
    p->call->streams_video |= value && strcmp(option->name, "out") == 0 && strcmp(value, "-") == 0;
    p->call->is_dry |= strcmp(option->name, "dry-run") == 0;
    p->given[slot].name = option->name;
    p->given[slot].value = value;
    return true;
}

static bool read_flag(parser *p, const char *argument) {
    const char *start = argument + strspn(argument, "-");
    const char *equals = strchr(start, '=');
    char name[LONGEST_NAME + 1];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    bool well_formed = start == argument + 2;
    for (const program_flag *flag = program_flags; flag->name; flag++) {
        if (well_formed && !equals && strcmp(name, flag->name) == 0) {
            p->call->flags |= flag->bit;
            return true;
        }
    }
    size_t index = well_formed ? find_option(name) : MOST_NAMES;
    if (index == MOST_NAMES) {
        report_unknown_flag(argument, name);
        return false;
    }
    const char *value = equals ? equals + 1 : NULL;
    if (!value && kr_option_at(index)->value && p->rest < p->end &&
        strncmp(*p->rest, "--", 2) != 0) {
        value = *p->rest++;
    }
    return set_option(p, index, value);
}

static const command *find_command(const char *word) {
    const char *names[MOST_NAMES] = {0};
    for (size_t i = 0; commands[i].name; i++) {
        names[i] = commands[i].name;
        if (strcmp(word, names[i]) == 0) {
            return &commands[i];
        }
    }
    const char *nearest = strchr(word, '.') ? NULL : kr_nearest_name(word, names);
    if (nearest) {
        print_error("unknown command '%s'; did you mean '%s'?", word, nearest);
    } else {
        print_error("unexpected '%s'; a scene goes after --in, and a shot after --shot", word);
    }
    return NULL;
}

static bool check_flags(const command *chosen, unsigned flags) {
    for (const program_flag *flag = program_flags; flag->name; flag++) {
        if (flags & flag->bit &
            ~(chosen->flags | FLAG_HELP | FLAG_HELP_ALL | FLAG_SCHEMA | FLAG_VERSION)) {
            print_error("%s has no --%s", chosen->name, flag->name);
            return false;
        }
    }
    if (__builtin_popcount(flags & (FLAG_JSON | FLAG_TREE | FLAG_DOT)) > 1) {
        print_error("give just one of --json, --tree and --dot");
        return false;
    }
    if (flags & FLAG_TIMELINE && flags & (FLAG_TREE | FLAG_DOT | FLAG_MODULES)) {
        print_error("--timeline goes with --json, but not with --tree, --dot or --modules");
        return false;
    }
    if (flags & FLAG_MODULES && flags & FLAG_JSON) {
        print_error("--modules goes with --tree or --dot, but not with --json");
        return false;
    }
    return true;
}

// A group of options that is named after a command is for that command alone.
static bool check_options(const parser *p, const command *chosen) {
    for (size_t i = 0; kr_option_at(i); i++) {
        for (const command *owner = commands; p->given[i].name && owner->name; owner++) {
            if (owner != chosen && strcmp(kr_option_at(i)->group, owner->name) == 0) {
                print_error("--%s is only for %s", p->given[i].name, owner->name);
                return false;
            }
        }
    }
    return true;
}

const command *parse_arguments(int count, char **arguments, invocation *call) {
    parser p = {.rest = arguments, .end = arguments + count, .call = call};
    const command *chosen = NULL;
    while (p.rest < p.end) {
        const char *argument = *p.rest++;
        if (strcmp(argument, "-h") == 0 || strcmp(argument, "help") == 0) {
            call->flags |= FLAG_HELP;
        } else if (argument[0] == '-') {
            if (!read_flag(&p, argument)) {
                return NULL;
            }
        } else if (chosen && call->operand_count < chosen->operands) {
            call->operands[call->operand_count++] = argument;
        } else {
            const command *named = find_command(argument);
            if (named && chosen) {
                print_error("give just one command, not '%s' and '%s'", chosen->name, argument);
            }
            if (!named || chosen) {
                return NULL;
            }
            chosen = named;
        }
    }
    call->names_command = chosen != NULL;
    chosen = chosen ? chosen : &commands[0];
    if (call->operand_count < chosen->operands && !(call->flags & (FLAG_HELP | FLAG_HELP_ALL))) {
        print_error("%s needs %s", chosen->name,
                    chosen->operands == 1 ? "the folder that holds the entries"
                                          : "two pictures, sequences or folders");
        return NULL;
    }
    return check_flags(chosen, call->flags) && check_options(&p, chosen) ? chosen : NULL;
}
