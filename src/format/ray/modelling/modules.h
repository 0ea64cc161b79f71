// Modules and other files. A module's text is read anew at each use, in the style of that place.
#ifndef KR_FORMAT_RAY_MODELLING_MODULES_H
#define KR_FORMAT_RAY_MODELLING_MODULES_H

#include "format/ray/modelling/state.h"

void kr_ray_read_module(kr_ray_parser *parser);
void kr_ray_read_module_end(kr_ray_parser *parser);
void kr_ray_read_use(kr_ray_parser *parser);
void kr_ray_read_include(kr_ray_parser *parser);
void kr_ray_read_model(kr_ray_parser *parser);

// Leaves the innermost #use or #include. False if there is none.
bool kr_ray_return(kr_ray_parser *parser);
// Numbers the files that #model draws.
void kr_ray_finish_models(kr_ray_parser *parser);

#endif
