// The index against a plain search of the same names.
#include "scene/joint_index.h"
#include "support/support.h"

#include <strings.h>

enum { NODES = 200, ROUNDS = 2000 };

static const char *const names[] = {"arm", "Arm", "ARM", "leg", "Leg", "head", "HEAD", "tail"};

static const char *random_name(size_t choices) {
    return names[(size_t)random_between(0, (double)choices - 0.01)];
}

static size_t search(const char *const *nodes, const char *name, uint32_t first, uint32_t end,
                     uint32_t *found) {
    size_t count = 0;
    for (int ignore_case = 0; ignore_case < 2 && count == 0; ignore_case++) {
        for (uint32_t i = first; i < end; i++) {
            if ((ignore_case ? strcasecmp : strcmp)(nodes[i], name) == 0) {
                found[count++] = i;
            }
        }
    }
    return count;
}

TEST(exact_names_come_before_other_letter_cases_in_any_range) {
    const char *nodes[NODES];
    kr_joint_index index = {0};
    for (uint32_t i = 0; i < NODES; i++) {
        nodes[i] = random_name(KR_COUNT(names) - 2);
        kr_joint_index_add(&index, nodes[i], i);
    }
    for (int round = 0; round < ROUNDS; round++) {
        const char *name = random_name(KR_COUNT(names));
        uint32_t first = (uint32_t)random_between(0, NODES - 12);
        uint32_t end = first + (uint32_t)random_between(0, 12);
        uint32_t wanted[NODES];
        size_t count = search(nodes, name, first, end, wanted);
        kr_node_span got = kr_joint_index_find(&index, name, first, end);
        assert_int_equal(got.count, count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(got.items[i], wanted[i]);
        }
    }
    kr_joint_index_release(&index);
}

RUN_TESTS(T(exact_names_come_before_other_letter_cases_in_any_range))
