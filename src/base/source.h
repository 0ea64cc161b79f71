// Text files held in memory, and places in them.
#ifndef KR_BASE_SOURCE_H
#define KR_BASE_SOURCE_H

#include <keyrender/diagnostics.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct kr_source kr_source;

typedef struct {
    const kr_source *source; // NULL for no place
    uint32_t offset;         // in bytes, or KR_WHOLE_FILE
} kr_place;

#define KR_WHOLE_FILE UINT32_MAX
#define KR_NOWHERE ((kr_place){NULL, KR_WHOLE_FILE})

struct kr_source {
    char *path;
    // UTF-8, with a NUL at `length` and none before; or any bytes, with no places in them.
    char *text;
    size_t length;
    kr_place included_from;
};

static inline bool kr_place_equal(kr_place a, kr_place b) {
    return a.source == b.source && a.offset == b.offset;
}

void kr_source_destroy(kr_source *source);

// The location's file is borrowed from the source.
kr_location kr_place_locate(kr_place place);

// The printable line around a place, or NULL. The caller frees it.
char *kr_place_excerpt(kr_place place, size_t *caret);

#endif
