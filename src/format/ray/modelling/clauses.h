// A clause is a keyword and its values, after a modelling word's own arguments.
#ifndef KR_FORMAT_RAY_MODELLING_CLAUSES_H
#define KR_FORMAT_RAY_MODELLING_CLAUSES_H

#include "base/source.h"
#include "model/material_properties.h"

typedef enum {
    KR_NO_CLAUSE,
    KR_CLAUSE_AT,
    KR_CLAUSE_ROTATE,
    KR_CLAUSE_SCALE,
    KR_CLAUSE_PAINT,
    KR_CLAUSE_COLOUR,
    KR_CLAUSE_AS,
    KR_CLAUSE_ROUND,
    KR_CLAUSE_DEPTH,
    KR_CLAUSE_WIDTH,
    KR_CLAUSE_OUTLINE,
    KR_CLAUSE_TILE,
    KR_CLAUSE_SMOOTH,
    KR_CLAUSE_HEIGHT,
    KR_CLAUSE_FONT,
    KR_CLAUSE_ALIGN,
    KR_CLAUSE_LIKE,
    KR_CLAUSE_TEXTURE,
    KR_CLAUSE_CHECKER,
    KR_CLAUSE_SQUARES,
    KR_CLAUSE_NORMAL_MAP,
    KR_CLAUSE_BUMP_MAP,
    KR_CLAUSE_OPACITY_MAP,
    KR_CLAUSE_RELIEF,
    KR_CLAUSE_TOWARDS,
    KR_CLAUSE_ANGLE,
    KR_CLAUSE_RADIUS,
    KR_CLAUSE_REACH,
    KR_CLAUSE_SIZE,
    // One for each row of kr_material_properties. In a word's list, this one stands for them all.
    KR_CLAUSE_PROPERTY,
    KR_CLAUSE_COUNT = KR_CLAUSE_PROPERTY + KR_MATERIAL_PROPERTY_COUNT
} kr_clause_kind;

typedef enum { KR_NO_TEXT, KR_NAME_TEXT, KR_PATH_TEXT } kr_text_kind;

// Sets of counts of numbers. The last stands for any even count above those that it comes with.
#define KR_NUMBERS(count) (1U << (count))
#define KR_MORE_PAIRS KR_NUMBERS(31)

// What a clause takes: a text or none, and then numbers.
typedef struct {
    const char *name;
    kr_text_kind text;
    unsigned counts;
    const char *usage; // for messages
    double least, most;
} kr_clause_form;

kr_clause_form kr_clause_form_of(kr_clause_kind kind);

// As it was written.
typedef struct {
    kr_clause_kind kind;
    kr_place place;
    double numbers[6];
    size_t count;
    char *text;
    kr_place text_place;
} kr_clause;

#endif
