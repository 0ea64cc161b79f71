#include "anim/analysis/review.h"
#include "film/commands.h"
#include "film/pool.h"
#include "render/shot_source.h"

static void review_view(const kr_pool *pool, const kr_segment *segment, kr_log *log) {
    const kr_shot *shot = pool->loaded[segment->footage->index].shot;
    double end = segment->from + segment->seconds * segment->entry->speed;
    kr_advice_request advice = kr_shot_advice_request(shot, segment->from, end, log);
    kr_evaluator view = *kr_pool_view(pool, segment);
    view.bake = NULL;
    advice.evaluator = &view;
    kr_advice_review(&advice);
}

typedef KR_ARRAY(const kr_segment *) segment_list;

// `lists` is by footage.
static void list_segments(const kr_edit *edit, segment_list *lists) {
    for (size_t i = 0; i < edit->sequence.entries.count; i++) {
        const kr_segment *segment = &edit->segments[i];
        if (segment->edit) {
            list_segments(segment->edit, lists);
        } else if (segment->footage && segment->footage->options) {
            KR_PUSH(lists[segment->footage->index], segment);
        }
    }
}

static kr_status review_shot(kr_film *film, const segment_list *segments, kr_log *log) {
    kr_footage *footage = segments->items[0]->footage;
    kr_status status = kr_pool_load(film->pool, footage, log);
    if (status != KR_OK) {
        return status;
    }
    kr_rig_review(&film->pool->loaded[footage->index].shot->rig, log);
    for (size_t i = 0; i < segments->count; i++) {
        review_view(film->pool, segments->items[i], log);
    }
    kr_pool_put_away(film->pool, footage);
    return KR_OK;
}

kr_status kr_film_review(kr_film *film, const kr_run *run) {
    segment_list *lists = KR_NEW(segment_list, film->footage.count);
    list_segments(film->edit, lists);
    kr_status status = KR_OK;
    for (size_t i = 0; i < film->footage.count; i++) {
        if (status == KR_OK && lists[i].count > 0) {
            status = review_shot(film, &lists[i], run->log);
        }
        free(lists[i].items);
    }
    free(lists);
    return status == KR_OK ? kr_run_judge(run) : status;
}
