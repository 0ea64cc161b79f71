// Rotations as the modelling words write them, in degrees.
#ifndef KR_FORMAT_RAY_MODELLING_ROTATION_H
#define KR_FORMAT_RAY_MODELLING_ROTATION_H

#include "format/ray/parser.h"

// Reads "y 30", "30", "10 20 30" or "1 1 0 30".
kr_mat3 kr_ray_read_rotation(kr_ray_parser *parser);

#endif
