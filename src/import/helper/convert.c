// The tree of nodes and its cameras, and the order of the other steps.
#include "import/helper/convert.h"

#include "math/affine.h"

enum { LONGEST_CHAIN = 20 };

// `node` may be NULL.
static size_t add_node(kr_converter *c, const struct aiNode *node, const char *name,
                       kr_affine matrix) {
    double numbers[16];
    for (int i = 0; i < 16; i++) {
        numbers[i] = kr_affine_entry(&matrix, i % 4, i / 4);
    }
    cJSON *json = kr_glb_append(c->glb.root, "nodes");
    kr_glb_set_text(json, "name", name);
    kr_glb_set_numbers(json, "matrix", numbers, 16);
    KR_PUSH(c->nodes, (kr_converted_node){node, json});
    return c->nodes.count - 1;
}

static kr_affine to_affine(const struct aiMatrix4x4 *m) {
    return (kr_affine){{{{m->a1, m->a2, m->a3}, {m->b1, m->b2, m->b3}, {m->c1, m->c2, m->c3}}},
                       kr_vec3_make(m->a4, m->b4, m->c4)};
}

static double find_setting(const struct aiScene *scene, const char *key, double otherwise) {
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (strcmp(data->mKeys[i].data, key) != 0) {
            continue;
        }
        switch (data->mValues[i].mType) {
        case AI_INT32:
            return *(const int32_t *)data->mValues[i].mData;
        case AI_FLOAT:
            return *(const float *)data->mValues[i].mData;
        case AI_DOUBLE:
            return *(const double *)data->mValues[i].mData;
        default:
            break;
        }
    }
    return otherwise;
}

// From an FBX file's own axes and unit to metres with y up, as in glTF. The library does that for
// COLLADA, and from its version 5.3 for FBX too, in the root's matrix.
static kr_affine find_root_map(const kr_converter *c) {
    static const char *const axes[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const double metres_a_centimetre = 0.01;
    kr_affine given = to_affine(&c->scene->mRootNode->mTransformation);
    if (c->format != KR_CONVERT_FBX) {
        return given;
    }
    double scale = metres_a_centimetre * find_setting(c->scene, "UnitScaleFactor", 1);
    kr_affine map = {0};
    for (int row = 0; row < 3; row++) {
        int column = (int)kr_clamp(find_setting(c->scene, axes[row][0], row), 0, 2);
        map.linear.at[row][column] = find_setting(c->scene, axes[row][1], 1) < 0 ? -scale : scale;
    }
    return kr_mat3_is_singular(map.linear) ? given : map;
}

// The library splits an FBX node that has pivots into a chain: "arm_$AssimpFbx$_PreRotation" and so
// on, and then "arm". Keys may be for the links. If none are, they are for the whole chain, so it
// must become one node. Returns the node that stands for `node`, and sets its matrix.
static const struct aiNode *join_chain(const struct aiNode *node, const kr_name_index *animated,
                                       kr_affine *matrix) {
    static const char marker[] = "_$AssimpFbx$_";
    *matrix = to_affine(&node->mTransformation);
    const char *found = strstr(node->mName.data, marker);
    size_t length = found ? (size_t)(found - node->mName.data) : 0;
    kr_affine product = *matrix;
    const struct aiNode *link = node;
    for (int i = 0; found && i < LONGEST_CHAIN; i++) {
        if (link->mNumChildren != 1 || kr_name_index_find(animated, link->mName.data) >= 0) {
            break;
        }
        link = link->mChildren[0];
        product = kr_affine_compose(product, to_affine(&link->mTransformation));
        if (strncmp(link->mName.data, node->mName.data, length) != 0) {
            break;
        }
        if (link->mName.data[length] == '\0') {
            *matrix = product;
            return link;
        }
    }
    return node;
}

static kr_name_index list_animated(const struct aiScene *scene) {
    kr_name_index names = {0};
    for (unsigned i = 0; i < scene->mNumAnimations; i++) {
        for (unsigned k = 0; k < scene->mAnimations[i]->mNumChannels; k++) {
            kr_name_index_add(&names, scene->mAnimations[i]->mChannels[k]->mNodeName.data, 0);
        }
    }
    return names;
}

// Breadth first, so that no depth of nesting can overflow the stack.
static void convert_nodes(kr_converter *c) {
    kr_name_index animated = list_animated(c->scene);
    add_node(c, c->scene->mRootNode, c->scene->mRootNode->mName.data, find_root_map(c));
    for (size_t i = 0; i < c->nodes.count; i++) {
        kr_converted_node own = c->nodes.items[i];
        for (unsigned k = 0; k < own.node->mNumChildren; k++) {
            kr_affine matrix;
            const struct aiNode *child = join_chain(own.node->mChildren[k], &animated, &matrix);
            kr_glb_append_number(own.json, "children",
                                 (double)add_node(c, child, child->mName.data, matrix));
        }
    }
    kr_name_index_release(&animated);
    // Bones and clips know a node only by its name. A mesh often shares that of a bone.
    for (int takes_meshes = 0; takes_meshes < 2; takes_meshes++) {
        for (size_t i = 0; i < c->nodes.count; i++) {
            const struct aiNode *node = c->nodes.items[i].node;
            if ((node->mNumMeshes > 0) == takes_meshes) {
                kr_name_index_add(&c->nodes_by_name, node->mName.data, (int32_t)i);
            }
        }
    }
    kr_glb_append_number(kr_glb_append(c->glb.root, "scenes"), "nodes", 0);
}

static kr_vec3 to_vector(struct aiVector3D v) {
    return kr_vec3_make(v.x, v.y, v.z);
}

// A glTF camera looks along -z, so it gets a node of its own that turns it.
static void convert_camera(kr_converter *c, const struct aiCamera *camera, size_t number) {
    cJSON *json = kr_glb_append(c->glb.root, "cameras");
    double aspect = camera->mAspect > 0 ? camera->mAspect : 1;
    kr_glb_set_text(json, "name", camera->mName.data);
    kr_glb_set_text(json, "type", "perspective");
    kr_glb_set_number(kr_glb_object(json, "perspective"), "yfov",
                      2 * atan(tan(camera->mHorizontalFOV / 2.0) / aspect));
    int32_t parent = kr_name_index_find(&c->nodes_by_name, camera->mName.data);
    if (parent < 0) {
        return;
    }
    kr_vec3 z = kr_vec3_unit(kr_vec3_scale(to_vector(camera->mLookAt), -1));
    kr_vec3 x = kr_vec3_unit(kr_vec3_cross(to_vector(camera->mUp), z));
    kr_vec3 y = kr_vec3_cross(z, x);
    char *name = kr_text_format("%s.lens", camera->mName.data);
    kr_affine matrix = {{{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}},
                        to_vector(camera->mPosition)};
    size_t lens = add_node(c, NULL, name, matrix);
    free(name);
    kr_glb_set_index(c->nodes.items[lens].json, "camera", number);
    kr_glb_append_number(c->nodes.items[parent].json, "children", (double)lens);
}

kr_bytes kr_convert_scene(kr_converter *converter) {
    const struct aiScene *scene = converter->scene;
    converter->glb = kr_glb_start();
    convert_nodes(converter);
    kr_convert_materials(converter);
    kr_convert_meshes(converter);
    kr_convert_animations(converter);
    for (unsigned i = 0; i < scene->mNumCameras; i++) {
        convert_camera(converter, scene->mCameras[i], i);
    }
    if (scene->mNumLights > 0) { // their units differ from one exporter to the next
        kr_convert_leave_out(converter, "its lights");
    }
    return kr_glb_finish(&converter->glb);
}
