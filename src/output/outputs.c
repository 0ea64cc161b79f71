#include "output/outputs.h"

static bool spares_inputs(const kr_output *output) {
    size_t count = output->pattern.after ? output->run->timeline->chosen_count : 1;
    bool spared = true;
    for (size_t position = 0; spared && position < count; position++) {
        char *path = kr_output_path_at(output, position);
        spared = kr_run_may_write(output->run, path);
        free(path);
    }
    return spared;
}

kr_status kr_outputs_open(kr_outputs *outputs, const kr_film_format *film) {
    for (size_t i = 0; i < outputs->all.count; i++) {
        kr_output *output = &outputs->all.items[i];
        kr_status status =
            spares_inputs(output) ? output->sink->open(output, film) : KR_ERROR_OUTPUT;
        if (status != KR_OK) {
            return status;
        }
    }
    return KR_OK;
}

bool kr_outputs_save(const kr_outputs *outputs, const kr_delivery *delivery,
                     const kr_output *skipped, void **saved) {
    for (size_t i = 0; i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        if (output != skipped && output->sink->save &&
            !output->sink->save(output, delivery, &saved[i])) {
            return false;
        }
    }
    return true;
}

bool kr_outputs_append(const kr_outputs *outputs, const kr_frame *frame, void **saved) {
    bool added = true;
    for (size_t i = 0; added && i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        if (output->sink->append) {
            added = output->sink->append(output, frame, saved[i]);
            saved[i] = NULL;
        }
    }
    kr_outputs_drop(outputs, saved);
    return added;
}

void kr_outputs_drop(const kr_outputs *outputs, void **saved) {
    for (size_t i = 0; i < outputs->all.count; i++) {
        if (saved[i]) {
            outputs->all.items[i].sink->drop(saved[i]);
            saved[i] = NULL;
        }
    }
}

// Videos come last, so that none appears unless all else is whole.
static bool finish_all(const kr_outputs *outputs) {
    for (int videos = 0; videos < 2; videos++) {
        for (size_t i = 0; i < outputs->all.count; i++) {
            const kr_output *output = &outputs->all.items[i];
            bool is_due = (output->sink == &kr_video_sink) == videos && output->sink->finish;
            if (is_due && !output->sink->finish(output)) {
                return false;
            }
        }
    }
    return true;
}

bool kr_outputs_finish(const kr_outputs *outputs) {
    if (!finish_all(outputs)) {
        return false;
    }
    const kr_run *run = outputs->run;
    for (size_t i = 0; i < outputs->all.count; i++) {
        const kr_output *output = &outputs->all.items[i];
        char *first = kr_output_path_at(output, 0);
        kr_monitor_wrote(run->monitor, run->timeline->chosen_count == 1 ? first : output->path);
        free(first);
    }
    return true;
}

void kr_outputs_release(kr_outputs *outputs) {
    for (size_t i = 0; i < outputs->all.count; i++) {
        kr_output *output = &outputs->all.items[i];
        if (output->sink->close) {
            output->sink->close(output);
        }
        kr_pattern_release(&output->pattern);
        free(output->path);
    }
    free(outputs->all.items);
    *outputs = (kr_outputs){0};
}
