// A film cut from several shots: a sequence file, with the sequences that it names, laid out in
// time. It holds what is known of each shot, but not the shots themselves; see film/pool.h.
#ifndef KR_FILM_FILM_H
#define KR_FILM_FILM_H

#include "format/sequence/sequence.h"
#include "load/fingerprint.h"

enum {
    KR_MAX_FILM_ENTRIES = 10000, // and captions, counting a sequence's each time that it is named
    KR_MAX_SEQUENCE_DEPTH = 32
};

// A shot with one set of options, or a still picture. Several entries may show it.
typedef struct {
    size_t index;          // among the film's
    char *key;             // what tells it from others: its options, or a still's path and colour
    const kr_entry *entry; // the first that shows it
    kr_options *options;   // to load it with; NULL for a still
    kr_text_list cameras;  // that entries ask for
    KR_ARRAY(kr_place) camera_places;
    double shown_until; // in its own seconds
    double last_needed; // in the film's seconds, or later

    // Known once it has been loaded.
    kr_fingerprint fingerprint;
    double seconds; // its own length; 0 if it stands still
    unsigned backdrop;
    double listed_until;    // the time up to which the next two are known
    kr_events events;       // whose names are in the film's `texts`
    kr_timed_sounds sounds; // likewise their paths
} kr_footage;

typedef struct {
    const kr_caption *caption;
    kr_title *title;
    kr_fingerprint fingerprint; // of its text, its style and its fonts
} kr_overlay;

typedef struct kr_edit kr_edit;

// An entry, in its place in a sequence.
typedef struct {
    const kr_entry *entry;
    kr_footage *footage; // what it shows is one of these two, or a plain colour if both are NULL
    kr_edit *edit;
    int32_t camera;    // among the footage's, or KR_NONE for the shot's own choice
    double from;       // the time in what it shows at which it starts
    double seconds;    // that it lasts in its sequence
    double first, end; // whole frames of its sequence; `end` is the first that it is not in
    KR_ARRAY(kr_overlay) overlays;
} kr_segment;

// One use of a sequence file.
struct kr_edit {
    kr_source *source;
    kr_sequence sequence;
    kr_segment *segments; // as its entries
    double seconds;
    double most_seconds;    // a nested one's option "duration", or NaN
    char *audio_path;       // its option "audio", in the film's `texts`; or NULL
    kr_events events;       // of its shots, in its own time
    kr_timed_sounds sounds; // likewise
};

typedef struct {
    kr_options *options; // the top file's, under those given
    kr_inputs inputs;    // its shots' too
    kr_edit *edit;
    KR_ARRAY(kr_footage *) footage; // in the order first shown
    void *footage_by_key;           // a search.h tree
    kr_text_list texts;
    unsigned backdrop;          // 0xRRGGBB, behind what is transparent
    kr_fingerprint format;      // of what all its frames share, whatever they show
    kr_fingerprint fingerprint; // of all that decides its pixels
    struct kr_pool *pool;       // the footage that is in memory
} kr_film;

// Loads each shot in turn, so that every fault is found before a frame is drawn. `*film` is set
// even on failure; only its inputs and options can be used then.
kr_status kr_film_load(const kr_options *given, kr_log *log, kr_film **film);
void kr_film_destroy(kr_film *film);

// Returns a copy that lasts as long as the film, or NULL for NULL.
char *kr_film_keep_text(kr_film *film, const char *text);

// Black, of the frames' size, and with alpha if they have it.
kr_picture kr_film_make_picture(const kr_film *film);

static inline kr_length kr_film_length(const kr_film *film) {
    return (kr_length){.seconds = film->edit->seconds, .is_cut = true};
}

// In its sequence's seconds.
static inline double kr_segment_start(const kr_segment *segment, kr_rate rate) {
    return kr_rate_time_of(rate, (size_t)segment->first);
}

// The steps of kr_film_load, each in a file of its own.
// edits.c: reads the sequences, and lists the footage.
kr_status kr_film_read_edits(kr_film *film, const kr_options *given, kr_log *log);
void kr_edit_destroy(kr_edit *edit);
// film.c: lists a shot's events and sounds again, if they end before its `shown_until`.
bool kr_film_extend_footage(kr_film *film, kr_footage *footage, kr_log *log);
// layout.c: once the footage is known, gives each segment its titles and its times.
bool kr_film_lay_out(kr_film *film, kr_log *log);
// mix.c: brings a laid-out edit's events and sounds up from its segments.
bool kr_edit_gather_sounds(kr_edit *edit, kr_rate rate, kr_log *log);

#endif
