#include "export/hierarchy.h"

#include "base/limits.h"
#include "export/meshing.h"
#include "export/skins.h"
#include "export/trees.h"

// An asset gets a file of its own if that saves writing this many shapes.
enum { LEAST_SAVING = 2000 };

typedef enum { ITEM_SOLID, ITEM_BODY, ITEM_PIECE, ITEM_TREE } item_kind;

// Something that hangs on a node.
typedef struct {
    uint32_t node;
    item_kind kind;
    size_t index;
} item;

typedef struct {
    size_t uses;
    size_t include; // plus one; 0 until its file is written
} asset_plan;

typedef struct {
    const kr_scene *scene;
    const kr_export_joints *joints;
    kr_document *document;
    kr_export_trees trees;
    KR_ARRAY(item) items; // in the order of their nodes
    asset_plan *assets;   // the meshes, and then the clusters
    kr_rigid_pieces pieces;
    size_t shapes_elsewhere;
    bool loses_colours, loses_bending, meshing_failed;
} hierarchy_writer;

static int compare_items(const void *left, const void *right) {
    const item *a = left;
    const item *b = right;
    if (a->node != b->node) {
        return a->node < b->node ? -1 : 1;
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static asset_plan *plan_of(const hierarchy_writer *writer, const kr_body *body) {
    size_t first = body->kind == KR_BODY_CLUSTER ? writer->scene->assets.meshes.count : 0;
    return &writer->assets[first + body->index];
}

static void list_solids(hierarchy_writer *writer, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        KR_PUSH(writer->items, (item){writer->scene->solids.items[i].node, ITEM_SOLID, i});
    }
}

static void list_bodies(hierarchy_writer *writer, const kr_affine *world) {
    const kr_scene *scene = writer->scene;
    size_t cut_count = 0; // of triangles
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const kr_scene_body *own = &scene->bodies.items[i];
        if (!own->deformation) {
            KR_PUSH(writer->items, (item){own->node, ITEM_BODY, i});
            plan_of(writer, &own->body)->uses++;
        } else if (own->node < scene->own_node_count && cut_count <= KR_MAX_EXPORTED_SHAPES) {
            const kr_mesh *mesh = &scene->assets.meshes.items[own->body.index];
            kr_export_cut_skin(scene, own, world, writer->document->materials->snapshot->materials,
                               &writer->pieces);
            cut_count += mesh->triangle_count;
            writer->loses_bending = true;
            writer->loses_colours |= mesh->colours != NULL;
        }
    }
    for (size_t i = 0; i < writer->pieces.count; i++) {
        KR_PUSH(writer->items, (item){writer->pieces.items[i].node, ITEM_PIECE, i});
    }
}

// `world` is the pose at time 0.
static void list_items(hierarchy_writer *writer, const kr_affine *world) {
    const kr_scene *scene = writer->scene;
    const kr_export_tree *trees = writer->trees.trees.items;
    list_solids(writer, 0, writer->trees.trees.count > 0 ? trees[0].first : scene->solids.count);
    for (size_t i = 0; i < writer->trees.trees.count; i++) {
        if (trees[i].needs_nothing) {
            list_solids(writer, trees[i].first, trees[i].first + trees[i].count);
        } else {
            KR_PUSH(writer->items, (item){trees[i].node, ITEM_TREE, i});
        }
    }
    list_bodies(writer, world);
    if (writer->items.count > 0) {
        qsort(writer->items.items, writer->items.count, sizeof(item), compare_items);
    }
}

static void write_asset(hierarchy_writer *writer, const kr_body *body, kr_document *document) {
    const kr_assets *assets = &writer->scene->assets;
    if (body->kind == KR_BODY_CLUSTER) {
        const kr_cluster *cluster = &assets->clusters.items[body->index];
        for (size_t i = 0;
             i < cluster->solid_count && document->shape_count <= KR_MAX_EXPORTED_SHAPES; i++) {
            kr_solid solid = kr_solid_transform(&body->frame, cluster->solids[i]);
            kr_document_add_solid(document, &solid);
        }
        return;
    }
    const kr_mesh *mesh = &assets->meshes.items[body->index];
    if (mesh->triangle_count > KR_MAX_EXPORTED_SHAPES) {
        document->shape_count += mesh->triangle_count;
        return;
    }
    kr_surface surface =
        kr_export_mesh_surface(mesh, &body->frame, document->materials->snapshot->materials);
    kr_document_add_surface(document, &surface);
    kr_surface_release(&surface);
    writer->loses_colours |= mesh->colours != NULL;
}

// Returns the file's number in the scene's document.
static size_t write_asset_file(hierarchy_writer *writer, kr_body body) {
    kr_document *scene = writer->document;
    kr_document part = {.dialect = scene->dialect, .materials = scene->materials};
    body.frame = kr_affine_identity();
    write_asset(writer, &body, &part);
    writer->shapes_elsewhere += part.shape_count;
    char *role = kr_text_format("_part%zu", scene->includes.count);
    // Dialect C's included files carry a camera of zeros.
    const char *setting = part.dialect == KR_DIALECT_C ? "#camera  0 0 0  0 0 0  0 0 0  0" : "";
    kr_bytes bytes = kr_document_finish(&part, setting, NULL);
    const char *name = kr_export_folder_add(scene->materials->folder, role, "ray", bytes);
    free(role);
    return kr_document_include(scene, name);
}

static void write_body(hierarchy_writer *writer, const kr_body *body) {
    const kr_assets *assets = &writer->scene->assets;
    asset_plan *plan = plan_of(writer, body);
    size_t size = body->kind == KR_BODY_CLUSTER ? assets->clusters.items[body->index].solid_count
                                                : assets->meshes.items[body->index].triangle_count;
    if (kr_mat3_is_singular(body->frame.linear)) {
        return;
    }
    if ((plan->uses - 1) * size < LEAST_SAVING) {
        write_asset(writer, body, writer->document);
        return;
    }
    if (plan->include == 0) {
        plan->include = write_asset_file(writer, *body) + 1;
    }
    size_t depth = kr_document_depth(writer->document);
    kr_document_open_matrix(writer->document, &body->frame);
    kr_document_add_instance(writer->document, plan->include - 1);
    kr_document_close_to(writer->document, depth);
}

static size_t count_shapes(const hierarchy_writer *writer) {
    return writer->shapes_elsewhere + writer->document->shape_count;
}

static void write_item(hierarchy_writer *writer, const item *it) {
    if (count_shapes(writer) > KR_MAX_EXPORTED_SHAPES || writer->meshing_failed) {
        return;
    }
    if (it->kind == ITEM_SOLID) {
        kr_document_add_solid(writer->document, &writer->scene->solids.items[it->index].solid);
    } else if (it->kind == ITEM_BODY) {
        write_body(writer, &writer->scene->bodies.items[it->index].body);
    } else if (it->kind == ITEM_PIECE) {
        kr_document_add_surface(writer->document, &writer->pieces.items[it->index].surface);
    } else {
        const kr_export_tree *tree = &writer->trees.trees.items[it->index];
        writer->meshing_failed = !kr_export_write_tree(&writer->trees, tree, writer->document);
    }
}

static void write_nodes(hierarchy_writer *writer) {
    const kr_scene *scene = writer->scene;
    size_t *depths = KR_NEW(size_t, scene->nodes.count); // of the document, inside each node
    size_t next = 0;
    for (uint32_t node = 0; node < scene->own_node_count; node++) {
        size_t outer = depths[scene->nodes.items[node].parent];
        kr_document_close_to(writer->document, outer);
        if (node > 0 && !kr_node_morph(&scene->nodes.items[node])) {
            kr_export_open_node(writer->document, scene, writer->joints, node);
        }
        if (kr_document_depth(writer->document) > outer) {
            kr_document_open_list(writer->document);
        }
        depths[node] = kr_document_depth(writer->document);
        for (; next < writer->items.count && writer->items.items[next].node == node; next++) {
            write_item(writer, &writer->items.items[next]);
        }
    }
    kr_document_close_to(writer->document, 0);
    free(depths);
}

static bool check_limits(const hierarchy_writer *writer, kr_place place, kr_log *log) {
    if (count_shapes(writer) > KR_MAX_EXPORTED_SHAPES) {
        kr_log_error(log, "limit", place, "written out, the scene passes the limit of %d shapes",
                     KR_MAX_EXPORTED_SHAPES);
    } else if (writer->meshing_failed) {
        kr_log_error(log, "limit", place,
                     "the set operations pass the limit on what can be turned into triangles; "
                     "--dialect c keeps them as they are in a scene without joints");
    } else if (writer->document->deepest > KR_MAX_NESTING) {
        kr_log_error(log, "limit", place, "written out, groups are nested past the limit of %d",
                     KR_MAX_NESTING);
    } else {
        return true;
    }
    return false;
}

static void report_losses(const hierarchy_writer *writer, kr_place place, kr_log *log) {
    if (writer->trees.froze_a_tree) {
        kr_log_warning(
            log, "left-out", place,
            "this dialect has no set operations, so those with a moving joint inside are "
            "triangles that keep their first shape; --dialect c keeps them");
    }
    if (writer->trees.mixes_with_joints) {
        kr_log_warning(
            log, "joints-in-csg", place,
            "a joint moves inside a set operation; the file holds both, but the courses' "
            "ray tracer takes no joints, and their viewer no set operations");
    }
    if (writer->loses_bending) {
        kr_log_warning(log, "left-out", place,
                       "the courses have no skins or morph targets, so such a mesh keeps its first "
                       "shape, as a rigid piece on each joint");
    }
    if (writer->loses_colours) {
        kr_log_warning(log, "left-out", place,
                       "the courses' vertices have no colours, so those are left out");
    }
}

bool kr_export_write_hierarchy(const kr_export_request *request, const kr_export_joints *joints,
                               kr_document *document) {
    const kr_scene *scene = request->evaluator->rig->scene;
    hierarchy_writer writer = {
        .scene = scene,
        .joints = joints,
        .document = document,
        .trees = kr_export_trees_create(scene, document->materials->snapshot->materials, joints),
        .assets = KR_NEW(asset_plan, scene->assets.meshes.count + scene->assets.clusters.count)};
    kr_affine *world = kr_rig_pose(request->evaluator->rig, 0);
    list_items(&writer, world);
    free(world);
    write_nodes(&writer);
    kr_place place = scene->nodes.items[0].place;
    bool fits = check_limits(&writer, place, request->log);
    if (fits) {
        report_losses(&writer, place, request->log);
    }
    kr_export_trees_release(&writer.trees);
    for (size_t i = 0; i < writer.pieces.count; i++) {
        kr_surface_release(&writer.pieces.items[i].surface);
    }
    free(writer.pieces.items);
    free(writer.items.items);
    free(writer.assets);
    return fits;
}
