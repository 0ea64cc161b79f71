#include "scene/select.h"

#include <string.h>
#include <strings.h>

// Names match exactly, or else ignoring case.
static void add_named(const kr_scene *scene, const char *name, uint32_t first, uint32_t end,
                      kr_node_list *found) {
    size_t before = found->count;
    for (int ignore_case = 0; ignore_case < 2 && found->count == before; ignore_case++) {
        for (uint32_t i = first; i < end; i++) {
            const kr_node *node = &scene->nodes.items[i];
            if (node->kind == KR_NODE_JOINT &&
                (ignore_case ? strcasecmp : strcmp)(node->name, name) == 0) {
                KR_PUSH(*found, i);
            }
        }
    }
}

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
    kr_node_list named = {0};
    add_named(scene, part, first, end, &named);
    uint32_t searched_to = 0; // a joint inside another of its name has been searched with that
    for (size_t i = 0; i < named.count; i++) {
        uint32_t node = named.items[i];
        if ((index != SIZE_MAX && i != index) || node < searched_to) {
            continue;
        }
        if (selector[length]) {
            searched_to = scene->nodes.items[node].end;
            add_selected(scene, selector + length + 1, node + 1, searched_to, found);
        } else {
            KR_PUSH(*found, node);
        }
    }
    free(named.items);
    free(part);
}

kr_node_list kr_scene_select(const kr_scene *scene, const char *selector, uint32_t first,
                             uint32_t end) {
    kr_node_list found = {0};
    add_named(scene, selector, first, end, &found); // a name may hold '/' and '[' itself
    if (found.count == 0 && strpbrk(selector, "/[")) {
        add_selected(scene, selector, first, end, &found);
    }
    return found;
}

kr_node_list kr_scene_select_some(const kr_scene *scene, const kr_joint_link *link, kr_log *log) {
    kr_node_list found = kr_scene_select(scene, link->name, 0, (uint32_t)scene->nodes.count);
    if (found.count == 0) {
        char *hint =
            log->errors < KR_MOST_OF_A_KIND ? kr_scene_suggest_joint(scene, link->name) : NULL;
        kr_log_error(log, "unknown-name", link->place, "the scene has no joint '%s'%s", link->name,
                     hint ? hint : "");
        free(hint);
    }
    return found;
}

int32_t kr_scene_find_material(const kr_scene *scene, const char *name) {
    for (size_t i = 0; i < scene->material_names.count; i++) {
        const char *own = scene->material_names.items[i];
        if (own && strcasecmp(own, name) == 0) {
            return (int32_t)i;
        }
    }
    return KR_NONE;
}

void kr_scene_check_surfaces(const kr_scene *scene, const kr_joint_links *names, kr_log *log) {
    for (size_t i = 0; i < names->count; i++) {
        const kr_joint_link *link = &names->items[i];
        kr_node_list joints = kr_scene_select(scene, link->name, 0, (uint32_t)scene->nodes.count);
        if (joints.count == 0 && kr_scene_find_material(scene, link->name) == KR_NONE) {
            char *hint = kr_scene_suggest_joint(scene, link->name);
            kr_log_error(log, "unknown-name", link->place,
                         "the scene has no joint or material '%s'%s", link->name, hint);
            free(hint);
        }
        free(joints.items);
    }
}
