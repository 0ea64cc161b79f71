// Loads a shot for the example walker, with its actors and particles, and evaluates some instants.
#include "../support/simulating.h"
#include "fuzz.h"
#include "sim/emitter.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_POINTS = 2000, MOST_STEPS = 300 }; // more is only slow

static bool is_quick(const kr_project *project) {
    const kr_physics *physics = &project->shot->script.physics;
    bool quick = physics->rate * (physics->warm_up + 1) < MOST_STEPS;
    for (size_t i = 0; quick && i < project->playback->bake.count; i++) {
        const kr_prepared_system *model = &project->playback->bake.systems[i].prepared;
        const kr_system *system = model->system;
        quick = system->is_lattice
                    ? system->lattice.rows * system->lattice.columns < MOST_POINTS / 10
                    : kr_emitter_estimate_count(model, 1) + system->emitter.contact_count <
                              MOST_POINTS &&
                          kr_rig_read(model->rig, system->emitter.rate, 0, 0).x < MOST_POINTS;
    }
    return quick;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("shot", 0);
    if (write(file, data, size) != (ssize_t)size) {
        abort();
    }
    char *path = kr_text_format("/proc/self/fd/%d", file);
    kr_reporter reporter = {format_and_drop, NULL};
    kr_options *options = kr_options_create();
    const char *const flags[][2] = {
        {"shot", path}, {"in", "data/ray/scene.ray"}, {"root", "data"}, {"duration", "0.3"}};
    for (size_t i = 0; i < KR_COUNT(flags); i++) {
        kr_options_set(options, flags[i][0], flags[i][1], reporter);
    }
    kr_project *project = NULL;
    if (kr_project_load(options, reporter, &project) == KR_OK && is_quick(project) &&
        simulate_project(project) == KR_OK) {
        for (int i = 0; i < 8; i++) {
            free(kr_rig_pose(&project->shot->rig, 0.77 * i));
        }
        kr_snapshot snapshot = kr_evaluate(&project->playback->evaluator, 0.21);
        kr_snapshot_release(&snapshot);
    }
    kr_project_destroy(project);
    kr_options_destroy(options);
    free(path);
    close(file);
    return 0;
}
