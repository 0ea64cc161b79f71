// The JSON Schema of a shot file's "options", from the table.
#include "options/options.h"

// A list gives an option several times. A choice may be in any letter case, or a number, so its
// names are only suggestions.
static void append_type(kr_text *text, const kr_option *option) {
    if (!option->info.value) {
        kr_text_append(text, "\"type\": \"boolean\"");
        return;
    }
    kr_text_append(text, "\"type\": [\"string\", \"number\", \"array\"]");
    if (option->most > option->least) {
        kr_text_append(text, ", \"minimum\": %.10g, \"maximum\": %.10g", option->least,
                       option->most);
    }
    for (size_t i = 0; option->names && option->names[i]; i++) {
        kr_text_append(text, "%s\"%s\"%s", i == 0 ? ", \"examples\": [" : ", ", option->names[i],
                       option->names[i + 1] ? "" : "]");
    }
}

char *kr_options_schema(void) {
    kr_text text = {0};
    kr_text_append(&text, "{\n"
                          "  \"$comment\": \"Written by scripts/update_schema.py.\",\n"
                          "  \"description\": \"The command line's flags.\",\n"
                          "  \"type\": \"object\",\n"
                          "  \"additionalProperties\": false,\n"
                          "  \"properties\": {");
    const char *separator = "";
    for (size_t i = 0; kr_option_row(i); i++) {
        const kr_option *option = kr_option_row(i);
        if (option->flags & (KR_OPTION_NEVER_IN_FILE | KR_OPTION_OWN_KEY)) {
            continue;
        }
        char *help = kr_text_to_json(option->info.help);
        kr_text_append(&text, "%s\n    \"%s\": {\"description\": %s, ", separator,
                       option->info.name, help);
        append_type(&text, option);
        kr_text_append(&text, "}");
        separator = ",";
        free(help);
    }
    kr_text_append(&text, "\n  }\n}\n");
    return kr_text_take(&text);
}
