// What a sequence file says: entries that play one after another, and sounds. Times are in
// seconds, and a number or a colour that was not given is NaN.
#ifndef KR_FORMAT_SEQUENCE_SEQUENCE_H
#define KR_FORMAT_SEQUENCE_SEQUENCE_H

#include "format/shot/reader.h"
#include "media/title.h"
#include "shot/sounds.h"

// Text over an entry's picture.
typedef struct {
    kr_title_kind kind;
    char *text, *font; // the font may be NULL
    kr_place place;
    double size;
    kr_vec3 colour;
    int anchor;      // a kr_title_anchor, or -1
    double from, to; // from the entry's start
    double fade_in, fade_out;
} kr_caption;

// A time in a shot: a number, or one of its events.
typedef struct {
    double seconds;
    kr_trigger trigger;
    kr_place place;
} kr_mark;

typedef enum {
    KR_ENTRY_SHOT, // or another sequence: the file says which
    KR_ENTRY_SCENE,
    KR_ENTRY_STILL,
    KR_ENTRY_CARD,   // its text is its first caption
    KR_ENTRY_CREDITS // likewise
} kr_entry_kind;

// As the file's keys; ends with NULL.
extern const char *const kr_entry_kind_names[];

typedef struct {
    kr_entry_kind kind;
    kr_place place;
    char *path; // as the finder found it; NULL for a card or credits
    kr_shot_options options;
    char *camera; // may be NULL
    kr_place camera_place;
    kr_mark from, to;
    double duration, speed;
    double dissolve; // by which it overlaps the entry before
    kr_place dissolve_place;
    double fade_in, fade_out;
    kr_place fade_place;
    kr_vec3 fade_colour, background;
    KR_ARRAY(kr_caption) captions;
    kr_sound_cues sounds;
} kr_entry;

// A zeroed one is empty.
typedef struct {
    kr_shot_options options;
    KR_ARRAY(kr_entry) entries;
    kr_sound_cues sounds;
} kr_sequence;

// Whether the file is a sequence, rather than a shot or anything else. Reports nothing.
bool kr_is_sequence_file(const char *path);

// The finder has the log. Release the sequence even on failure.
bool kr_sequence_read(const kr_source *source, const kr_finder *finder, kr_sequence *sequence);
void kr_sequence_release(kr_sequence *sequence);

#endif
