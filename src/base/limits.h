// What input may ask for. docs/limits.md lists these for users.
#ifndef KR_BASE_LIMITS_H
#define KR_BASE_LIMITS_H

enum {
    KR_MAX_FILE_BYTES = 1 << 30,
    KR_MAX_NESTING = 10000, // open groups in one file
    KR_MAX_INCLUDE_DEPTH = 64,
    KR_MAX_PARTS = 2000000,         // joints, instances and movable shapes, with instances expanded
    KR_MAX_SHAPES = 1000000000,     // with instances expanded
    KR_MAX_REREAD_BYTES = 64 << 20, // of modules and repeats in one file
    KR_MAX_MODELLED_SHAPES = 10000000, // likewise
    KR_MAX_OUTLINE_POINTS = 1000,
    KR_MAX_LIGHTS = 1024,
    KR_MAX_TEXTURES = 4096,
    KR_MAX_KEY_JOINTS = 100000,
    KR_MAX_KEYS = 20000000,          // joints times frames in one key file
    KR_MAX_PICTURE_SIDE = 16384,     // pixels, of a frame or a texture
    KR_MAX_PICTURE_PIXELS = 1 << 27, // likewise
    KR_MAX_TEXTURE_PIXELS = 1 << 28, // of all textures together
    KR_MAX_FRAMES = 10000000,
    KR_MAX_SAMPLES = 4096,
    KR_MAX_MOMENTS = 256,
    KR_MAX_DEPTH = 100,
    KR_MAX_RAYS_PER_SAMPLE = 4096, // mirror and refraction rays
    KR_MAX_COMPLEXITY = 512,
    KR_MAX_THREADS = 1024,
    KR_MAX_SHOT_BYTES = 16 << 20,
    KR_MAX_SHOT_NAMES = 10000, // of one kind: joints, variables, ...
    KR_MAX_SHOT_KEYS = 1000000,
    KR_MAX_CUES = 100000,
    KR_MAX_LANES = 16,
    KR_MAX_STRIPS = 2000000,     // steps and passes of actions, of all actors
    KR_MAX_PAIRINGS = 100000000, // of a motion with a node that it might move
    KR_MAX_COLLIDING_SHAPES = 4000000,
    KR_MAX_PARTICLES = 2000000,   // alive at once
    KR_MAX_SPRING_MASSES = 40000, // in one chain or sheet
    KR_MAX_STEPS = 1000000,       // of the simulation
    KR_MAX_PATH_POINTS = 10000,
    KR_MAX_PLOT_POINTS = 1000000
};

// Numbers, and positions after every transform, stay well inside a float's range.
#define KR_MAX_MAGNITUDE 1e30
#define KR_MAX_SHOT_NUMBER 1e15
#define KR_MAX_SECONDS 1e9

#endif
