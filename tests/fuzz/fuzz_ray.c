// Reads a scene, and traces it small if it is valid. Every include is one fixed file.
#include "eval/framing.h"
#include "format/ray/reader.h"
#include "fuzz.h"
#include "gl/csg_program.h"
#include "report/report.h"
#include "scene/expand.h"
#include "trace/tracer.h"

static const char included[] = "#material 0 0 0 1 1 1 1 1 1 1 1 1 9 0 0 0 1 -1 !!"
                               "#vertex 0 0 0 0 0 1 0 0 #vertex 1 0 0 0 0 1 0 0"
                               "#vertex 0 1 0 0 0 1 0 0 #shape_triangle 0 0 1 2"
                               "#joint_begin j #shape_sphere 0 0 0 0 1 #joint_end";

static void draw(kr_scene *scene) {
    static const kr_draw_settings settings = {
        .width = 5, .height = 3, .depth = 3, .samples = 1, .light_samples = 2, .shadows = true};
    for (size_t i = 0; i <= scene->texture_files.count; i++) {
        KR_PUSH(scene->assets.textures, kr_picture_create(2, 3));
    }
    kr_script script = {0};
    scene->own_node_count = (uint32_t)scene->nodes.count;
    kr_rig rig = kr_rig_create(scene, &script, (kr_motion_settings){0});
    kr_evaluator shot = {.rig = &rig, .defaults.view = scene->setting.camera};
    if (!scene->setting.has_camera) {
        shot.defaults.view =
            kr_framing_fit(kr_framing_default_view(), kr_framing_measure(&rig, 0).scene, 1);
    }
    kr_snapshot snapshot = kr_evaluate(&shot, 0);
    kr_csg_program program = kr_csg_program_compile(&snapshot);
    kr_tracer *tracer = kr_tracer_create(&scene->assets);
    kr_trace_moment *frame = kr_trace_moment_create(tracer, &snapshot, &settings);
    kr_picture picture = kr_picture_create(settings.width, settings.height);
    kr_trace_tile(frame, (kr_rectangle){0, 0, settings.width, settings.height}, &picture);
    free(kr_report_dot(scene));
    kr_picture_release(&picture);
    kr_trace_moment_destroy(frame);
    kr_tracer_destroy(tracer);
    kr_csg_program_release(&program);
    kr_snapshot_release(&snapshot);
    kr_rig_release(&rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kr_log log;
    kr_log_open(&log, (kr_reporter){format_and_drop, NULL});
    kr_scene scene = {0};
    kr_prototype prototypes[2] = {0};
    KR_PUSH(scene.sources, source_of(included, strlen(included), &log));
    KR_PUSH(scene.sources, source_of(data, size, &log));
    if (scene.sources.items[1] &&
        kr_ray_read(scene.sources.items[1], true, NULL, &log, &prototypes[1]) &&
        kr_ray_read(scene.sources.items[0], false, NULL, &log, &prototypes[0]) &&
        kr_scene_expand(&scene, prototypes, 2, &log)) {
        draw(&scene);
    }
    kr_prototype_release(&prototypes[0]);
    kr_prototype_release(&prototypes[1]);
    kr_log_close(&log);
    kr_scene_release(&scene);
    return 0;
}
