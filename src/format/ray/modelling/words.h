// The modelling words: keyrender's own additions to the .ray format.
#ifndef KR_FORMAT_RAY_MODELLING_WORDS_H
#define KR_FORMAT_RAY_MODELLING_WORDS_H

#include "format/ray/parser.h"

// Just after the token. These two return false, having read nothing, if it is no such word.
bool kr_ray_read_word(kr_ray_parser *parser, kr_token token);
bool kr_ray_read_misspelt_word(kr_ray_parser *parser, kr_token token);

// Once the indices are resolved. Releases the parser's `modelling`.
void kr_ray_finish_modelling(kr_ray_parser *parser);

#endif
