#include "format/ray/modelling/clauses.h"

#define N KR_NUMBERS
#define COLOUR_USAGE "a grey, or red, green and blue"
#define POSITIVE KR_NO_TEXT, N(1), "a number above 0", 1e-30, INFINITY
#define NUMBERS(counts, usage, least) KR_NO_TEXT, (counts), (usage), (least), INFINITY
#define NAME(usage) KR_NAME_TEXT, N(0), (usage), -INFINITY, INFINITY
#define PICTURE KR_PATH_TEXT, N(0), "a picture", -INFINITY, INFINITY

static const kr_clause_form forms[KR_CLAUSE_PROPERTY] = {
    [KR_CLAUSE_AT] = {"at", NUMBERS(N(2) | N(3), "x, y and z, or x and y", -INFINITY)},
    [KR_CLAUSE_ROTATE] = {.name = "rotate"}, // rotation.c reads it
    [KR_CLAUSE_SCALE] = {"scale", NUMBERS(N(1) | N(2) | N(3), "a factor, or 2 or 3", -INFINITY)},
    [KR_CLAUSE_PAINT] = {"paint", NAME("a material's name")},
    [KR_CLAUSE_COLOUR] = {"colour", NUMBERS(N(1) | N(3), COLOUR_USAGE, 0)},
    [KR_CLAUSE_AS] = {"as", NAME("a name")},
    [KR_CLAUSE_ROUND] = {"round", NUMBERS(N(1), "a radius", 0)},
    [KR_CLAUSE_DEPTH] = {"depth", POSITIVE},
    [KR_CLAUSE_WIDTH] = {"width", POSITIVE},
    [KR_CLAUSE_OUTLINE] = {"outline", NUMBERS(N(0), "no number", -INFINITY)},
    [KR_CLAUSE_TILE] = {"tile", POSITIVE},
    [KR_CLAUSE_SMOOTH] = {"smooth", NUMBERS(N(1), "a count", 0)},
    [KR_CLAUSE_HEIGHT] = {"height", POSITIVE},
    [KR_CLAUSE_FONT] = {"font", NAME("a font's name, in quotes")},
    [KR_CLAUSE_ALIGN] = {"align", NAME("left, centre or right")},
    [KR_CLAUSE_LIKE] = {"like", NAME("a material's name")},
    [KR_CLAUSE_TEXTURE] = {"texture", PICTURE},
    [KR_CLAUSE_CHECKER] = {"checker", NUMBERS(N(2) | N(6), "2 greys or 2 colours", 0)},
    [KR_CLAUSE_SQUARES] = {"squares", POSITIVE},
    [KR_CLAUSE_NORMAL_MAP] = {"normal_map", PICTURE},
    [KR_CLAUSE_BUMP_MAP] = {"bump_map", PICTURE},
    [KR_CLAUSE_OPACITY_MAP] = {"opacity_map", PICTURE},
    [KR_CLAUSE_RELIEF] = {"relief", KR_NO_TEXT, N(1), "a factor", -100, 100},
    [KR_CLAUSE_TOWARDS] = {"towards", NUMBERS(N(3), "a point", -INFINITY)},
    [KR_CLAUSE_ANGLE] = {"angle", POSITIVE},
    [KR_CLAUSE_RADIUS] = {"radius", NUMBERS(N(1), "a length", 0)},
    [KR_CLAUSE_REACH] = {"reach", POSITIVE},
    [KR_CLAUSE_SIZE] = {"size",
                        NUMBERS(N(1) | N(2), "a side, or a width and a height, above 0", 1e-30)},
};

kr_clause_form kr_clause_form_of(kr_clause_kind kind) {
    if (kind < KR_CLAUSE_PROPERTY) {
        return forms[kind];
    }
    const kr_material_property *property = &kr_material_properties[kind - KR_CLAUSE_PROPERTY];
    bool is_number = property->shape == KR_MATERIAL_NUMBER;
    return (kr_clause_form){.name = property->name,
                            .counts = is_number ? N(1) : N(1) | N(3),
                            .usage = is_number ? "a number" : COLOUR_USAGE,
                            .least = property->least,
                            .most = property->most};
}
