#include "format/cue/writer.h"

#include "format/cue/reader.h"
#include "format/number.h"

void kr_cues_append_header(kr_text *text) {
    kr_text_append(text, KR_CUES_HEADER " %d live\n", KR_CUES_VERSION);
}

static void append_number(kr_text *text, const char *before, double number) {
    kr_text digits = {0};
    double read = NAN;
    for (int count = 15; read != number && count <= 17; count++) { // the fewest that are exact
        digits.length = 0;
        kr_number_append(&digits, number, count);
        kr_number_scan(digits.bytes, &read);
    }
    kr_text_append(text, "%s%s", before, digits.bytes);
    free(digits.bytes);
}

void kr_cue_append(kr_text *text, const kr_cast *cast, const kr_cue *cue) {
    const char *action = cue->action == KR_NONE ? NULL : cast->actions.items[cue->action].name;
    append_number(text, "", cue->time);
    if (cue->actor != KR_NONE) {
        kr_text_append(text, " %s", cast->actors.items[cue->actor].name);
    }
    kr_text_append(text, " %s", cue->verb == KR_CUE_PLAY ? action : kr_verb_names[cue->verb]);
    if (isinf(cue->amount)) {
        kr_text_append(text, " loop");
    } else if (cue->verb <= KR_CUE_TURN || cue->verb == KR_CUE_WAIT || cue->verb == KR_CUE_PLAY) {
        append_number(text, " ", cue->amount);
    }
    for (size_t i = 0; i < cue->points.count; i++) {
        append_number(text, " ", cue->points.items[i].x);
        append_number(text, " ", cue->points.items[i].z);
    }
    if (action && cue->verb != KR_CUE_PLAY) {
        kr_text_append(text, cue->verb == KR_CUE_STOP ? " %s" : " with %s", action);
    } else if ((cue->verb == KR_CUE_WAIT || cue->verb == KR_CUE_STOP) && cue->lane != KR_NONE) {
        kr_text_append(text, " %s", cast->lanes.items[cue->lane]);
    }
    kr_text_append(text, "\n");
}
