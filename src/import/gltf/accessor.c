#include "import/gltf/accessor.h"

#include "base/limits.h"
#include "import/bytes.h"
#include "import/gltf/buffer.h"

// In bytes, or 0 for an unknown type.
static size_t component_size(size_t type) {
    switch (type) {
    case KR_GLTF_BYTE:
    case KR_GLTF_UNSIGNED_BYTE:
        return 1;
    case KR_GLTF_SHORT:
    case KR_GLTF_UNSIGNED_SHORT:
        return 2;
    case KR_GLTF_UNSIGNED_INT:
    case KR_GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static double read_component(const char *bytes, size_t type, bool is_normalized) {
    if (type == KR_GLTF_FLOAT) {
        return kr_real_from_bits(kr_little_endian(bytes, 4), 4);
    }
    size_t size = component_size(type);
    uint64_t bits = kr_little_endian(bytes, size);
    uint64_t most = ((uint64_t)1 << 8 * size) - 1;
    if (type == KR_GLTF_BYTE || type == KR_GLTF_SHORT) {
        double value = kr_signed_from_bits(bits, size);
        return is_normalized ? kr_max(-1, value / (double)(most >> 1)) : value;
    }
    return is_normalized ? (double)bits / (double)most : (double)bits;
}

static size_t sparse_index(const kr_gltf_accessor *accessor, size_t position) {
    const kr_gltf_elements *indices = &accessor->sparse_indices;
    return kr_little_endian(indices->bytes + position * indices->stride,
                            component_size(indices->type));
}

// NULL if the element is zero.
static const char *find_element(const kr_gltf_accessor *accessor, size_t index) {
    size_t low = 0;
    for (size_t high = accessor->sparse_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sparse_index(accessor, middle) < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < accessor->sparse_count && sparse_index(accessor, low) == index) {
        return accessor->sparse_values.bytes + low * accessor->sparse_values.stride;
    }
    return accessor->dense.bytes ? accessor->dense.bytes + index * accessor->dense.stride : NULL;
}

bool kr_gltf_read_element(const kr_gltf_accessor *accessor, size_t index, double *numbers) {
    const char *bytes = find_element(accessor, index);
    size_t type = accessor->dense.type;
    size_t size = component_size(type);
    bool is_finite = true;
    for (size_t i = 0; i < accessor->width; i++) {
        numbers[i] = bytes ? read_component(bytes + i * size, type, accessor->is_normalized) : 0;
        is_finite &= fabs(numbers[i]) <= KR_MAX_MAGNITUDE;
    }
    return is_finite;
}

void kr_gltf_read_finite(const kr_gltf *gltf, const kr_gltf_accessor *accessor, size_t index,
                         double *numbers) {
    if (!kr_gltf_read_element(accessor, index, numbers)) {
        kr_gltf_fail(gltf, accessor->json,
                     "has a number in element %zu that is not finite, or is past the limit of 1e30",
                     index);
        memset(numbers, 0, accessor->width * sizeof *numbers);
    }
}

// `part` is an accessor, or the indices or values of a sparse one.
static kr_gltf_elements locate(kr_gltf *gltf, const cJSON *part, size_t type, size_t count,
                               size_t width) {
    const cJSON *view =
        kr_gltf_item(gltf, KR_GLTF_BUFFER_VIEWS, kr_json_member(part, "bufferView"));
    size_t size = width * component_size(type);
    size_t stride = kr_gltf_size(gltf, view, "byteStride", 0);
    size_t offset = kr_gltf_size(gltf, part, "byteOffset", 0);
    kr_gltf_elements elements = {.stride = stride > 0 ? stride : size, .type = type};
    kr_bytes bytes = kr_gltf_view_bytes(gltf, view);
    if (size == 0) {
        kr_gltf_fail(gltf, part, "has no known 'componentType'");
    } else if (elements.stride < size) {
        kr_gltf_fail(gltf, part, "has elements of %zu bytes, but a stride of %zu", size, stride);
    } else if (bytes.data && count > 0) {
        size_t end = offset + (count - 1) * elements.stride + size;
        if (end > bytes.size) {
            kr_gltf_fail(gltf, part, "ends at byte %zu, but its buffer view has %zu", end,
                         bytes.size);
        } else {
            elements.bytes = bytes.data + offset;
        }
    }
    return elements;
}

static void check_sparse(kr_gltf *gltf, const cJSON *sparse, kr_gltf_accessor *accessor) {
    const cJSON *indices = kr_gltf_object(gltf, sparse, "indices");
    const cJSON *values = kr_gltf_object(gltf, sparse, "values");
    size_t count = kr_gltf_size(gltf, sparse, "count", 0);
    if (count == 0 || !kr_gltf_spend(gltf, count)) {
        return;
    }
    accessor->sparse_indices =
        locate(gltf, indices, kr_gltf_size(gltf, indices, "componentType", 0), count, 1);
    accessor->sparse_values = locate(gltf, values, accessor->dense.type, count, accessor->width);
    if (!accessor->sparse_indices.bytes || !accessor->sparse_values.bytes) {
        kr_gltf_fail(gltf, sparse, "needs a buffer view for its indices and for its values");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t index = sparse_index(accessor, i);
        if (index >= accessor->count || (i > 0 && index <= sparse_index(accessor, i - 1))) {
            kr_gltf_fail(gltf, indices, "must increase, and stay below %zu", accessor->count);
            return;
        }
    }
    accessor->sparse_count = count;
}

// Nothing that is read is of the smaller matrix types, so their widths match no use.
static void check_accessor(kr_gltf *gltf, const cJSON *json, kr_gltf_accessor *accessor) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                        "MAT2",   "MAT3", "MAT4", NULL};
    static const size_t widths[] = {1, 2, 3, 4, 9, 9, KR_GLTF_WIDEST};
    kr_gltf_require(gltf, json, "type");
    kr_gltf_require(gltf, json, "count");
    *accessor = (kr_gltf_accessor){.json = json,
                                   .count = kr_gltf_size(gltf, json, "count", 0),
                                   .width = widths[kr_gltf_choice(gltf, json, "type", types)],
                                   .is_normalized = kr_gltf_flag(json, "normalized")};
    accessor->dense = locate(gltf, json, kr_gltf_size(gltf, json, "componentType", 0),
                             accessor->count, accessor->width);
    if (!accessor->dense.bytes) { // no buffer bounds its count
        kr_gltf_spend(gltf, accessor->count);
    }
    check_sparse(gltf, kr_gltf_object(gltf, json, "sparse"), accessor);
}

kr_gltf_accessors kr_gltf_accessors_of(kr_gltf *gltf) {
    return (kr_gltf_accessors){gltf,
                               KR_NEW(kr_gltf_accessor, gltf->lists[KR_GLTF_ACCESSORS].count)};
}

const kr_gltf_accessor *kr_gltf_accessor_at(const kr_gltf_accessors *accessors, const cJSON *index,
                                            size_t least_width, size_t most_width) {
    kr_gltf *gltf = accessors->gltf;
    size_t number = kr_gltf_index(gltf, KR_GLTF_ACCESSORS, index);
    if (number == KR_GLTF_NONE || !kr_gltf_is_sound(gltf)) {
        return NULL;
    }
    kr_gltf_accessor *accessor = &accessors->items[number];
    if (!accessor->json) {
        check_accessor(gltf, gltf->lists[KR_GLTF_ACCESSORS].items[number], accessor);
    }
    if (accessor->width < least_width || accessor->width > most_width) {
        kr_gltf_fail(gltf, index,
                     "needs %zu number%s an element, which accessors[%zu] does not have",
                     most_width, kr_plural(most_width), number);
    }
    return kr_gltf_is_sound(gltf) ? accessor : NULL;
}
