#include "shot/events.h"

#include <strings.h>

const char *const kr_event_kind_names[] = {"cut", "action", "contact", "footstep", NULL};

void kr_trigger_release(kr_trigger *trigger) {
    free(trigger->on);
    free(trigger->actor);
}

// What a trigger calls the event.
static const char *word_of(const kr_event *event) {
    return event->kind == KR_EVENT_ACTION ? event->name : kr_event_kind_names[event->kind];
}

kr_event_index kr_event_index_create(const kr_events *events) {
    kr_event_index index = {.events = events};
    for (size_t i = 0; i < events->count; i++) {
        kr_name_index_add(&index.by_word, word_of(&events->items[i]), (int32_t)i);
        if (events->items[i].actor) {
            kr_name_index_add(&index.by_actor, events->items[i].actor, (int32_t)i);
        }
    }
    return index;
}

void kr_event_index_release(kr_event_index *index) {
    kr_name_index_release(&index->by_word);
    kr_name_index_release(&index->by_actor);
}

kr_time_spans kr_trigger_fire(const kr_trigger *trigger, const kr_event_index *index, kr_log *log) {
    kr_named_list candidates = trigger->actor
                                   ? kr_name_index_matches(&index->by_actor, trigger->actor)
                                   : kr_name_index_matches(&index->by_word, trigger->on);
    kr_time_spans spans = {0};
    size_t matches = 0;
    for (size_t i = 0; i < candidates.count && (trigger->nth == 0 || spans.count == 0); i++) {
        const kr_event *event = &index->events->items[candidates.items[i].value];
        if (strcasecmp(word_of(event), trigger->on) == 0 && ++matches >= trigger->nth) {
            double time = trigger->is_at_end ? event->end : event->start;
            KR_PUSH(spans, (kr_time_span){time + trigger->delay, event->end});
        }
    }
    if (spans.count == 0) {
        kr_log_warning(log, "idle-trigger", trigger->place,
                       "'%s' happens %zu time%s in the film, so this never plays", trigger->on,
                       matches, kr_plural(matches));
    }
    return spans;
}
