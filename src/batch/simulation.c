#include "batch/simulation.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/staged_file.h"
#include "base/threads.h"
#include "batch/observer.h"
#include "report/report.h"

#include <stdatomic.h>
#include <strings.h>

double kr_project_last_seconds(const kr_project *project) {
    const kr_timeline *timeline = &project->timeline;
    return timeline->chosen_count > 0 ? kr_timeline_seconds(timeline, timeline->chosen_count - 1)
                                      : 0;
}

kr_status kr_project_prepare_simulation(kr_project *project) {
    const kr_options *options = project->options;
    if (options->bake_path && strcasecmp(kr_path_ending(options->bake_path), "bake") != 0) {
        kr_log_error(
            &project->log, "cannot-write", KR_NOWHERE,
            "--bake '%s' must end in .bake, since it is overwritten when it is out of date",
            options->bake_path);
        return KR_ERROR_USAGE;
    }
    if (options->particles) {
        project->bake = kr_bake_create(&project->rig);
    }
    double seconds = kr_project_last_seconds(project) + options->draw.shutter;
    return kr_bake_check(&project->bake, seconds, &project->log) ? KR_OK : KR_ERROR_INPUT;
}

typedef struct {
    kr_bake *bake;
    double seconds;
    kr_observer observer;
    pthread_mutex_t lock; // for the observer
    atomic_size_t next;
    atomic_bool is_stopped;
} baking;

static void bake_systems(void *context, KR_UNUSED size_t thread) {
    baking *b = context;
    for (size_t system = b->next++; system < b->bake->count; system = b->next++) {
        while (!b->is_stopped && kr_bake_extend(b->bake, system, b->seconds) &&
               !KR_LAST(b->bake->systems[system].records).overflows) {
            pthread_mutex_lock(&b->lock);
            if (kr_observer_stops(b->observer)) {
                b->is_stopped = true;
            }
            pthread_mutex_unlock(&b->lock);
        }
    }
}

kr_status kr_project_extend_bake(kr_project *project, kr_bake *bake, double seconds,
                                 kr_observer observer) {
    baking b = {bake, seconds, observer, .lock = PTHREAD_MUTEX_INITIALIZER};
    size_t threads = kr_options_threads(project->options);
    kr_threads_run((size_t)kr_clamp((double)bake->count, 1, (double)threads), bake_systems, &b);
    for (size_t i = 0; i < bake->count && !b.is_stopped; i++) {
        kr_state last = KR_LAST(bake->systems[i].records).overflows
                            ? (kr_state){.overflows = true}
                            : kr_recording_recall(&bake->systems[i], seconds);
        free(last.particles.items);
        if (last.overflows) {
            kr_log_error(&project->log, "limit", bake->systems[i].model.system->place,
                         "this emitter passes the limit of %d particles alive at once",
                         KR_MAX_PARTICLES);
            return KR_ERROR_INPUT;
        }
    }
    return b.is_stopped ? KR_INTERRUPTED : KR_OK;
}

static size_t count_recorded_steps(const kr_bake *bake) {
    size_t steps = 0;
    for (size_t i = 0; i < bake->count; i++) {
        steps += (bake->systems[i].records.count - 1) * bake->systems[i].spacing;
    }
    return steps;
}

kr_status kr_project_simulate(kr_project *project, kr_observer observer) {
    const char *path = project->bake.count > 0 ? project->options->bake_path : NULL;
    bool is_loaded = path && kr_project_load_bake(project, path);
    size_t before = count_recorded_steps(&project->bake);
    kr_status status =
        kr_project_extend_bake(project, &project->bake, kr_project_last_seconds(project), observer);
    project->shot.bake = &project->bake;
    if (status == KR_OK && path && (!is_loaded || count_recorded_steps(&project->bake) > before)) {
        status = kr_project_save_bake(project, path) ? KR_OK : KR_ERROR_OUTPUT;
    }
    return status;
}

static kr_status write_rows(kr_project *project, kr_staged_file *file, kr_observer observer) {
    const kr_timeline *timeline = &project->timeline;
    kr_text text = {0};
    kr_text_append(&text, "system,id,frame,time,x,y,z,vx,vy,vz\n");
    kr_status status = KR_OK;
    for (size_t position = 0; status == KR_OK && position < timeline->chosen_count; position++) {
        double seconds = kr_timeline_seconds(timeline, position);
        for (size_t s = 0; s < project->bake.count; s++) {
            kr_state state = kr_recording_recall(&project->bake.systems[s], seconds);
            char *name = kr_csv_quote(project->bake.systems[s].model.system->name);
            for (size_t i = 0; i < state.particles.count; i++) {
                const kr_particle *p = &state.particles.items[i];
                kr_text_append(&text, "%s,%u,%zu", name, p->id,
                               kr_timeline_frame(timeline, position));
                kr_csv_finish_row(&text,
                                  (double[]){seconds, p->position.x, p->position.y, p->position.z,
                                             p->velocity.x, p->velocity.y, p->velocity.z},
                                  7);
            }
            free(name);
            free(state.particles.items);
        }
        status = kr_staged_file_append(file, text.bytes, text.length, &project->log)
                     ? KR_OK
                     : KR_ERROR_OUTPUT;
        status = kr_observer_stops(observer) ? KR_INTERRUPTED : status;
        text.length = 0;
    }
    free(text.bytes);
    return status;
}

kr_status kr_project_write_trajectories(kr_project *project, const char *path,
                                        kr_observer observer) {
    kr_staged_file file;
    if (!kr_project_may_write(project, path) || !kr_staged_file_open(&file, path, &project->log)) {
        return KR_ERROR_OUTPUT;
    }
    kr_status status = write_rows(project, &file, observer);
    if (status != KR_OK) {
        kr_staged_file_discard(&file);
        return status;
    }
    return kr_staged_file_commit(&file, &project->log) ? KR_OK : KR_ERROR_OUTPUT;
}
