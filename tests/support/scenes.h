// Pieces of scenes for the picture tests.
#ifndef KR_TESTS_SUPPORT_SCENES_H
#define KR_TESTS_SUPPORT_SCENES_H

// Ten units up the z axis, looking at the origin, where it sees from -3 to 3 in y.
#define FRONT_CAMERA "#camera 0 0 10  0 0 -1  0 1 0  0.5829136 "

#define MATTE(colour) "#material 0 0 0  0 0 0 " colour " 0 0 0 1  0 0 0 1 -1 !! "
#define GLOWING(colour) "#material " colour " 0 0 0  0 0 0  0 0 0 1  0 0 0 1 -1 !! "
#define GLASS(tint, index) "#material 0 0 0  0 0 0  0 0 0  0 0 0 1 " tint " " index " -1 !! "

// Two triangles at z = 0, facing the camera, from -half to half. The texture fits it once.
#define WALL(material, half)                                                                       \
    "#shape_triangles_begin " material " #vertex -" half " -" half " 0  0 0 1  0 1 #vertex " half  \
    " -" half " 0  0 0 1  1 1 #vertex " half " " half " 0  0 0 1  1 0 #vertex -" half " " half     \
    " 0  0 0 1  0 0 #shape_triangle 0 1 2 #shape_triangle 0 2 3 #shape_triangles_end "

#endif
