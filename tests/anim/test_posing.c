// Posing a few nodes, and the surfaces that constraints, actors and emitters share.
#include "support/actors.h"

// clang-format off
#define YARD \
    "#joint ground at 0 -0.5 0  #box 20 1 20  #end\n" \
    "#joint rock at 3 0 0  #sphere 1  #end\n" \
    "#joint raft at -3 0 0  #box 2 0.4 2  #end\n" \
    "#joint a at 3 0 0  #joint a_head at 0 1 0  #sphere 0.2  #end  #end\n" \
    "#joint b at -3 0 0  #joint b_head at 0 1 0  #sphere 0.2  #end  #end\n" \
    "#joint c at 0 0 4  #joint c_head at 0 1 0  #sphere 0.2  #end  #end\n"

// Each constraint needs the result of the one before, on another figure.
#define CHAIN \
    "'joints': {'raft': {'translate': [[0, [0, 0, 0]], [1, [0, 2, 0]]]}}," \
    "'constraints': [{'joint': 'raft', 'ground': 'ground'}," \
    "                {'joint': 'b', 'ground': ['ground', 'raft']}," \
    "                {'joint': 'a', 'ground': ['ground', 'rock']}," \
    "                {'joint': 'a_head', 'look_at': 'b_head'}," \
    "                {'joint': 'c_head', 'look_at': 'a_head', 'offset': [0, 0, 2]}]"
// clang-format on

TEST(a_node_posed_alone_is_as_in_the_whole_pose) {
    kr_project *p = load_shot(YARD, CHAIN, "");
    const kr_rig *rig = &p->shot->rig;
    for (int i = 0; i < 10; i++) {
        double seconds = random_between(0, 1);
        kr_affine *whole = kr_rig_pose(rig, seconds);
        for (uint32_t node = 0; node < rig->scene->nodes.count; node++) {
            kr_affine alone = kr_rig_pose_node(rig, node, seconds);
            assert_mat3_near(alone.linear, whole[node].linear, 0);
            assert_vec3_near(alone.translation, whole[node].translation, 0);
        }
        free(whole);
    }
    assert_at(p, "a", 0.5, 3, 1, 0);
    assert_at(p, "b", 0.5, -3, 1.2, 0);
    kr_project_destroy(p);
}

TEST(all_that_name_a_shape_share_one_copy) {
    kr_project *p = load_shot(YARD,
                              CHAIN ", 'actors': {'a': {'walls': 'rock'}, 'c': {'walls': 'rock'}},"
                                    "'particles': {'dust': {'rate': 1, 'collide': 'ground'}}",
                              "");
    const kr_rig *rig = &p->shot->rig;
    const kr_collider *ground = rig->constraints[0].ground->colliders.items[0];
    assert_ptr_equal(rig->constraints[1].ground->colliders.items[0], ground);
    assert_ptr_equal(rig->constraints[2].ground->colliders.items[0], ground);
    assert_ptr_equal(rig->obstacles[0]->colliders.items[0], ground);
    assert_ptr_equal(rig->walls[0], rig->walls[1]);
    kr_project_destroy(p);
}

RUN_TESTS(T(a_node_posed_alone_is_as_in_the_whole_pose), T(all_that_name_a_shape_share_one_copy))
