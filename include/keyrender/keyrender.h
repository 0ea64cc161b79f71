// libkeyrender: set options, load a project, then pose, review or render it.
#ifndef KR_KEYRENDER_KEYRENDER_H
#define KR_KEYRENDER_KEYRENDER_H

#include <keyrender/diagnostics.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

KR_API const char *kr_version(void);

// Options have the names and values of the command line's flags, without the dashes.
typedef struct kr_options kr_options;

typedef struct {
    const char *name;
    const char *value; // what help calls the value; NULL for a switch
    const char *help;
    const char *group;
    const char *same_as; // the option that this is another name for, or NULL
    bool repeats;        // its values add up
} kr_option_info;

KR_API kr_options *kr_options_create(void);
KR_API void kr_options_destroy(kr_options *options);

// Copies `value`, which is NULL for a switch. It replaces an earlier one, unless the option
// repeats.
KR_API kr_status kr_options_set(kr_options *options, const char *name, const char *value,
                                kr_reporter reporter);

// Lists the options from index 0; NULL after the last.
KR_API const kr_option_info *kr_option_at(size_t index);

// Whether a command of the program, such as "render" or "check", uses the option.
KR_API bool kr_option_serves(const kr_option_info *option, const char *command);

// The JSON Schema of the options that a shot file can give. The caller frees it.
KR_API char *kr_options_schema(void);

// A scene with its keys and textures. Use a project from one thread at a time.
typedef struct kr_project kr_project;

// Copies the options, which override a shot file's. Without a scene, the joints are those that the
// keys name, and the project cannot be rendered. On failure `*project` is NULL.
KR_API kr_status kr_project_load(const kr_options *options, kr_reporter reporter,
                                 kr_project **project);
KR_API void kr_project_destroy(kr_project *project);

// Under the option "strict", fails if there have been warnings. Review and render end with this.
KR_API kr_status kr_project_judge(kr_project *project);

// Whether the option "shot" named a sequence. That can be reviewed, described and rendered, but it
// has no joints, and so cannot be posed, compared, plotted or converted.
KR_API bool kr_project_is_sequence(const kr_project *project);

// Whether a render will write video to standard output, which must then carry nothing else.
KR_API bool kr_project_streams_video(const kr_project *project);

typedef struct {
    const char *name;   // owned by the project
    double world[4][4]; // [row][column], acting on column vectors
} kr_joint_pose;

KR_API size_t kr_project_joint_count(const kr_project *project);

// Fills `joints`, which has room for kr_project_joint_count entries, parents first.
KR_API void kr_project_pose(const kr_project *project, double seconds, kr_joint_pose *joints);

// Warns about motion and framing that are valid but probably not meant.
KR_API kr_status kr_project_review(kr_project *project);

typedef enum {
    KR_DESCRIBE_SUMMARY,
    KR_DESCRIBE_SUMMARY_JSON,
    KR_DESCRIBE_TREE,
    KR_DESCRIBE_DOT,
    KR_DESCRIBE_POSE, // at the option "time"
    KR_DESCRIBE_POSE_JSON,
    KR_DESCRIBE_OVERRIDES,   // the values of the option "set", as keys for a shot file
    KR_DESCRIBE_MODULE_TREE, // which file or module draws which
    KR_DESCRIBE_MODULE_DOT,
    KR_DESCRIBE_TIMELINE, // when each shot, cut, action and contact starts and ends
    KR_DESCRIBE_TIMELINE_JSON
} kr_description;

// The caller frees the text.
KR_API char *kr_project_describe(const kr_project *project, kr_description what);

// Any callback may be NULL. They are called from any thread, one call at a time.
typedef struct {
    void (*progress)(size_t frames_done, size_t frame_count, void *context);
    void (*kept)(size_t frame, void *context); // under "resume", for each frame not drawn again
    void (*wrote)(const char *path, void *context); // once an output, when all is whole
    bool (*should_stop)(void *context);             // polled often
    // CPU time of the library's threads, a piece at a time. The stages, whose names last, are
    // "build", "simulate", "pose", "draw", "save" and "encode".
    void (*spent)(const char *stage, double seconds, void *context);
    void *context;
} kr_observer;

// Renders the chosen frames to every output.
KR_API kr_status kr_project_render(kr_project *project, kr_observer observer);

// Likewise, with several factors or splines side by side. On success `*table` tells how far each
// is from slerp; the caller frees it.
KR_API kr_status kr_project_compare(kr_project *project, kr_observer observer, char **table);

// Writes the chosen tracks as SVG, PNG or CSV. `*points` is set before any output is named.
KR_API kr_status kr_project_plot(kr_project *project, kr_observer observer, size_t *points);

// Writes the joints' motion as a strict .key file, or as a shot file's readable keys.
KR_API kr_status kr_project_convert(kr_project *project, kr_observer observer);

// Makes the videos "out" from the PNG frames "in". It refuses gaps, damaged frames, and frames
// from different renders.
KR_API kr_status kr_encode(const kr_options *options, kr_reporter reporter, kr_observer observer);

typedef struct {
    bool is_sequence;
    size_t frames, differing; // a frame that one side lacks, or of another size, differs
    size_t first_differing;   // its number
    int largest;              // difference in any channel, of 255
    double psnr; // dB over all frames; infinite if equal, NaN if none could be compared
} kr_diff_result;

// Compares two pictures, sequences or folders of frames, by "tolerance" and "allow". Pictures of
// the difference go to "out". A difference is no error.
KR_API kr_status kr_diff(const char *first, const char *second, const kr_options *options,
                         kr_reporter reporter, kr_diff_result *result);

#ifdef __cplusplus
}
#endif

#endif
