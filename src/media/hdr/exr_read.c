#include "base/memory.h"
#include "display/half.h"
#include "media/hdr/exr_file.h"
#include "media/hdr/exr_lossy.h"

#include <OpenEXRConfig.h>
#include <openexr.h>

// A chunk is unpacked whole, with the channels that are of no use too.
enum { MOST_CHANNELS = 64, MOST_CHUNK_BYTES = 1 << 29 };

typedef struct {
    exr_context_t context;
    exr_attr_box2i_t window;
    int sources[4]; // the file's channel for each of ours; -1 for none
    bool is_tiled, is_layered;
    int chunk_width, chunk_height;
    exr_decode_pipeline_t decoder;
    bool has_decoder;
} reader;

bool kr_exr_has_signature(kr_bytes bytes) {
    return strncmp(bytes.data, "\x76\x2F\x31\x01", 4) == 0;
}

static int64_t read_bytes(KR_UNUSED exr_const_context_t context, void *user, void *buffer,
                          uint64_t size, uint64_t offset,
                          KR_UNUSED exr_stream_error_func_ptr_t report) {
    const kr_bytes *bytes = user;
    if (offset >= bytes->size || size == 0) {
        return 0;
    }
    size_t count = size < bytes->size - offset ? size : bytes->size - offset;
    memcpy(buffer, bytes->data + offset, count);
    return (int64_t)count;
}

static int64_t count_bytes(KR_UNUSED exr_const_context_t context, void *user) {
    return (int64_t)((const kr_bytes *)user)->size;
}

static void ignore_message(KR_UNUSED exr_const_context_t context, KR_UNUSED exr_result_t code,
                           KR_UNUSED const char *message) {
}

// Also finds "Layer.R", if there is no plain "R".
static int find_channel(const exr_attr_chlist_t *list, char letter) {
    int found = -1;
    for (int i = list->num_channels - 1; i >= 0; i--) {
        const exr_attr_string_t *name = &list->entries[i].name;
        if (name->length == 1 && name->str[0] == letter) {
            return i;
        }
        if (name->length > 2 && name->str[name->length - 1] == letter &&
            name->str[name->length - 2] == '.') {
            found = i;
        }
    }
    return found;
}

static kr_hdr_result choose_channels(reader *r, kr_hdr_reading *reading) {
    const exr_attr_chlist_t *list;
    if (exr_get_channels(r->context, 0, &list) != EXR_ERR_SUCCESS) {
        return KR_HDR_DAMAGED;
    }
    if (list->num_channels > MOST_CHANNELS) {
        return kr_hdr_refuse(reading, "has more than 64 channels; save only its colours");
    }
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1) {
            return kr_hdr_refuse(reading, "has subsampled channels; save it as RGB");
        }
    }
    for (int c = 0; c < 4; c++) {
        r->sources[c] = find_channel(list, "RGBA"[c]);
    }
    if (r->sources[0] < 0 || r->sources[1] < 0 || r->sources[2] < 0) {
        r->sources[0] = r->sources[1] = r->sources[2] = find_channel(list, 'Y');
    }
    if (r->sources[0] < 0) {
        return kr_hdr_refuse(reading, "has no channels R, G and B, nor Y");
    }
    r->is_layered = list->entries[r->sources[0]].name.length > 1;
    return KR_HDR_READ;
}

static kr_hdr_result read_layout(reader *r, kr_hdr_reading *reading) {
    exr_storage_t storage;
    if (exr_get_storage(r->context, 0, &storage) != EXR_ERR_SUCCESS ||
        exr_get_data_window(r->context, 0, &r->window) != EXR_ERR_SUCCESS) {
        return KR_HDR_DAMAGED;
    }
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED) {
        return kr_hdr_refuse(reading, "is a deep picture; flatten it");
    }
    reading->width = (int64_t)r->window.max.x - r->window.min.x + 1;
    reading->height = (int64_t)r->window.max.y - r->window.min.y + 1;
    kr_hdr_result result = kr_hdr_check_size(reading);
    if (result != KR_HDR_READ) {
        return result;
    }
    r->is_tiled = storage == EXR_STORAGE_TILED;
    r->chunk_width = (int)reading->width;
    exr_result_t found =
        r->is_tiled ? exr_get_tile_sizes(r->context, 0, 0, 0, &r->chunk_width, &r->chunk_height)
                    : exr_get_scanlines_per_chunk(r->context, 0, &r->chunk_height);
    if (found != EXR_ERR_SUCCESS || r->chunk_width < 1 || r->chunk_height < 1) {
        return KR_HDR_DAMAGED;
    }
    return choose_channels(r, reading);
}

// This fails if the chunk does not lie inside the file.
static bool find_chunk(const reader *r, int x, int y, exr_chunk_info_t *chunk) {
    exr_result_t result =
        r->is_tiled ? exr_read_tile_chunk_info(r->context, 0, x / r->chunk_width,
                                               y / r->chunk_height, 0, 0, chunk)
                    : exr_read_scanline_chunk_info(r->context, 0, r->window.min.y + y, chunk);
    return result == EXR_ERR_SUCCESS && chunk->unpacked_size <= MOST_CHUNK_BYTES &&
           chunk->packed_size > 0 && chunk->packed_size <= chunk->unpacked_size &&
           (chunk->compression != EXR_COMPRESSION_NONE ||
            chunk->packed_size == chunk->unpacked_size);
}

static float read_value(const uint8_t *bytes, uint16_t type) {
    if (type == EXR_PIXEL_HALF) {
        return kr_half_to_float((uint16_t)(bytes[0] | bytes[1] << 8));
    }
    uint32_t bits =
        bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    float value;
    memcpy(&value, &bits, sizeof value);
    return type == EXR_PIXEL_UINT ? (float)bits : value;
}

// Each row of a chunk holds its channels one after another.
static void unpack_chunk(const reader *r, int left, int top, const kr_plane *plane) {
    const exr_decode_pipeline_t *d = &r->decoder;
    const uint8_t *bytes = d->unpacked_buffer;
    for (int y = 0; y < d->chunk.height; y++) {
        for (int source = 0; source < d->channel_count; source++) {
            size_t size = (size_t)d->channels[source].bytes_per_element;
            for (int c = 0; c < plane->channels; c++) {
                for (int x = 0; r->sources[c] == source && x < d->chunk.width; x++) {
                    kr_plane_at(plane, left + x, top + y)[c] =
                        read_value(bytes + size * (size_t)x, d->channels[source].data_type);
                }
            }
            bytes += size * (size_t)d->chunk.width;
        }
    }
}

static bool decode_chunk(reader *r, const exr_chunk_info_t *chunk, int x, int y,
                         const kr_plane *plane) {
    exr_result_t result = r->has_decoder
                              ? exr_decoding_update(r->context, 0, chunk, &r->decoder)
                              : exr_decoding_initialize(r->context, 0, chunk, &r->decoder);
    r->has_decoder = true;
    if (result != EXR_ERR_SUCCESS || chunk->width > plane->width - x ||
        chunk->height > plane->height - y ||
        exr_decoding_choose_default_routines(r->context, 0, &r->decoder) != EXR_ERR_SUCCESS) {
        return false;
    }
    // The library is asked only to decompress, since it is given nowhere to put the channels.
    r->decoder.unpack_and_convert_fn = NULL;
    if (exr_decoding_run(r->context, 0, &r->decoder) != EXR_ERR_SUCCESS) {
        return false;
    }
    unpack_chunk(r, x, y, plane);
    return true;
}

// Without `plane`, it only checks that all are there.
static bool read_chunks(reader *r, const kr_hdr_reading *reading, const kr_plane *plane) {
    for (int64_t y = 0; y < reading->height; y += r->chunk_height) {
        for (int64_t x = 0; x < reading->width; x += r->chunk_width) {
            exr_chunk_info_t chunk;
            if (!find_chunk(r, (int)x, (int)y, &chunk) ||
                (plane && !decode_chunk(r, &chunk, (int)x, (int)y, plane))) {
                return false;
            }
        }
    }
    return true;
}

static char *copy_attribute(const reader *r, const char *name) {
    int32_t length;
    const char *text;
    if (exr_attr_get_string(r->context, 0, name, &length, &text) != EXR_ERR_SUCCESS || !text) {
        return NULL;
    }
    return kr_text_copy(text, (size_t)length);
}

static kr_hdr_result read_image(reader *r, kr_bytes bytes, int channels, kr_hdr_reading *reading,
                                kr_exr_image *image) {
    kr_hdr_result result = read_layout(r, reading);
    if (result != KR_HDR_READ) {
        return result;
    }
    exr_compression_t compression;
    if (exr_get_compression(r->context, 0, &compression) != EXR_ERR_SUCCESS ||
        !read_chunks(r, reading, NULL)) {
        return KR_HDR_DAMAGED;
    }
    image->plane = kr_plane_create((int)reading->width, (int)reading->height, channels);
    image->has_alpha = channels == 4 && r->sources[3] >= 0;
    image->stamp = copy_attribute(r, KR_EXR_STAMP_KEY);
    image->tone = copy_attribute(r, KR_EXR_TONE_KEY);
    bool is_dwa = compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB;
    if (is_dwa && OPENEXR_VERSION_MAJOR == 3 && OPENEXR_VERSION_MINOR == 1) {
        if (r->is_layered) {
            return kr_hdr_refuse(reading,
                                 "has its colours in a layer under DWA; save it as ZIP or PIZ");
        }
        return kr_exr_read_lossy(bytes, r->window.min.x, r->window.min.y, reading, &image->plane);
    }
    return read_chunks(r, reading, &image->plane) ? KR_HDR_READ : KR_HDR_DAMAGED;
}

kr_hdr_result kr_exr_read(kr_bytes bytes, int channels, kr_hdr_reading *reading,
                          kr_exr_image *image) {
    *image = (kr_exr_image){0};
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.error_handler_fn = ignore_message;
    start.user_data = &bytes;
    start.read_fn = read_bytes;
    start.size_fn = count_bytes;
    start.flags = EXR_CONTEXT_FLAG_STRICT_HEADER | EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    reader r = {0};
    if (exr_start_read(&r.context, "memory", &start) != EXR_ERR_SUCCESS) {
        return KR_HDR_DAMAGED;
    }
    kr_hdr_result result = read_image(&r, bytes, channels, reading, image);
    if (r.has_decoder) {
        exr_decoding_destroy(r.context, &r.decoder);
    }
    exr_finish(&r.context);
    return result;
}

void kr_exr_image_release(kr_exr_image *image) {
    kr_plane_release(&image->plane);
    free(image->stamp);
    free(image->tone);
    *image = (kr_exr_image){0};
}
