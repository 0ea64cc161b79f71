#include "format/ray/modelling/rotation.h"

// Right angles are exact, so that faces which should meet do.
static kr_mat3 turn_about(kr_vec3 axis, double degrees) {
    double radians = kr_radians(fmod(degrees, 360));
    bool is_right = fmod(degrees, 90) == 0;
    double c = is_right ? round(cos(radians)) : cos(radians);
    double s = is_right ? round(sin(radians)) : sin(radians);
    kr_mat3 across = {{{0, -axis.z, axis.y}, {axis.z, 0, -axis.x}, {-axis.y, axis.x, 0}}};
    return kr_mat3_add_scaled(kr_mat3_add_scaled(kr_mat3_identity(), across, s),
                              kr_mat3_multiply(across, across), 1 - c);
}

kr_mat3 kr_ray_read_rotation(kr_ray_parser *parser) {
    static const char *const letters[] = {"x", "y", "z"};
    const kr_mat3 axes = kr_mat3_identity();
    kr_lexer *lexer = &parser->lexer;
    kr_place place = kr_lexer_here(lexer);
    int letter = 0;
    while (letter < 3 && !kr_token_is(lexer->token, letters[letter])) {
        letter++;
    }
    if (letter < 3) {
        kr_lexer_advance(lexer);
    }
    double n[4] = {0};
    size_t count = 0;
    for (; kr_lexer_at_number(lexer); count++) {
        parser->faulty |= !kr_lexer_take_number(lexer, &n[count % 4]);
    }
    kr_vec3 axis = kr_vec3_unit(kr_vec3_from_doubles(n));
    if (count == 1) {
        return turn_about(kr_mat3_row(&axes, letter < 3 ? letter : 2), n[0]);
    }
    if (count == 4 && letter == 3 && kr_vec3_largest(axis) > 0) {
        return turn_about(axis, n[3]);
    }
    if ((count != 3 || letter < 3) && !parser->faulty) {
        kr_log_error(parser->log, "bad-value", count > 0 || letter < 3 ? place : parser->place,
                     "a rotation is like 'y 30', or is 3 angles, or a direction and an angle");
        parser->faulty = true;
    }
    kr_mat3 turn = axes;
    for (int i = 0; i < 3; i++) {
        turn = kr_mat3_multiply(turn_about(kr_mat3_row(&axes, i), n[i]), turn);
    }
    return turn;
}
