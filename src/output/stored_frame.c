#include "output/stored_frame.h"

const kr_still_codec *kr_stored_frame_codec(const char *path) {
    const kr_output_format *format = kr_output_format_find(path);
    bool decodes = format && format->still && format->still->decode;
    return (decodes ? format : kr_output_format_find("frame.png"))->still;
}

kr_stored_frame kr_stored_frame_decode(const kr_still_codec *codec, kr_bytes file) {
    kr_stored_frame stored = {.state = KR_STORED_STAMPED};
    char *text = NULL;
    if (!file.data || !codec->decode(file, &stored.frame, &text)) {
        kr_frame_release(&stored.frame);
        stored.state = KR_STORED_DAMAGED;
    } else if (!kr_stamp_parse(text, &stored.stamp)) {
        stored.stamp = (kr_stamp){0};
        stored.state = text ? KR_STORED_BAD_STAMP : KR_STORED_UNSTAMPED;
    }
    free(text);
    return stored;
}

kr_stored_frame kr_stored_frame_load(const kr_still_codec *codec, const char *path) {
    kr_file_id id;
    if (!kr_file_identify(path, &id)) {
        return (kr_stored_frame){.state = KR_STORED_MISSING};
    }
    kr_bytes file = kr_file_read_quietly(path);
    kr_stored_frame stored = kr_stored_frame_decode(codec, file);
    free(file.data);
    return stored;
}
