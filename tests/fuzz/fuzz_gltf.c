// Reads a .gltf or .glb file. Most changes to bytes only break the JSON, so most changes here are
// made to its values.
#include "format/json.h"
#include "fuzz_mesh.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

typedef struct {
    cJSON *parent, *value;
} member;

typedef KR_ARRAY(member) member_list;

static void list_members(cJSON *parent, member_list *list) {
    for (cJSON *child = parent->child; child; child = child->next) {
        KR_PUSH(*list, (member){parent, child});
        list_members(child, list);
    }
}

static size_t draw(unsigned *seed, size_t count) {
    return (size_t)rand_r(seed) % count;
}

static void change_value(const member_list *all, unsigned *seed) {
    static const double numbers[] = {-1,   0.5,   255,    65536, 1e5,  4294967295,
                                     1e29, 1e300, 1e-300, 5120,  5121, 5122,
                                     5123, 5125,  5126,   33648, -1e29};
    member target = all->items[draw(seed, all->count)];
    const cJSON *other = all->items[draw(seed, all->count)].value;
    size_t choice = draw(seed, 8);
    if (choice < 5 && cJSON_IsNumber(target.value)) {
        cJSON_SetNumberHelper(target.value, choice < 3 ? (double)draw(seed, 12)
                                                       : numbers[draw(seed, KR_COUNT(numbers))]);
        return;
    }
    if (choice == 5) {
        cJSON_Delete(cJSON_DetachItemViaPointer(target.parent, target.value));
        return;
    }
    cJSON *copy = cJSON_Duplicate(choice == 6 ? target.value : other, true);
    if (cJSON_IsArray(target.parent)) {
        cJSON_AddItemToArray(target.parent, copy);
        return;
    }
    char *key =
        kr_text_format("%s", choice % 2 || !other->string ? target.value->string : other->string);
    cJSON_DeleteItemFromObjectCaseSensitive(target.parent, key);
    cJSON_AddItemToObject(target.parent, key, copy);
    free(key);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    char *text = kr_text_copy((const char *)data, size);
    cJSON *root = draw(&seed, 4) > 0 ? cJSON_Parse(text) : NULL;
    free(text);
    text = NULL;
    member_list all = {0};
    if (root) {
        list_members(root, &all);
    }
    if (all.count > 0) {
        change_value(&all, &seed);
        text = cJSON_PrintUnformatted(root);
    }
    if (text && strlen(text) <= most) {
        size = strlen(text);
        memcpy(data, text, size); // NOLINT(bugprone-not-null-terminated-result): it is no string
    } else {
        size = LLVMFuzzerMutate(data, size, most);
    }
    free(text);
    free(all.items);
    cJSON_Delete(root);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    model_trial trial;
    open_trial(&trial, "gltf", data, size);
    close_trial(&trial, kr_mesh_file_load(&trial.source, &trial.finder, &trial.file));
    return 0;
}
