// Every option, a row each, in the order of --help. This file is included with two macros defined:
//
//   OPTION(type, field, group, name, value, help, ...)  also declares a field of kr_options
//   SETTING(field, group, name, value, help, ...)       fills a field that is declared elsewhere
//
// `value` is what help calls the value, or NULL for a switch. The rest of a row is its kind of
// value, and then members of kr_option. The flags are those of kr_option_flag, without the prefix.

// clang-format off
OPTION(char *, scene_path, "Input", "in", "FILE", "a .ray scene, a model or a BVH file",
       TEXT, .flags = READS | MOTION | SHOT_ONLY | OWN_KEY, .commands = ALL_LOADING | ENCODE)
OPTION(kr_text_list, key_paths, "Input", "key", "FILE",
       "keys in place of the scene's; a later one plays over the joints it names",
       TEXTS, .flags = READS | MOTION | SHOT_ONLY | OWN_KEY)
OPTION(char *, key_map_path, "Input", "key-map", "FILE",
       "renames the keys' joints: a key's name and a scene's on each line",
       TEXT, .flags = READS | MOTION | SHOT_ONLY)
OPTION(char *, shot_path, "Input", "shot", "FILE",
       "a JSON shot file or sequence; flags override its options",
       TEXT, .flags = READS | MOTION | SHOT_ONLY | NEVER_IN_FILE)
OPTION(char *, clip, "Input", "clip", "NAME", "play this clip of the model, alone",
       TEXT, .flags = MOTION | SHOT_ONLY)
OPTION(int, up_axis, "Input", "up", "AXIS", "y (default), or z to stand up a model that was made so",
       CHOICE(up_names), .flags = MOTION | SHOT_ONLY)
OPTION(kr_overrides, overrides, "Input", "set", "NAME=V",
       "hold a variable, or NAME.PROPERTY of a joint, light, material or camera",
       .kind = &kr_override_values, .info.repeats = true, .flags = MOTION)
OPTION(char *, root, "Input", "root", "DIR",
       "confine the files that a scene or shot names to this folder",
       TEXT, .flags = NEVER_IN_FILE)
OPTION(bool, lenient, "Input", "lenient", NULL,
       "go on past a lost texture or include, with a warning", SWITCH_ON, .flags = MOTION)
OPTION(bool, strict, "Input", "strict", NULL, "make warnings fail",
       SWITCH_ON, .flags = FILM_ONLY, .commands = ALL_LOADING | ENCODE | CLASS)
OPTION(kr_text_list, muted_codes, "Input", "no-warn", "CODE,...",
       "turn off the warnings that have these codes",
       .kind = &kr_code_values, .info.repeats = true, .commands = ALL_LOADING | ENCODE | DIFF)

SETTING(motion.factor, "Motion", "factor", "NAME",
        "matrix (default), euler, closest, quaternion, log or slerp",
        CHOICE(kr_factor_names), .numbering = factors_of_2018, .flags = MOTION)
SETTING(motion.spline, "Motion", "spline", "NAME",
        "nearest, linear (default), catmull-rom, bspline, bezier or monotone",
        CHOICE(kr_spline_names), .initial = "linear", .flags = MOTION)
SETTING(motion.wrap, "Motion", "wrap", "NAME", "loop (default), or clamp to play once and hold",
        CHOICE(kr_wrap_names), .flags = MOTION)
SETTING(motion.euler_order, "Motion", "euler-order", "AXES",
        "the axes as they are applied (default xyz)", CHOICE(kr_euler_order_names), .flags = MOTION)
OPTION(char *, cues_path, "Motion", "cues", "FILE",
       "cues for the actors; - takes them live from standard input",
       TEXT, .flags = READS | MOTION | SHOT_ONLY)
OPTION(char *, save_cues_path, "Motion", "save-cues", "FILE",
       "keep the live cues with their times, for --cues to replay",
       TEXT, .flags = WRITES | SHOT_ONLY, .commands = RENDER)
OPTION(bool, particles, "Motion", "no-particles", NULL,
       "neither simulate nor draw particles and springs", SWITCH_OFF, .flags = PIXELS)
OPTION(char *, bake_path, "Motion", "bake", "FILE",
       "keep the simulation in this .bake file, and reuse it while it is current",
       TEXT, .flags = WRITES | SHOT_ONLY, .commands = RENDER | CONVERT)

OPTION(kr_rate, rate, "Frames", "fps", "RATE",
       "frames a second: 24, 29.97 or 30000/1001 (default 30)",
       .kind = &kr_rate_value, .initial = "30", .flags = PIXELS | FRAME_FORMAT,
       .commands = ALL_LOADING | ENCODE | CLASS)
OPTION(double, duration, "Frames", "duration", "SECONDS",
       "the film's length (default: until the last clip ends)",
       NUMBER(0, 1e9), .flags = NOT_HANDED_DOWN)
OPTION(kr_frame_ranges, frames, "Frames", "frames", "LIST", "only these frames, as in 0-99x2,150",
       .kind = &kr_frames_value, .flags = FILM_ONLY, .commands = ALL_LOADING | ENCODE | DIFF)
OPTION(kr_shard, shard, "Frames", "shard", "I/N",
       "only every Nth of those, from the Ith; I counts from 0",
       .kind = &kr_shard_value, .flags = FILM_ONLY)
OPTION(bool, resume, "Frames", "resume", NULL,
       "keep the frames that are whole, and from these inputs and options",
       SWITCH_ON, .flags = FILM_ONLY, .commands = DRAWING)
OPTION(double, time, "Frames", "time", "SECONDS", "one picture or pose, at this time",
       NUMBER(-1e9, 1e9), .flags = PIXELS | FILM_ONLY)

OPTION(int, preset, "Picture", "preset", "NAME",
       "draft (half the size, one sample), normal (default), good or final",
       CHOICE(preset_names), .commands = DRAWING | CURVES | ENCODE)
OPTION(int, renderer, "Picture", "renderer", "NAME",
       "ray (default), path for light that bounces, or gl",
       CHOICE(kr_backend_names), .flags = PIXELS, .commands = DRAWING)
SETTING(draw.width, "Picture", "width", "PIXELS", "default 1280",
        INTEGER(1, KR_MAX_PICTURE_SIDE), .initial = "1280", .flags = PIXELS | FRAME_FORMAT,
        .commands = ALL_LOADING | CLASS)
SETTING(draw.height, "Picture", "height", "PIXELS", "default 720",
        INTEGER(1, KR_MAX_PICTURE_SIDE), .initial = "720", .flags = PIXELS | FRAME_FORMAT,
        .commands = ALL_LOADING | CLASS)
SETTING(draw.samples, "Picture", "samples", "N",
        "samples or paths a pixel; 1 is its centre alone (default: the renderer's)",
        INTEGER(1, KR_MAX_SAMPLES), .flags = PIXELS, .commands = DRAWING)
SETTING(draw.depth, "Picture", "depth", "N", "bounces of a ray (default 5; more under path)",
        INTEGER(0, KR_MAX_DEPTH), .flags = PIXELS, .commands = DRAWING)
SETTING(draw.cutoff, "Picture", "cutoff", "WEIGHT", "follow no bounce this faint (default 0.001)",
        NUMBER(0, 1), .flags = PIXELS, .commands = DRAWING)
SETTING(draw.shadows, "Picture", "no-shadows", NULL, "cast no shadows",
        SWITCH_OFF, .flags = PIXELS, .commands = DRAWING)
SETTING(draw.light_samples, "Picture", "light-samples", "N",
        "rays from a pixel to each soft light (default 32)",
        INTEGER(1, KR_MAX_SAMPLES), .flags = PIXELS, .commands = DRAWING)
SETTING(draw.cull_back_faces, "Picture", "cull", NULL, "hide the back faces of opaque shapes",
        SWITCH_ON, .flags = PIXELS, .commands = DRAWING)
SETTING(draw.two_sided, "Picture", "two-sided", NULL, "light both sides of every surface",
        SWITCH_ON, .flags = PIXELS, .commands = DRAWING)
OPTION(bool, viewer, "Picture", "viewer", NULL,
       "draw as the courses' OpenGL viewer does: no shadows, mirrors or back faces",
       SWITCH_ON, .flags = PIXELS, .commands = DRAWING)
OPTION(char *, camera, "Picture", "camera", "NAME",
       "scene, fit, follow, orbit, or a camera of the shot or the model", TEXT, .flags = PIXELS)
OPTION(char *, camera_path, "Picture", "camera-path", "FILE",
       "fly through the points of a text file, x y z a line", TEXT, .flags = READS | PIXELS)
OPTION(char *, look_at, "Picture", "look-at", "WHAT",
       "turn the camera to a point, x,y,z, or to a joint", TEXT, .flags = PIXELS)
OPTION(bool, half_angle, "Picture", "half-angle", NULL,
       "the scene's camera angle is half the view, as old pages say", SWITCH_ON, .flags = PIXELS)
OPTION(kr_vec3, background, "Picture", "background", "COLOUR",
       "white, black, '#ff8000' or 1,0.5,0 (default: the scene's)", COLOUR, .flags = PIXELS)
SETTING(draw.complexity, "Picture", "cplx", "N",
        "gl: the most segments around a curved shape (default 96)",
        INTEGER(3, KR_MAX_COMPLEXITY), .initial = "96", .flags = PIXELS, .commands = DRAWING)
SETTING(draw.gl_context, "Picture", "gl-context", "NAME", "gl: auto (default), osmesa or egl",
        CHOICE(gl_context_names), .flags = PIXELS, .commands = DRAWING)
SETTING(draw.denoiser, "Picture", "denoise", "NAME", "path: auto (default), off, builtin or oidn",
        CHOICE(denoiser_names), .flags = PIXELS, .commands = DRAWING)
SETTING(draw.tone, "Picture", "tone", "NAME",
        "path: filmic (default) rolls highlights off, and none clips them",
        CHOICE(tone_names), .flags = PIXELS, .commands = DRAWING)
SETTING(draw.exposure, "Picture", "exposure", "STOPS", "each stop doubles the light (default 0)",
        NUMBER(-40, 40), .initial = "0", .flags = PIXELS, .commands = DRAWING)

OPTION(double, shutter_degrees, "Effects", "shutter", "DEGREES",
       "motion blur: 360 is open for the whole frame (default 0)",
       NUMBER(0, 360), .initial = "0", .flags = PIXELS, .commands = DRAWING)
SETTING(draw.moments, "Effects", "moments", "N",
        "instants drawn while the shutter is open (default: 8, or more for fast motion)",
        INTEGER(1, KR_MAX_MOMENTS), .flags = PIXELS, .commands = DRAWING)
OPTION(double, aperture, "Effects", "aperture", "SIZE",
       "depth of field: the lens's diameter, in the scene's units (default 0)",
       NUMBER(0, 1e15), .initial = "0", .flags = PIXELS, .commands = DRAWING)
OPTION(double, focus, "Effects", "focus", "DISTANCE",
       "what is sharp (default: the camera's target, or the action)",
       NUMBER(1e-9, 1e15), .flags = PIXELS, .commands = DRAWING)
OPTION(double, soft_degrees, "Effects", "soft-shadows", "DEGREES",
       "the apparent radius of lights that have none (default 0)",
       NUMBER(0, 45), .initial = "0", .flags = PIXELS, .commands = DRAWING)
SETTING(draw.occlusion, "Effects", "occlusion", "DISTANCE",
        "surfaces this near shade each other from ambient light (default 0)",
        NUMBER(0, 1e15), .initial = "0", .flags = PIXELS, .commands = DRAWING)
OPTION(kr_vec3, zenith, "Effects", "sky", "COLOUR",
       "the zenith's colour, which fades to the background at the horizon",
       COLOUR, .flags = PIXELS, .commands = DRAWING | CONVERT)
OPTION(char *, sky_path, "Effects", "sky-picture", "FILE",
       "a panorama, twice as wide as high, as the background; also .hdr and .exr",
       TEXT, .flags = READS | PIXELS, .commands = DRAWING | CONVERT)
SETTING(draw.sky_turn, "Effects", "sky-turn", "DEGREES", "turn the panorama about y (default 0)",
        NUMBER(-1e6, 1e6), .initial = "0", .flags = PIXELS, .commands = DRAWING | CONVERT)
SETTING(draw.fog, "Effects", "fog", "DISTANCE",
        "fog that hides half of what is this far away (default 0, for none)",
        NUMBER(0, 1e15), .initial = "0", .flags = PIXELS, .commands = DRAWING)
SETTING(draw.fog_colour, "Effects", "fog-colour", "COLOUR", "default: the background's",
        COLOUR, .flags = PIXELS, .commands = DRAWING)
SETTING(draw.glow, "Effects", "glow", "AMOUNT",
        "bright pixels bleed into their neighbours; try 0.5 (default 0)",
        NUMBER(0, 10), .initial = "0", .flags = PIXELS, .commands = DRAWING)

OPTION(kr_text_list, output_paths, "Output", "out", "PATH",
       "a video such as film.mp4, or -; or pictures such as f_%04d.png",
       TEXTS, .flags = WRITES | FILM_ONLY, .commands = (ALL_LOADING & ~POSE) | ENCODE | DIFF | CLASS)
OPTION(char *, sheet_path, "Output", "sheet", "PATH", "a contact sheet of up to 30 frames",
       TEXT, .flags = WRITES | FILM_ONLY, .commands = DRAWING | ENCODE)
SETTING(draw.alpha, "Output", "alpha", NULL, "make the background transparent",
        SWITCH_ON, .flags = PIXELS | FRAME_FORMAT, .commands = RENDER | ENCODE)
OPTION(kr_choices, passes, "Output", "passes", "A,B",
       "extra pictures beside each frame: depth, normal, albedo or id",
       CHOICES(kr_pass_names), .flags = PIXELS | FRAME_FORMAT, .commands = RENDER)
OPTION(int, bits, "Output", "bits", "N", "of each channel in PNG frames: 8 (default) or 16",
       CHOICE(bits_names), .flags = PIXELS | FRAME_FORMAT, .commands = DRAWING)
OPTION(char *, audio_path, "Output", "audio", "FILE", "a sound track, cut or padded to the film",
       TEXT, .flags = READS | NOT_HANDED_DOWN, .commands = DRAWING | ENCODE)
OPTION(int, quality, "Output", "quality", "N", "of video and JPEG, from 0 to 100 (default 80)",
       INTEGER(0, 100), .flags = FILM_ONLY, .commands = DRAWING | ENCODE | CLASS)
OPTION(char *, encoder, "Output", "encoder", "NAME", "FFmpeg's name for another video encoder",
       TEXT, .flags = UNCONFINED | FILM_ONLY, .commands = DRAWING | ENCODE)
OPTION(kr_text_list, encoder_options, "Output", "encoder-option", "K=V",
       "passed to the video encoder, as in preset=slow",
       TEXTS, .flags = UNCONFINED | FILM_ONLY, .commands = DRAWING | ENCODE)
OPTION(bool, own_sheet, "Output", "own-sheet", NULL,
       "write the shot file's sheet too, although --out is given",
       SWITCH_ON, .flags = FILM_ONLY | NEVER_IN_FILE, .commands = RENDER)
OPTION(bool, dry_run, "Output", "dry-run", NULL,
       "load, and try every output and sound, but render and write nothing",
       SWITCH_ON, .flags = FILM_ONLY | NEVER_IN_FILE, .commands = DRAWING | ENCODE)
OPTION(int, threads, "Output", "threads", "N", "default: the CPUs that the process may use",
       INTEGER(1, KR_MAX_THREADS), .commands = ALL_LOADING | ENCODE | DIFF)
SETTING(draw.simd, "Output", "simd", "NAME", "auto (default) or baseline; the pixels are the same",
        CHOICE(simd_names), .commands = DRAWING)

OPTION(kr_choices, factors, "compare", "factors", "A,B",
       "the factors to show (default: all, unless --splines is given)",
       CHOICES(kr_factor_names), .commands = COMPARE)
OPTION(kr_choices, splines, "compare", "splines", "A,B", "the splines to show",
       CHOICES(kr_spline_names), .commands = COMPARE)

OPTION(kr_text_list, track_names, "curves", "track", "NAME",
       "what to plot: Head, Head.rotate, a variable... (default: the root joint)",
       TEXTS, .commands = CURVES)
OPTION(double, from, "curves", "from", "SECONDS", "default 0",
       NUMBER(-1e9, 1e9), .initial = "0", .commands = CURVES)
OPTION(double, to, "curves", "to", "SECONDS", "default: the film's end",
       NUMBER(-1e9, 1e9), .commands = CURVES)
OPTION(double, flatness, "curves", "flatness", "ERROR",
       "how far the lines may stray (default: 0.1% of each track's range)",
       NUMBER(1e-9, 1e9), .commands = CURVES)

OPTION(int, dialect, "convert", "dialect", "NAME",
       "of a .ray file that is written: auto (default), a, b or c",
       CHOICE(kr_dialect_names), .commands = CONVERT)
OPTION(bool, moving, "convert", "moving", NULL, "write only the joints that move",
       SWITCH_ON, .commands = CONVERT)
OPTION(double, start, "convert", "start", "SECONDS",
       "write a #START, so that the keys play once over others",
       NUMBER(-KR_MAX_SECONDS, KR_MAX_SECONDS), .commands = CONVERT)

OPTION(double, max_seconds, "class", "max-seconds", "SECONDS",
       "the most of each scene that is shown (default 10)",
       NUMBER(1e-3, 3600), .initial = "10", .flags = NEVER_IN_FILE, .commands = CLASS)
OPTION(char *, figure_path, "class", "figure", "FILE",
       "the scene that plays .key files which fit none of their entry's",
       TEXT, .flags = READS | NEVER_IN_FILE, .commands = CLASS)
OPTION(char *, handout_path, "class", "handout", "PATH",
       "a folder, zip or file that all were given, to mark unchanged scenes",
       TEXT, .flags = READS | NEVER_IN_FILE, .commands = CLASS)
OPTION(bool, blind, "class", "blind", NULL,
       "numbers for names in the reel and sheet, with key.csv apart",
       SWITCH_ON, .flags = NEVER_IN_FILE, .commands = CLASS)
OPTION(double, time_limit, "class", "time-limit", "SECONDS",
       "stop a check or render after this (default: 60 a second of film)",
       NUMBER(1e-3, 1e7), .flags = NEVER_IN_FILE, .commands = CLASS)
OPTION(int, memory_limit, "class", "memory-limit", "MB",
       "stop one that uses more memory (default 2048)",
       INTEGER(1, 1 << 24), .initial = "2048", .flags = NEVER_IN_FILE, .commands = CLASS)
OPTION(int, max_unpacked, "class", "max-unpacked", "MB",
       "the most that an entry may unpack to (default 512)",
       INTEGER(1, 1 << 24), .initial = "512", .flags = NEVER_IN_FILE, .commands = CLASS)

OPTION(int, tolerance, "diff", "tolerance", "LEVELS",
       "how far a channel may differ, of 255 (default 0)", INTEGER(0, 255), .commands = DIFF)
OPTION(int, allowed_pixels, "diff", "allow", "PIXELS",
       "how many in a frame may differ by more (default 0)",
       INTEGER(0, KR_MAX_PICTURE_PIXELS), .commands = DIFF)

OPTION(int, port, "preview", "port", "N", "on 127.0.0.1 (default 0, which picks a free one)",
       INTEGER(0, 65535), .flags = FILM_ONLY | NEVER_IN_FILE)

// Other names for options above, whose flags and commands they share.
SETTING(draw.depth, "The courses' flags", "rLimit", "N", "--depth",
        INTEGER(0, KR_MAX_DEPTH), .info.same_as = "depth")
SETTING(draw.cutoff, "The courses' flags", "cLimit", "WEIGHT", "--cutoff",
        NUMBER(0, 1e9), .info.same_as = "cutoff")
SETTING(draw.cutoff, "The courses' flags", "cutOff", "WEIGHT", "--cutoff",
        NUMBER(0, 1e9), .info.same_as = "cutoff")
SETTING(draw.light_samples, "The courses' flags", "lSamples", "N", "--light-samples",
        INTEGER(1, KR_MAX_SAMPLES), .info.same_as = "light-samples")
SETTING(motion.factor, "The courses' flags", "parameter", "N",
        "1 matrix, 2 closest, 3 euler, 4 log, 5 quaternion (--factor N swaps 2, 3)",
        CHOICE(kr_factor_names), .numbering = factors_of_2020, .info.same_as = "factor")
SETTING(motion.spline, "The courses' flags", "interpolant", "N",
        "1 nearest, 2 linear, 3 catmull-rom, 4 bspline",
        CHOICE(kr_spline_names), .numbering = interpolants, .info.same_as = "spline")
// clang-format on
