// Merges the primitives of a glTF mesh into one mesh. The triangles are read first, and then just
// the vertices that they use.
#include "import/gltf/reader.h"

#include <stdio.h>
#include <string.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

// What these cost, counted against the limit on numbers.
enum { NUMBERS_A_VERTEX = 12, NUMBERS_A_DELTA = 3, NUMBERS_AN_INFLUENCE = 2, NUMBERS_A_JOINT = 6 };

typedef struct {
    const cJSON *json, *attributes;
    const kr_gltf_material *material;
    const kr_gltf_accessor *positions;
    size_t first, end; // its vertices among the mesh's
} primitive;

typedef struct {
    kr_gltf_reader *reader;
    kr_gltf_mesh *info;
    kr_prototype_mesh mesh;
    KR_ARRAY(primitive) primitives;
    KR_ARRAY(uint32_t) sources; // for each vertex, its element in its primitive's accessors
} builder;

static uint32_t map_vertex(builder *b, uint32_t source) {
    uint32_t *mapped = &b->reader->vertex_map[source];
    if (*mapped == 0) {
        KR_PUSH(b->sources, source);
        *mapped = (uint32_t)b->sources.count;
    }
    return *mapped - 1;
}

// Which of the indices make up a triangle (specification, section 3.7.2.1).
static void find_corners(size_t mode, size_t triangle, size_t corners[3]) {
    size_t odd = triangle % 2;
    if (mode == TRIANGLE_STRIP) {
        memcpy(corners, (size_t[]){triangle, triangle + 1 + odd, triangle + 2 - odd},
               3 * sizeof *corners);
    } else if (mode == TRIANGLE_FAN) {
        memcpy(corners, (size_t[]){triangle + 1, triangle + 2, 0}, 3 * sizeof *corners);
    } else {
        memcpy(corners, (size_t[]){3 * triangle, 3 * triangle + 1, 3 * triangle + 2},
               3 * sizeof *corners);
    }
}

static bool add_triangle(builder *b, const primitive *p, const kr_gltf_accessor *indices,
                         const size_t corners[3]) {
    kr_triangle triangle = {.material = p->material->index};
    for (int k = 0; k < 3; k++) {
        double source = (double)corners[k];
        if (indices) {
            kr_gltf_read_element(indices, corners[k], &source);
        }
        if (!(source >= 0 && source < (double)p->positions->count)) {
            return kr_gltf_fail(&b->reader->gltf, p->json, "names vertex %.10g, but has %zu",
                                source, p->positions->count);
        }
        triangle.corners[k] = map_vertex(b, (uint32_t)source);
    }
    KR_PUSH(b->mesh.surface.triangles, triangle);
    return true;
}

static void add_triangles(builder *b, primitive *p, size_t mode) {
    kr_gltf_reader *reader = b->reader;
    const kr_gltf_accessor *indices =
        kr_gltf_accessor_at(&reader->accessors, kr_json_member(p->json, "indices"), 1, 1);
    size_t length = indices ? indices->count : p->positions->count;
    size_t count = mode == TRIANGLES || length < 3 ? length / 3 : length - 2;
    if (mode == TRIANGLES && length % 3 != 0) {
        kr_import_leave_out(reader->gltf.import, "vertices that make no whole triangle");
    }
    if (!kr_gltf_spend(&reader->gltf, 3 * count) ||
        !kr_import_count_triangles(reader->gltf.import, count)) {
        return;
    }
    if (reader->vertex_map_size < p->positions->count) {
        free(reader->vertex_map);
        reader->vertex_map_size += p->positions->count;
        reader->vertex_map = KR_NEW(uint32_t, reader->vertex_map_size);
    }
    bool is_sound = true;
    for (size_t i = 0; i < count && is_sound; i++) {
        size_t corners[3];
        find_corners(mode, i, corners);
        is_sound = add_triangle(b, p, indices, corners);
    }
    p->end = b->sources.count;
    for (size_t i = p->first; i < p->end; i++) {
        reader->vertex_map[b->sources.items[i]] = 0;
    }
}

static void add_primitive(builder *b, const cJSON *json) {
    kr_gltf *gltf = &b->reader->gltf;
    primitive p = {.json = json,
                   .attributes = kr_gltf_object(gltf, json, "attributes"),
                   .first = b->sources.count};
    size_t mode = kr_gltf_size(gltf, json, "mode", TRIANGLES);
    if (mode > TRIANGLE_FAN) {
        kr_gltf_fail(gltf, json, "has the unknown mode %zu", mode);
        return;
    }
    if (mode < TRIANGLES) {
        kr_import_leave_out(gltf->import, "points and lines");
        return;
    }
    p.positions =
        kr_gltf_accessor_at(&b->reader->accessors, kr_json_member(p.attributes, "POSITION"), 3, 3);
    if (!p.positions) {
        kr_import_leave_out(gltf->import, "primitives that have no positions");
        return;
    }
    p.material = kr_gltf_read_material(b->reader, kr_json_member(json, "material"));
    add_triangles(b, &p, mode);
    if (p.end > p.first) {
        KR_PUSH(b->primitives, p);
    }
}

// Of a primitive or of one of its morph targets. NULL if it is absent or faulty.
static const kr_gltf_accessor *find_attribute(const builder *b, const primitive *p,
                                              const cJSON *index, size_t least_width,
                                              size_t most_width) {
    const kr_gltf_accessor *accessor =
        kr_gltf_accessor_at(&b->reader->accessors, index, least_width, most_width);
    if (accessor && accessor->count < p->positions->count) {
        kr_gltf_fail(&b->reader->gltf, index, "has %zu elements, but there are %zu positions",
                     accessor->count, p->positions->count);
        return NULL;
    }
    return accessor;
}

// Such as TEXCOORD_1.
static const cJSON *numbered(const primitive *p, const char *semantic, size_t set) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%zu", semantic, set);
    return kr_json_member(p->attributes, name);
}

// Exporters leave NaN where they found no normal or tangent. Such an element is left as it was.
static void read_floats(const kr_gltf_accessor *accessor, size_t element, float *floats) {
    double numbers[4] = {0};
    if (accessor && kr_gltf_read_element(accessor, element, numbers)) {
        for (size_t i = 0; i < accessor->width; i++) {
            floats[i] = (float)numbers[i];
        }
    }
}

static const kr_gltf_accessor *find_uvs(const builder *b, const primitive *p, size_t slot) {
    if (slot > 0 && slot >= p->material->uv_set_count) {
        return NULL;
    }
    // Even an untextured mesh keeps its first set, for a paint that replaces its material.
    return find_attribute(b, p, numbered(p, "TEXCOORD", p->material->uv_sets[slot]), 2, 2);
}

static void read_vertices(builder *b, const primitive *p) {
    const kr_gltf_accessor *normals =
        find_attribute(b, p, kr_json_member(p->attributes, "NORMAL"), 3, 3);
    const kr_gltf_accessor *uvs = find_uvs(b, p, 0);
    for (size_t i = p->first; i < p->end; i++) {
        kr_surface_vertex *vertex = &b->mesh.surface.vertices.items[i];
        size_t source = b->sources.items[i];
        kr_gltf_read_finite(&b->reader->gltf, p->positions, source, vertex->position.at);
        read_floats(normals, source, vertex->normal);
        kr_vec3_to_floats(kr_vec3_unit(kr_vec3_from_floats(vertex->normal)), vertex->normal);
        read_floats(uvs, source, vertex->uv);
    }
}

static void read_second_uvs(builder *b, const primitive *p) {
    const kr_gltf_accessor *uvs = find_uvs(b, p, 1);
    if (uvs && !b->mesh.second_uvs) {
        b->mesh.second_uvs = kr_allocate(b->sources.count, sizeof *b->mesh.second_uvs);
    }
    for (size_t i = p->first; uvs && i < p->end; i++) {
        read_floats(uvs, b->sources.items[i], b->mesh.second_uvs[i]);
    }
}

static void read_tangents(builder *b, const primitive *p) {
    const kr_map *maps = b->reader->prototype->materials.items[p->material->index].maps;
    if (!kr_json_member(p->attributes, "NORMAL") ||
        !(maps[KR_MAP_NORMAL].is_used || maps[KR_MAP_CLEARCOAT_NORMAL].is_used)) {
        return;
    }
    const kr_gltf_accessor *tangents =
        find_attribute(b, p, kr_json_member(p->attributes, "TANGENT"), 4, 4);
    if (tangents && !b->mesh.tangents) {
        b->mesh.tangents = kr_allocate(b->sources.count, sizeof *b->mesh.tangents);
    }
    for (size_t i = p->first; tangents && i < p->end; i++) {
        float *tangent = b->mesh.tangents[i];
        read_floats(tangents, b->sources.items[i], tangent);
        kr_vec3_to_floats(kr_vec3_unit(kr_vec3_from_floats(tangent)), tangent);
        tangent[3] = tangent[3] < 0 ? -1 : 1;
    }
}

static void read_colours(builder *b, const primitive *p) {
    const kr_gltf_accessor *colours = find_attribute(b, p, numbered(p, "COLOR", 0), 3, 4);
    if (colours && !b->mesh.colours) {
        b->mesh.colours = kr_allocate(b->sources.count, sizeof *b->mesh.colours);
        for (size_t i = 0; i < b->sources.count; i++) {
            memcpy(b->mesh.colours[i], (float[]){1, 1, 1, 1}, sizeof *b->mesh.colours);
        }
    }
    for (size_t i = p->first; colours && i < p->end; i++) {
        float *colour = b->mesh.colours[i];
        read_floats(colours, b->sources.items[i], colour);
        for (int c = 0; c < 4; c++) {
            colour[c] = (float)kr_clamp(colour[c], 0, 1);
        }
    }
}

// A set gives each vertex four joints.
static size_t count_joint_sets(const builder *b) {
    size_t most = 0;
    for (size_t i = 0; i < b->primitives.count; i++) {
        const primitive *p = &b->primitives.items[i];
        while (numbered(p, "JOINTS", most)) {
            if (4 * most == KR_MAX_JOINTS_A_VERTEX) {
                kr_gltf_fail(&b->reader->gltf, p->json, "passes the limit of %d joints a vertex",
                             KR_MAX_JOINTS_A_VERTEX);
                return 0;
            }
            most++;
        }
    }
    return most;
}

static void read_joint_set(builder *b, const primitive *p, size_t set) {
    const kr_gltf *gltf = &b->reader->gltf;
    const kr_gltf_accessor *joints = find_attribute(b, p, numbered(p, "JOINTS", set), 4, 4);
    const kr_gltf_accessor *weights = find_attribute(b, p, numbered(p, "WEIGHTS", set), 4, 4);
    if (!joints != !weights) {
        kr_gltf_fail(gltf, p->attributes, "needs both JOINTS_%zu and WEIGHTS_%zu", set, set);
    }
    kr_deformer *deformer = &b->mesh.deformer;
    for (size_t i = p->first; joints && weights && i < p->end; i++) {
        double joint[4] = {0};
        double weight[4] = {0};
        kr_gltf_read_finite(gltf, joints, b->sources.items[i], joint);
        kr_gltf_read_finite(gltf, weights, b->sources.items[i], weight);
        for (size_t k = 0; k < 4; k++) {
            if (weight[k] <= 0) { // its joint is often junk
                continue;
            }
            if (joint[k] < 0 || joint[k] > UINT16_MAX) {
                kr_gltf_fail(gltf, joints->json, "names joint %g, which is not 0 to 65535",
                             joint[k]);
                return;
            }
            uint32_t index = (uint32_t)joint[k];
            deformer->influences[i * deformer->influence_count + 4 * set + k] =
                (kr_influence){index, (float)weight[k]};
            if (index >= b->info->joints_named) {
                b->info->joints_named = (size_t)index + 1;
            }
        }
    }
}

static void read_influences(builder *b) {
    kr_deformer *deformer = &b->mesh.deformer;
    size_t sets = count_joint_sets(b);
    size_t count = 4 * sets * b->sources.count;
    if (sets == 0 || !kr_gltf_spend(&b->reader->gltf, NUMBERS_AN_INFLUENCE * count)) {
        return;
    }
    deformer->influence_count = 4 * sets;
    deformer->influences = KR_NEW(kr_influence, count);
    for (size_t i = 0; i < b->primitives.count; i++) {
        for (size_t set = 0; set < sets; set++) {
            read_joint_set(b, &b->primitives.items[i], set);
        }
    }
    // The scene does work for each joint up to the last, even if the mesh gets no skin.
    kr_gltf_spend(&b->reader->gltf, NUMBERS_A_JOINT * b->info->joints_named);
}

// Tangents are left to follow the normals.
static void read_target(builder *b, const primitive *p, const cJSON *json,
                        kr_morph_target *target) {
    kr_gltf *gltf = &b->reader->gltf;
    if (kr_json_member(json, "TEXCOORD_0") || kr_json_member(json, "COLOR_0")) {
        kr_import_leave_out(gltf->import, "morphs of colours and texture coordinates");
    }
    const kr_gltf_accessor *positions =
        find_attribute(b, p, kr_json_member(json, "POSITION"), 3, 3);
    const kr_gltf_accessor *normals = NULL;
    if (kr_json_member(p->attributes, "NORMAL")) {
        normals = find_attribute(b, p, kr_json_member(json, "NORMAL"), 3, 3);
    }
    if ((!positions && !normals) || !kr_gltf_spend(gltf, NUMBERS_A_DELTA * (p->end - p->first))) {
        return;
    }
    for (size_t i = p->first; i < p->end; i++) {
        kr_morph_delta delta = {.vertex = (uint32_t)i};
        kr_vec3 shift = kr_vec3_splat(0);
        if (positions) {
            kr_gltf_read_finite(gltf, positions, b->sources.items[i], shift.at);
        }
        kr_vec3_to_floats(shift, delta.position);
        read_floats(normals, b->sources.items[i], delta.normal);
        if (kr_vec3_largest(shift) > 0 || kr_vec3_largest(kr_vec3_from_floats(delta.normal)) > 0) {
            KR_PUSH(*target, delta);
        }
    }
}

static void read_targets(builder *b, const primitive *p) {
    kr_deformer *deformer = &b->mesh.deformer;
    const cJSON *targets = kr_gltf_array(&b->reader->gltf, p->json, "targets");
    size_t index = 0;
    KR_JSON_FOR_EACH(json, targets) {
        if (index == deformer->targets.count) {
            KR_PUSH(deformer->targets, (kr_morph_target){0});
        }
        read_target(b, p, json, &deformer->targets.items[index++]);
    }
}

// By a convention that the specification mentions, the names are among the mesh's extras.
static void name_targets(builder *b, const cJSON *mesh) {
    const cJSON *extras = kr_json_member(mesh, "extras");
    const cJSON *given = kr_json_first(kr_json_member(extras, "targetNames"));
    for (size_t i = 0; i < b->mesh.deformer.targets.count; i++) {
        const char *name = cJSON_GetStringValue(given);
        KR_PUSH(b->info->target_names, name && *name ? kr_import_copy_name(name, strlen(name))
                                                     : kr_text_format("target%zu", i));
        given = given ? given->next : NULL;
    }
}

static void read_attributes(builder *b) {
    kr_gltf *gltf = &b->reader->gltf;
    kr_surface *surface = &b->mesh.surface;
    if (!kr_gltf_spend(gltf, NUMBERS_A_VERTEX * b->sources.count)) {
        return;
    }
    surface->vertices.items = KR_NEW(kr_surface_vertex, b->sources.count);
    surface->vertices.count = surface->vertices.capacity = b->sources.count;
    for (size_t i = 0; i < b->primitives.count && kr_gltf_is_sound(gltf); i++) {
        const primitive *p = &b->primitives.items[i];
        read_vertices(b, p);
        read_second_uvs(b, p);
        read_tangents(b, p);
        read_colours(b, p);
        read_targets(b, p);
    }
    read_influences(b);
}

const kr_gltf_mesh *kr_gltf_read_mesh(kr_gltf_reader *reader, size_t index) {
    const kr_gltf *gltf = &reader->gltf;
    builder b = {.reader = reader, .info = &reader->meshes[index]};
    if (b.info->was_read) {
        return b.info;
    }
    const cJSON *json = gltf->lists[KR_GLTF_MESHES].items[index];
    kr_gltf_list primitives = kr_gltf_list_of(gltf, kr_gltf_array(gltf, json, "primitives"));
    for (size_t i = 0; i < primitives.count && kr_gltf_is_sound(gltf); i++) {
        add_primitive(&b, primitives.items[i]);
    }
    b.info->was_read = true;
    b.info->is_empty = b.mesh.surface.triangles.count == 0;
    if (!b.info->is_empty) {
        read_attributes(&b);
        name_targets(&b, json);
        b.info->index = (uint32_t)reader->prototype->meshes.count;
        KR_PUSH(reader->prototype->meshes, b.mesh);
    }
    free(primitives.items);
    free(b.primitives.items);
    free(b.sources.items);
    return b.info;
}
