#include "base/memory.h"
#include "media/hdr/exr_file.h"

#include <openexr.h>
#include <string.h>

// Higher levels take twice the time to save a few per cent.
enum { ZIP_LEVEL = 2 };

// The table of chunks is written last, at its place near the start.
static int64_t write_bytes(KR_UNUSED exr_const_context_t context, void *user, const void *buffer,
                           uint64_t size, uint64_t offset,
                           KR_UNUSED exr_stream_error_func_ptr_t report) {
    kr_text *file = user;
    while (file->length < offset + size) {
        static const char zeros[4096];
        size_t lacking = offset + size - file->length;
        kr_text_append_bytes(file, zeros, lacking < sizeof zeros ? lacking : sizeof zeros);
    }
    if (size > 0) {
        memcpy(file->bytes + offset, buffer, size);
    }
    return (int64_t)size;
}

static bool add_text(exr_context_t context, const char *name, const char *text) {
    return !text || exr_attr_set_string(context, 0, name, text) == EXR_ERR_SUCCESS;
}

static bool write_header(exr_context_t context, const kr_exr_image *image) {
    static const char *const names[] = {"R", "G", "B", "A"};
    const kr_plane *plane = &image->plane;
    int part;
    bool written = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part) == EXR_ERR_SUCCESS &&
                   exr_initialize_required_attr_simple(context, 0, plane->width, plane->height,
                                                       EXR_COMPRESSION_ZIP) == EXR_ERR_SUCCESS &&
                   exr_set_zip_compression_level(context, 0, ZIP_LEVEL) == EXR_ERR_SUCCESS;
    bool is_grey = plane->channels == 1;
    int count = plane->channels == 4 && !image->has_alpha ? 3 : plane->channels;
    for (int c = 0; written && c < count; c++) {
        written = exr_add_channel(context, 0, is_grey ? "Y" : names[c],
                                  is_grey ? EXR_PIXEL_FLOAT : EXR_PIXEL_HALF,
                                  EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1) == EXR_ERR_SUCCESS;
    }
    return written && add_text(context, KR_EXR_STAMP_KEY, image->stamp) &&
           add_text(context, KR_EXR_TONE_KEY, image->tone) &&
           exr_write_header(context) == EXR_ERR_SUCCESS;
}

static void point_at_row(exr_encode_pipeline_t *encoder, const kr_plane *plane, int y) {
    static const char letters[] = "RGBAY";
    for (int i = 0; i < encoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder->channels[i];
        ptrdiff_t c = (strchr(letters, channel->channel_name[0]) - letters) % 4;
        channel->encode_from_ptr = (const uint8_t *)(kr_plane_at(plane, 0, y) + c);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = plane->channels * (int)sizeof(float);
        channel->user_line_stride = plane->width * channel->user_pixel_stride;
    }
}

static bool write_chunk(exr_context_t context, const kr_plane *plane, int y) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    bool written = exr_write_scanline_chunk_info(context, 0, y, &chunk) == EXR_ERR_SUCCESS &&
                   exr_encoding_initialize(context, 0, &chunk, &encoder) == EXR_ERR_SUCCESS;
    if (written) {
        point_at_row(&encoder, plane, y);
        written = exr_encoding_choose_default_routines(context, 0, &encoder) == EXR_ERR_SUCCESS &&
                  exr_encoding_run(context, 0, &encoder) == EXR_ERR_SUCCESS;
    }
    exr_encoding_destroy(context, &encoder);
    return written;
}

kr_bytes kr_exr_write(const kr_exr_image *image) {
    kr_text file = {0};
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.user_data = &file;
    start.write_fn = write_bytes;
    exr_context_t context;
    if (exr_start_write(&context, "memory", EXR_WRITE_FILE_DIRECTLY, &start) != EXR_ERR_SUCCESS) {
        return (kr_bytes){0};
    }
    int rows = 0;
    bool written = write_header(context, image) &&
                   exr_get_scanlines_per_chunk(context, 0, &rows) == EXR_ERR_SUCCESS;
    for (int y = 0; written && y < image->plane.height; y += rows) {
        written = write_chunk(context, &image->plane, y);
    }
    if (exr_finish(&context) != EXR_ERR_SUCCESS || !written) {
        free(file.bytes);
        return (kr_bytes){0};
    }
    return (kr_bytes){file.bytes, file.length};
}
