// What is to be simulated: emitters of particles, and springs. The script owns the names and lists
// that these point to.
#ifndef KR_SHOT_PHYSICS_H
#define KR_SHOT_PHYSICS_H

#include "shot/subject.h"

typedef struct {
    kr_joint_link mount;
    int32_t point; // a channel, in the mount's space; or KR_NONE for its origin
    double strength, radius;
    int falloff; // the power of the distance by which the pull weakens
} kr_attractor;

typedef enum { KR_EMIT_POINT, KR_EMIT_CONE, KR_EMIT_DISC, KR_EMIT_SPHERE } kr_emitter_shape;

typedef struct {
    double least, most;
} kr_range;

typedef struct {
    double time, count;
} kr_burst;

typedef struct {
    kr_emitter_shape shape;
    kr_vec3 at, direction; // in the mount's space
    double radius;
    double spread;  // radians from the direction
    double inherit; // the share of the emitter's velocity
    kr_range speed, life;
    int32_t rate;              // a channel, or KR_NONE
    KR_ARRAY(kr_burst) bursts; // in order of time
    double contact_count, contact_height;
} kr_emitter;

typedef struct {
    kr_vec3 from, to, across; // in the mount's space; `across` is zero for a chain
    kr_joint_link end_mount;  // if it is named, `to` is in its space, and pinned
    size_t rows, columns;     // of masses: along, and across
    bool pins_corners;        // alone, rather than whole edges
    double length;            // at rest; NAN for as it starts
    double stiffness, bending, damping;
} kr_lattice;

typedef enum {
    KR_LOOK_SPHERE,
    KR_LOOK_SPARK,
    KR_LOOK_SMOKE,
    KR_LOOK_SCENE,
    KR_LOOK_STRAND,
    KR_LOOK_CLOTH
} kr_look_kind;

typedef struct {
    kr_look_kind kind;
    int32_t colour, radius, opacity; // channels over a life or a length, from 0 to 1; or KR_NONE
    double streak;                   // seconds of a spark's way that show
    kr_written_name material_name;
    uint32_t material_index; // among the scene's, once bound
    int32_t scene_file;      // among the script's
    uint32_t scene_node;     // once bound: the hidden instance that each particle copies
} kr_look;

// One emitter's particles, or one chain or sheet. Systems never act on each other.
typedef struct {
    const char *name;
    kr_place place;
    bool is_lattice;
    kr_joint_link mount;
    kr_emitter emitter;
    kr_lattice lattice;
    kr_look look;

    bool is_flat; // chance and attractors move it only in x and y
    double mass, drag;
    kr_vec3 gravity;
    int32_t wind; // a channel, or KR_NONE
    double turbulence, eddy_size, eddy_rate;
    KR_ARRAY(kr_attractor) attractors;

    double floor;             // its height; -INFINITY for none
    bool hits_scene;          // all of it, rather than just `obstacles`
    kr_joint_links obstacles; // joints or materials
    double bounce, friction;
} kr_system;

typedef struct {
    KR_ARRAY(kr_system) systems;
    uint64_t seed;
    double rate;    // steps a second
    double warm_up; // seconds simulated before 0
} kr_physics;

#endif
