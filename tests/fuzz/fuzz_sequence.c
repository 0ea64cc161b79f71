// Loads a sequence of the examples' files. If it is valid, every recipe must leave one picture.
#include "api/project.h"
#include "film/recipe.h"
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

static void check_recipe(const kr_film *film, double seconds) {
    kr_recipe recipe = kr_film_recipe(film, seconds);
    int pictures = 0;
    for (size_t i = 0; i < recipe.count; i++) {
        const kr_recipe_step *step = &recipe.items[i];
        pictures += (step->kind <= KR_STEP_COLOUR) - (step->kind == KR_STEP_DISSOLVE);
        if (pictures < 1 || !(step->share >= 0 && step->share <= 1 && step->seconds >= 0)) {
            abort();
        }
    }
    if (pictures != 1) {
        abort();
    }
    free(recipe.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("sequence", 0);
    if (write(file, data, size) != (ssize_t)size) {
        abort();
    }
    char *path = kr_text_format("/proc/self/fd/%d", file);
    kr_reporter reporter = {format_and_drop, NULL};
    kr_options *options = kr_options_create();
    const char *const flags[][2] = {
        {"shot", path}, {"root", "data/ray"}, {"width", "16"}, {"height", "9"}};
    for (size_t i = 0; i < KR_COUNT(flags); i++) {
        kr_options_set(options, flags[i][0], flags[i][1], reporter);
    }
    kr_project *project = NULL;
    if (kr_project_load(options, reporter, &project) == KR_OK && project->film) {
        for (int i = -1; i < 40; i++) {
            check_recipe(project->film, project->film->edit->seconds * i / 37);
        }
        free(kr_project_describe(project, KR_DESCRIBE_TIMELINE_JSON));
    }
    kr_project_destroy(project);
    kr_options_destroy(options);
    free(path);
    close(file);
    return 0;
}
