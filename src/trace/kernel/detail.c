// Surfaces that differ from their material's plain terms: by maps, noise, alpha or the side seen.
#include "trace/kernel/whitted.h"
#include "trace/phong.h"

static void set_terms_of_lane(phong_terms *terms, unsigned lane, const kr_phong_point *point) {
    set_lane(&terms->emitted, lane, point->emitted);
    set_lane(&terms->ambient, lane, point->ambient);
    set_lane(&terms->diffuse, lane, point->diffuse);
    set_lane(&terms->specular, lane, point->specular);
    set_lane(&terms->transparent, lane, point->transparent);
    terms->shininess[lane] = (float)point->shininess;
    terms->any_shiny |= kr_vec3_largest(point->specular) > 0;
    terms->any_glass |= kr_vec3_largest(point->transparent) > 0;
}

floats add_detail(const whitted_state *state, shading *shaded, size_t p, phong_terms *terms) {
    const kr_trace_moment *moment = state->trace.moment;
    interactions *at = &shaded->met.at[p];
    const triples *view = &shaded->arriving->packets[p].direction;
    spots covered = find_spots(*view, beam_width(state, shaded, p), at);
    triples true_normal = true_normal_of(at);
    floats alphas = splat(1);
    FOR_EACH_LANE(lane, lanes_of(shaded->met.set, p)) {
        const kr_trace_material *material = &moment->materials[at->material[lane]];
        const kr_mesh *mesh = kr_trace_mesh_of(moment, (uint32_t)shaded->found[p].item[lane]);
        if (!material->has_detail && !(mesh && mesh->colours)) {
            continue;
        }
        kr_trace_hit hit = get_hit(&shaded->found[p], &covered, lane);
        kr_phong_point point =
            kr_phong_at(moment, (uint32_t)at->material[lane], &hit, get_lane(&at->normal, lane));
        set_terms_of_lane(terms, lane, &point);
        // Traversal has cut a mesh's holes already, and more sharply than a filtered alpha would.
        bool is_cut = mesh && material->source->alpha_mode == KR_ALPHA_MASK;
        alphas[lane] = is_cut ? 1 : (float)point.alpha;
        if (material->bends_normal) {
            shaded->met.may_be_smooth = true;
            set_lane(&at->normal, lane,
                     kr_trace_keep_normal_valid(point.normal, get_lane(&true_normal, lane),
                                                get_lane(view, lane)));
        }
    }
    return alphas;
}

void face_the_rays(const kr_trace_moment *moment, shading *shaded, size_t p) {
    interactions *at = &shaded->met.at[p];
    // The normals say which side is the front, since a course's triangles may be wound either way.
    floats along = dot(at->clearance, shaded->arriving->packets[p].direction);
    mask behind = flip_by(along, dot(at->clearance, at->normal)) > 0;
    FOR_EACH_LANE(lane, behind & lanes_of(shaded->met.set, p)) {
        if (moment->materials[at->material[lane]].is_two_sided) {
            set_lane(&at->normal, lane, kr_vec3_scale(get_lane(&at->normal, lane), -1));
        }
    }
}
