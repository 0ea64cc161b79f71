#include "shot/joint_link.h"

#include <string.h>

bool kr_scene_link_joint(const kr_scene *scene, kr_joint_link *link, kr_log *log) {
    kr_node_list found = link->name ? kr_scene_select_some(scene, link, log) : (kr_node_list){0};
    link->node = found.count > 0 ? found.items[0] : 0;
    free(found.items);
    return link->node != 0 || !link->name;
}

void kr_scene_warn_of_missing_joint(const kr_scene *scene, const kr_subject *joint, kr_log *log) {
    bool may_show = log->warnings + log->errors < KR_MOST_OF_A_KIND;
    char *hint = may_show ? kr_scene_suggest_joint(scene, joint->name) : NULL;
    if (joint->place.source) {
        kr_log_warning(log, "idle-track", joint->place,
                       "the scene has no joint '%s', so these tracks do nothing%s", joint->name,
                       hint ? hint : "");
    } else {
        kr_log_error(log, "unknown-name", KR_NOWHERE, "--set: the scene has no joint '%s'%s",
                     joint->name, hint ? hint : "");
    }
    free(hint);
}

bool kr_is_selector(const char *name) {
    return strpbrk(name, "/[") != NULL;
}
