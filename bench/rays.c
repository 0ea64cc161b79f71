// Times the path tracer's bounce rays against Embree's, on one thread:
//
//     rays TRIANGLES X Y Z
//
// TRIANGLES holds nine floats a triangle. Paths start at the point and bounce at random. Their
// first segments are left out, since a camera's rays are not traced this way. bench/cycles.py
// builds it.
#include "base/random.h"
#include "trace/kernel/kernel.h"

#include <embree3/rtcore.h>
#include <stdio.h>
#include <time.h>

enum { RAYS = 1 << 19, BATCH = 1024, BOUNCES = 4, REPEATS = 5 };

typedef struct {
    RTCScene embree;
    kr_trace_moment *moment;
    rays *packets;
    floats *distances;
} contest;

static kr_mesh read_mesh(FILE *file, kr_vec3 eye) {
    KR_ARRAY(kr_vec3) points = {0};
    for (float point[3]; fread(point, sizeof point, 1, file) == 1;) {
        KR_PUSH(points, kr_vec3_subtract(kr_vec3_from_floats(point), eye));
    }
    kr_mesh mesh = {.vertices = KR_NEW(kr_vertex, points.count),
                    .vertex_count = points.count,
                    .triangles = KR_NEW(kr_triangle, points.count / 3),
                    .triangle_count = points.count / 3,
                    .bounds = kr_bounds_empty()};
    double farthest = 0;
    for (size_t i = 0; i < points.count; i++) {
        farthest = kr_max(farthest, kr_vec3_length(points.items[i]));
    }
    for (size_t i = 0; i < points.count; i++) {
        kr_vec3 point = kr_vec3_scale(points.items[i], 0.99 / farthest);
        kr_vec3_to_floats(point, mesh.vertices[i].position);
        mesh.bounds = kr_bounds_add(mesh.bounds, point);
        mesh.triangles[i / 3].corners[i % 3] = (uint32_t)i;
    }
    free(points.items);
    return mesh;
}

static RTCScene give_to_embree(const kr_mesh *mesh) {
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    RTCGeometry shape = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(shape, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh->vertices,
                               0, sizeof(kr_vertex), mesh->vertex_count);
    rtcSetSharedGeometryBuffer(shape, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->triangles,
                               0, sizeof(kr_triangle), mesh->triangle_count);
    rtcCommitGeometry(shape);
    rtcAttachGeometry(scene, shape);
    rtcCommitScene(scene);
    return scene;
}

static struct RTCRayHit ask_embree(RTCScene scene, kr_ray ray) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit query = {.ray = {(float)ray.origin.x, (float)ray.origin.y, (float)ray.origin.z,
                                      0, (float)ray.direction.x, (float)ray.direction.y,
                                      (float)ray.direction.z, 0, FARTHEST, .mask = UINT32_MAX},
                              .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(scene, &context, &query);
    return query;
}

static kr_vec3 random_direction(uint64_t *counter) {
    double y = 2 * kr_random_fraction(1, ++*counter) - 1;
    double angle = 2 * KR_PI * kr_random_fraction(1, ++*counter);
    return kr_vec3_make(sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle));
}

// Returns false if the ray meets nothing.
static bool bounce(RTCScene scene, kr_ray *ray, uint64_t *counter) {
    struct RTCRayHit met = ask_embree(scene, *ray);
    if (met.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return false;
    }
    kr_vec3 normal = kr_vec3_unit(kr_vec3_make(met.hit.Ng_x, met.hit.Ng_y, met.hit.Ng_z));
    normal = kr_vec3_scale(normal, kr_vec3_dot(normal, ray->direction) < 0 ? 1 : -1);
    *ray = (kr_ray){kr_vec3_add_scaled(kr_ray_at(*ray, met.ray.tfar), normal, 1e-5),
                    kr_vec3_unit(kr_vec3_add(normal, random_direction(counter)))};
    return true;
}

// As in the path tracer, a batch of paths starts through one tile, and bounces in step. The tiles
// lie along +z and a little down, where the scenes' cameras look.
static void make_rays(contest *c) {
    uint64_t counter = 0;
    for (size_t count = 0; count < RAYS;) {
        kr_vec3 aim = kr_vec3_add_scaled(kr_vec3_make(0, -0.2, 1), random_direction(&counter), 0.5);
        kr_ray paths[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            kr_vec3 own = kr_vec3_add_scaled(aim, random_direction(&counter), 0.02);
            paths[i] = (kr_ray){kr_vec3_splat(0), kr_vec3_unit(own)};
        }
        for (size_t depth = 0, alive = BATCH; depth < BOUNCES; depth++) {
            size_t kept = 0;
            for (size_t i = 0; i < alive && count < RAYS; i++) {
                if (bounce(c->embree, &paths[i], &counter)) {
                    set_lane(&c->packets[count / LANES].origin, count % LANES, paths[i].origin);
                    set_lane(&c->packets[count / LANES].direction, count % LANES,
                             paths[i].direction);
                    paths[kept++] = paths[i];
                    count++;
                }
            }
            alive = kept;
        }
    }
}

static void run_embree(contest *c) {
    for (size_t i = 0; i < RAYS; i++) {
        c->distances[i / LANES][i % LANES] =
            ask_embree(c->embree, get_ray(&c->packets[i / LANES], i % LANES)).ray.tfar;
    }
}

static void run_bundles(contest *c) {
    trace_state state = {.moment = c->moment};
    hits found[PACKETS];
    for (size_t p = 0; p < RAYS / LANES; p += PACKETS) {
        find_nearest(&state, &c->packets[p], UINT64_MAX, &c->distances[p], found);
    }
}

// Prints the least CPU nanoseconds a ray, and the mean distance, on which all must agree.
static void report(const char *name, void (*run)(contest *), contest *c) {
    double least = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        clock_t start = clock();
        run(c);
        least = kr_min(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    double sum = 0;
    for (size_t i = 0; i < RAYS; i++) {
        sum += c->distances[i / LANES][i % LANES];
    }
    printf("%s %.1f %.5f\n", name, least * 1e9 / RAYS, sum / RAYS);
}

int main(int count, char **arguments) {
    FILE *file = count == 5 ? fopen(arguments[1], "rb") : NULL;
    if (!file) {
        (void)fputs("usage: rays TRIANGLES X Y Z\n", stderr);
        return 2;
    }
    kr_vec3 eye = kr_vec3_make(strtod(arguments[2], NULL), strtod(arguments[3], NULL),
                               strtod(arguments[4], NULL));
    kr_mesh mesh = read_mesh(file, eye);
    (void)fclose(file);
    kr_assets assets = {.meshes = {&mesh, 1, 1}};
    kr_material material = kr_material_default();
    kr_body body = {KR_BODY_MESH, 0, kr_affine_identity()};
    kr_snapshot snapshot = {
        &assets,
        &material,
        1,
        .bodies = {&body, 1, 1},
        .camera = kr_camera_make(kr_vec3_splat(0), kr_vec3_make(0, 0, 1), kr_vec3_make(0, 1, 0), 1),
        .bounds = kr_bounds_around(kr_vec3_splat(0), kr_vec3_splat(0.99))};
    kr_draw_settings settings = {.width = 1, .height = 1};
    contest c = {give_to_embree(&mesh),
                 kr_trace_moment_create(kr_tracer_create(&assets), &snapshot, &settings),
                 kr_allocate_aligned(RAYS / LANES, sizeof(rays)),
                 kr_allocate_aligned(RAYS / LANES, sizeof(floats))};
    make_rays(&c);
    report("embree", run_embree, &c);
    report("keyrender", run_bundles, &c);
    return 0;
}
