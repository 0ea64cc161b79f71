// Tracks of lights, materials and cameras, and --set for them, as a snapshot has them.
#include "support/loading.h"
#include "support/shots.h"

#define SCENE                                                                                      \
    "#light_dir 1 1 1  0 -1 0\n#define_material brick colour 1 0 0\n#sphere 1 paint brick\n"
#define LAMP "'lights': {'lamp': {'type': 'rectangle', 'width': [[0, 1], [2, 5]], 'colour': 0.5}}"

static const kr_material *find_brick(const kr_project *p, const kr_snapshot *snapshot) {
    return &snapshot->materials[kr_scene_find_material(&p->shot->scene, "brick")];
}

TEST(every_material_property_takes_a_track) {
    for (size_t row = 0; row < KR_MATERIAL_PROPERTY_COUNT; row++) {
        const kr_material_property *property = &kr_material_properties[row];
        double low = property->least;
        double high = kr_min(property->most, low + 1);
        char *members = kr_text_format("'materials': {'brick': {'%s': [[0, %g], [4, %g]]}}",
                                       property->name, low, high);
        kr_project *p = load_shot(SCENE, members, "");
        kr_snapshot snapshot = kr_evaluate(&p->playback->evaluator, 3);
        assert_near(kr_material_get(find_brick(p, &snapshot), property).y,
                    low + 0.75 * (high - low), 1e-6);
        kr_snapshot_release(&snapshot);
        kr_project_destroy(p);
        free(members);
    }
}

TEST(a_rectangle_and_an_exposure_take_tracks) {
    kr_project *p =
        load_shot(SCENE, LAMP ", 'cameras': {'c': {'exposure': [[0, 0], [2, -3]]}}", "");
    kr_snapshot snapshot = kr_evaluate(&p->playback->evaluator, 1);
    assert_int_equal(snapshot.lights[1].kind, KR_LIGHT_RECTANGLE);
    assert_near(snapshot.lights[1].width, 3, 1e-12);
    assert_near(snapshot.lights[1].height, 1, 0);
    assert_near(snapshot.camera.exposure, -1.5, 1e-12);
    kr_snapshot_release(&snapshot);
    kr_project_destroy(p);
}

TEST(set_holds_lights_and_materials) {
    kr_project *p = load_shot(SCENE, LAMP,
                              "set=lamp.colour=0,1,0 set=lamp.width=7 set=light.0.colour=0.25 "
                              "set=brick.colour=0,0,1 set=material.brick.shininess=9");
    kr_snapshot snapshot = kr_evaluate(&p->playback->evaluator, 1);
    assert_vec3_near(snapshot.lights[0].diffuse, kr_vec3_splat(0.25), 0);
    assert_vec3_near(snapshot.lights[1].diffuse, kr_vec3_make(0, 1, 0), 0);
    assert_near(snapshot.lights[1].width, 7, 0);
    assert_vec3_near(find_brick(p, &snapshot)->diffuse, kr_vec3_make(0, 0, 1), 0);
    assert_near(find_brick(p, &snapshot)->shininess, 9, 0);
    kr_snapshot_release(&snapshot);
    kr_project_destroy(p);
}

TEST(set_refuses_what_is_unknown_or_unclear) {
    static const char *const cases[][2] = {
        {"set=0.colour=1", "could be a light or a material; write light.0 or material.0"},
        {"set=brik.roughness=1", "--set: the scene has no material 'brik'; did you mean 'brick'"},
        {"set=light.3.colour=1", "--set: there is no light '3'"}};
    write_file("scene.ray", SCENE);
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        assert_null(try_to_load("scene.ray", cases[i][0]));
        assert_said(cases[i][1]);
    }
}

RUN_TESTS(T(every_material_property_takes_a_track), T(a_rectangle_and_an_exposure_take_tracks),
          T(set_holds_lights_and_materials), T(set_refuses_what_is_unknown_or_unclear))
