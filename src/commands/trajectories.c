// Every particle at every chosen frame, as CSV.
#include "base/staged_file.h"
#include "commands/commands.h"
#include "report/report.h"

static kr_status write_rows(const kr_run *run, const kr_bake *bake, kr_staged_file *file) {
    const kr_timeline *timeline = run->timeline;
    kr_text text = {0};
    kr_text_append(&text, "system,id,frame,time,x,y,z,vx,vy,vz\n");
    kr_status status = KR_OK;
    for (size_t position = 0; status == KR_OK && position < timeline->chosen_count; position++) {
        double seconds = kr_timeline_seconds(timeline, position);
        for (size_t s = 0; s < bake->count; s++) {
            kr_state state = kr_recording_recall(&bake->systems[s], seconds);
            char *name = kr_csv_quote(bake->systems[s].prepared.system->name);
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
        status = kr_staged_file_append(file, text.bytes, text.length, run->log) ? KR_OK
                                                                                : KR_ERROR_OUTPUT;
        status = kr_monitor_stops(run->monitor) ? KR_INTERRUPTED : status;
        text.length = 0;
    }
    free(text.bytes);
    return status;
}

kr_status kr_write_trajectories(const kr_run *run, const kr_bake *bake, const char *path) {
    kr_staged_file file;
    if (!kr_run_may_write(run, path) || !kr_staged_file_open(&file, path, run->log)) {
        return KR_ERROR_OUTPUT;
    }
    kr_status status = write_rows(run, bake, &file);
    if (status != KR_OK) {
        kr_staged_file_discard(&file);
        return status;
    }
    return kr_staged_file_commit(&file, run->log) ? KR_OK : KR_ERROR_OUTPUT;
}
