#include "scene/select.h"

#include <string.h>

// Takes "[N]" off the end of the part. SIZE_MAX if there is none.
static size_t cut_index(char *part) {
    char *bracket = strrchr(part, '[');
    size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    if (digits == 0 || digits > 9 || strcmp(bracket + 1 + digits, "]") != 0) {
        return SIZE_MAX;
    }
    *bracket = 0;
    return strtoul(bracket + 1, NULL, 10);
}

static void add_selected(const kr_scene *scene, const char *selector, uint32_t first, uint32_t end,
                         kr_node_list *found) {
    size_t length = strcspn(selector, "/");
    char *part = kr_text_copy(selector, length);
    size_t index = cut_index(part);
    kr_node_span named = kr_joint_index_find(&scene->joint_index, part, first, end);
    if (index != SIZE_MAX) {
        named = index < named.count ? (kr_node_span){&named.items[index], 1} : (kr_node_span){0};
    }
    uint32_t searched_to = 0; // a joint inside another of its name has been searched with that
    for (size_t i = 0; i < named.count; i++) {
        uint32_t node = named.items[i];
        if (node < searched_to) {
            continue;
        }
        if (selector[length]) {
            searched_to = scene->nodes.items[node].end;
            add_selected(scene, selector + length + 1, node + 1, searched_to, found);
        } else {
            KR_PUSH(*found, node);
        }
    }
    free(part);
}

kr_node_list kr_scene_select(const kr_scene *scene, const char *selector, uint32_t first,
                             uint32_t end) {
    kr_node_list found = {0};
    // A name may hold '/' and '[' itself.
    kr_node_span named = kr_joint_index_find(&scene->joint_index, selector, first, end);
    for (size_t i = 0; i < named.count; i++) {
        KR_PUSH(found, named.items[i]);
    }
    if (found.count == 0 && strpbrk(selector, "/[")) {
        add_selected(scene, selector, first, end, &found);
    }
    return found;
}

// A hint costs a pass over every name, so errors that will not be shown get none.
static char *suggest(const kr_scene *scene, const char *name, const kr_log *log) {
    return log->errors < KR_MOST_OF_A_KIND ? kr_scene_suggest_joint(scene, name)
                                           : kr_text_copy("", 0);
}

kr_node_list kr_scene_select_some(const kr_scene *scene, const kr_joint_link *link, kr_log *log) {
    kr_node_list found = kr_scene_select(scene, link->name, 0, (uint32_t)scene->nodes.count);
    if (found.count == 0) {
        char *hint = suggest(scene, link->name, log);
        kr_log_error(log, "unknown-name", link->place, "the scene has no joint '%s'%s", link->name,
                     hint);
        free(hint);
    }
    return found;
}

kr_named_list kr_scene_find_materials(const kr_scene *scene, const char *name) {
    return kr_name_index_matches(&scene->material_index, name);
}

int32_t kr_scene_find_material(const kr_scene *scene, const char *name) {
    kr_named_list found = kr_scene_find_materials(scene, name);
    return found.count > 0 ? found.items[0].value : KR_NONE;
}

void kr_scene_check_surfaces(const kr_scene *scene, const kr_joint_links *names, kr_log *log) {
    for (size_t i = 0; i < names->count; i++) {
        const kr_joint_link *link = &names->items[i];
        kr_node_list joints = kr_scene_select(scene, link->name, 0, (uint32_t)scene->nodes.count);
        if (joints.count == 0 && kr_scene_find_material(scene, link->name) == KR_NONE) {
            char *hint = suggest(scene, link->name, log);
            kr_log_error(log, "unknown-name", link->place,
                         "the scene has no joint or material '%s'%s", link->name, hint);
            free(hint);
        }
        free(joints.items);
    }
}
