// The blocks that #end closes: groups, joints, repeats and set operations.
#ifndef KR_FORMAT_RAY_MODELLING_BLOCKS_H
#define KR_FORMAT_RAY_MODELLING_BLOCKS_H

#include "format/ray/modelling/state.h"

// The name under the scope's prefix, with % for the round of a #repeat. The caller frees it.
char *kr_ray_full_name(kr_ray_parser *parser, const kr_scope *scope, const char *name);

void kr_ray_read_begin(kr_ray_parser *parser);
void kr_ray_read_named_joint(kr_ray_parser *parser);
void kr_ray_read_set_operation(kr_ray_parser *parser);
void kr_ray_read_repeat(kr_ray_parser *parser);
void kr_ray_read_end(kr_ray_parser *parser);

#endif
