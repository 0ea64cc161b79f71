// What follows a directive: numbers, indices and names.
#include "format/ray/parser.h"

#include <string.h>

static void report_wrong_count(const kr_ray_parser *parser, size_t count) {
    const kr_directive *directive = parser->directive;
    const unsigned char *allowed = directive->numbers;
    kr_token next = parser->lexer.token;
    char *wanted = allowed[0] == allowed[1]
                       ? kr_text_format("%d number%s", allowed[0], kr_plural(allowed[0]))
                       : kr_text_format("%d or %d numbers", allowed[0], allowed[1]);
    bool too_few = count < allowed[0] || count < allowed[1];
    if (too_few && next.kind == KR_TOKEN_WORD && next.text[0] != '!') {
        kr_log_error(parser->log, "syntax", kr_lexer_here(&parser->lexer),
                     "expected a number, not '%.*s': %s takes %s (%s)", KR_TOKEN_TEXT(next),
                     directive->name, wanted, directive->usage);
    } else {
        kr_log_error(parser->log, "bad-value", parser->place, "%s takes %s (%s), but has %zu",
                     directive->name, wanted, directive->usage, count);
    }
    free(wanted);
}

void kr_ray_read_numbers(kr_ray_parser *parser) {
    size_t count = 0;
    for (; kr_lexer_at_number(&parser->lexer); count++) {
        double number = 0;
        parser->faulty |= !kr_lexer_take_number(&parser->lexer, &number);
        if (count < KR_MOST_ARGUMENTS) {
            parser->numbers[count] = number;
        }
    }
    const unsigned char *allowed = parser->directive->numbers;
    if (!parser->faulty && count != allowed[0] && count != allowed[1]) {
        report_wrong_count(parser, count);
        parser->faulty = true;
    }
    parser->number_count = parser->faulty ? allowed[0] : count;
    if (parser->faulty) {
        memset(parser->numbers, 0, sizeof parser->numbers);
    }
}

int32_t kr_ray_index(kr_ray_parser *parser, size_t index) {
    double number = parser->numbers[index];
    if (number >= -1 && number <= INT32_MAX && number == (int32_t)number) {
        return (int32_t)number;
    }
    kr_log_error(parser->log, "bad-value", kr_ray_argument(parser, index),
                 "%.10g cannot be an index: those are whole numbers from 0", number);
    parser->faulty = true;
    return 0;
}

char *kr_ray_read_name(kr_ray_parser *parser, bool is_path) {
    if (kr_lexer_at_argument(&parser->lexer)) {
        return is_path ? kr_lexer_take_path(&parser->lexer) : kr_lexer_take_name(&parser->lexer);
    }
    if (!parser->faulty) {
        kr_log_error(parser->log, "bad-value", parser->place, "a %s must follow %s",
                     is_path ? "file name" : "name", parser->directive->name);
    }
    parser->faulty = true;
    return NULL;
}
