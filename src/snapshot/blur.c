#include "snapshot/blur.h"

// In pixels. Copies of a shape that are further apart than this show as steps.
// The more copies there are, the fainter each is and the more their ripple shows, so each doubling
// takes a pixel off.
enum { LONGEST_STEP = 3, FINEST_STEP = 1 };
// A point is in view up to this many half pictures from the middle, since its shape reaches
// further.
#define VIEW_MARGIN 1.25

// Three moments are compared. Particles are born and die, so one index may name two of them; but
// it seldom jumps twice in a row.
enum { COMPARED = 3 };

// Shapes, sprites and changing triangles in all of a frame's moments together; and the number of a
// deformed mesh's vertices that are followed.
enum { MOST_PIECES = 300000, FOLLOWED_VERTICES = 256 };

typedef struct {
    const kr_snapshot *moments; // COMPARED of them
    const kr_draw_settings *settings;
    double longest; // step so far
} tracker;

// In pixels from the picture's middle. False if the point is out of view.
static bool project(const tracker *t, const kr_camera *camera, kr_vec3 point, kr_vec3 *pixel) {
    kr_vec3 offset = kr_vec3_subtract(point, camera->position);
    double depth = kr_vec3_dot(offset, camera->forward);
    double scale = t->settings->height / (2 * kr_camera_half_height(camera));
    scale /= camera->size > 0 ? 1 : depth;
    *pixel = kr_vec3_make(scale * kr_vec3_dot(offset, camera->right),
                          scale * kr_vec3_dot(offset, camera->up), 0);
    return depth > 0 && fabs(pixel->x) < VIEW_MARGIN * t->settings->width / 2 &&
           fabs(pixel->y) < VIEW_MARGIN * t->settings->height / 2;
}

static void follow_point(tracker *t, const kr_vec3 points[COMPARED]) {
    kr_vec3 pixels[COMPARED];
    bool seen = false;
    for (int i = 0; i < COMPARED; i++) {
        seen |= project(t, &t->moments[i].camera, points[i], &pixels[i]);
    }
    if (seen) {
        t->longest = kr_max(t->longest, kr_min(kr_vec3_distance(pixels[0], pixels[1]),
                                               kr_vec3_distance(pixels[1], pixels[2])));
    }
}

// A long shape's corners may all be out of view, so points half way to them are followed too.
static void follow_box(tracker *t, const kr_affine *const frames[COMPARED], kr_bounds box) {
    kr_bounds half =
        kr_bounds_around(kr_bounds_centre(box), kr_vec3_scale(kr_bounds_reach(box), 0.5));
    for (int corner = 0; corner < 16; corner++) {
        kr_vec3 points[COMPARED];
        for (int i = 0; i < COMPARED; i++) {
            points[i] =
                kr_affine_apply(frames[i], kr_bounds_corner(corner < 8 ? box : half, corner % 8));
        }
        follow_point(t, points);
    }
}

static void follow_solids(tracker *t) {
    kr_bounds unit_box = kr_bounds_around(kr_vec3_splat(0), kr_vec3_splat(1));
    const kr_snapshot *m = t->moments;
    for (size_t k = 0; k < m[0].solids.count && k < m[1].solids.count && k < m[2].solids.count;
         k++) {
        const kr_affine *frames[] = {&m[0].solids.items[k].frame, &m[1].solids.items[k].frame,
                                     &m[2].solids.items[k].frame};
        follow_box(t, frames, unit_box);
    }
    size_t leaves = m[0].csg_leaves.count;
    for (size_t k = 0; k < leaves && k < m[1].csg_leaves.count && k < m[2].csg_leaves.count; k++) {
        const kr_affine *frames[] = {&m[0].csg_leaves.items[k].solid.frame,
                                     &m[1].csg_leaves.items[k].solid.frame,
                                     &m[2].csg_leaves.items[k].solid.frame};
        follow_box(t, frames, unit_box);
    }
}

static void follow_vertices(tracker *t, const kr_body *const bodies[COMPARED]) {
    const kr_mesh *meshes[COMPARED];
    for (int i = 0; i < COMPARED; i++) {
        meshes[i] = kr_snapshot_mesh(&t->moments[i], bodies[i]);
        if (!meshes[i] || meshes[i]->vertex_count != meshes[0]->vertex_count) {
            return;
        }
    }
    size_t count = meshes[0]->vertex_count;
    for (size_t k = 0; k < count; k += 1 + count / FOLLOWED_VERTICES) {
        kr_vec3 points[COMPARED];
        for (int i = 0; i < COMPARED; i++) {
            points[i] = kr_affine_apply(&bodies[i]->frame,
                                        kr_vec3_from_floats(meshes[i]->vertices[k].position));
        }
        follow_point(t, points);
    }
}

static void follow_bodies(tracker *t) {
    const kr_snapshot *m = t->moments;
    for (size_t k = 0; k < m[0].bodies.count && k < m[1].bodies.count && k < m[2].bodies.count;
         k++) {
        const kr_body *bodies[] = {&m[0].bodies.items[k], &m[1].bodies.items[k],
                                   &m[2].bodies.items[k]};
        if (bodies[0]->kind == KR_BODY_MESH || bodies[0]->kind == KR_BODY_CLUSTER) {
            const kr_affine *frames[] = {&bodies[0]->frame, &bodies[1]->frame, &bodies[2]->frame};
            follow_box(t, frames, kr_snapshot_body_bounds(m, bodies[0]));
        } else {
            follow_vertices(t, bodies);
        }
    }
}

static size_t count_pieces(const kr_snapshot *snapshot) {
    size_t count = snapshot->solids.count + snapshot->bodies.count + snapshot->csg_leaves.count +
                   snapshot->sprites.count + snapshot->material_count;
    for (size_t i = 0; i < snapshot->own_meshes.count; i++) {
        count += snapshot->own_meshes.items[i].triangle_count;
    }
    for (size_t i = 0; i < snapshot->deformed_meshes.count; i++) { // refitting is the cheaper
        count += snapshot->deformed_meshes.items[i].mesh.triangle_count / 4;
    }
    return count;
}

size_t kr_blur_count_moments(const kr_snapshot *moments, size_t count,
                             const kr_draw_settings *settings) {
    size_t most =
        (size_t)kr_min(KR_MOST_ADDED_MOMENTS, MOST_PIECES / (1.0 + (double)count_pieces(moments)));
    if (count < COMPARED || 2 * count > most) {
        return count;
    }
    tracker t = {moments + (count - COMPARED) / 2, settings, 0};
    follow_solids(&t);
    follow_bodies(&t);
    for (int step = LONGEST_STEP; t.longest > kr_max(step, FINEST_STEP) && 2 * count <= most;
         step--) {
        count *= 2;
        t.longest /= 2;
    }
    return count;
}
