#include "media/picture_header.h"

#include <string.h>

// These two give 0 for a number that is past the end.
static int64_t big_endian(kr_bytes bytes, size_t offset, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size && offset + size <= bytes.size; i++) {
        value = value << 8 | (uint8_t)bytes.data[offset + i];
    }
    return value;
}

static int64_t little_endian(kr_bytes bytes, size_t offset, size_t size) {
    uint32_t value = 0;
    for (size_t i = size; i > 0 && offset + size <= bytes.size; i--) {
        value = value << 8 | (uint8_t)bytes.data[offset + i - 1];
    }
    return value;
}

static bool has_text(kr_bytes bytes, size_t offset, const char *text) {
    return offset + strlen(text) <= bytes.size &&
           memcmp(bytes.data + offset, text, strlen(text)) == 0;
}

// JPEG's markers are in table B.1 of ITU-T T.81.
enum { JPEG_FIRST_RESTART = 0xD0, JPEG_END = 0xD9, JPEG_FIRST_FRAME = 0xC0 };

static bool starts_jpeg_frame(int64_t marker) {
    return (marker & 0xF0) == JPEG_FIRST_FRAME && marker != 0xC4 && marker != 0xC8 &&
           marker != 0xCC;
}

static const char *rare_jpeg_kind(int64_t marker, int64_t height) {
    if (marker & 8) {
        return "an arithmetic-coded JPEG";
    }
    if (marker & 4) {
        return "a hierarchical JPEG";
    }
    return height == 0 ? "a JPEG that states its height at its end" : NULL;
}

// Walks to the end marker, since the decoder fills in a cut-off file without complaint. Thumbnails
// are inside segments, and whatever a camera appends comes after the end.
static kr_picture_header read_jpeg(kr_bytes bytes) {
    kr_picture_header header = {AV_CODEC_ID_MJPEG, .is_cut_off = true};
    for (size_t at = 2; at + 1 < bytes.size && header.is_cut_off;) {
        int64_t marker = (uint8_t)bytes.data[at + 1];
        bool has_length = marker >= JPEG_FIRST_FRAME && marker != 0xFF &&
                          (marker < JPEG_FIRST_RESTART || marker > JPEG_END);
        if (bytes.data[at] != '\xFF' || !has_length) {
            header.is_cut_off = bytes.data[at] != '\xFF' || marker != JPEG_END;
            at++;
            continue;
        }
        if (starts_jpeg_frame(marker) && header.width == 0) {
            header.height = big_endian(bytes, at + 5, 2);
            header.width = big_endian(bytes, at + 7, 2);
            header.rare_kind = rare_jpeg_kind(marker, header.height);
        }
        at += 2 + (size_t)big_endian(bytes, at + 2, 2);
    }
    return header;
}

static const char *rare_bmp_kind(int64_t compression, int64_t depth) {
    if (compression == 3 || compression == 6) {
        return "a BMP with unusual bit fields";
    }
    if (compression == 4 || compression == 5) {
        return "a BMP that holds a JPEG or PNG";
    }
    return depth == 2 || depth == 64 ? "a BMP with 2 or 64 bits a pixel" : NULL;
}

static kr_picture_header read_bmp(kr_bytes bytes) {
    if (little_endian(bytes, 14, 4) == 12) { // OS/2's short header
        return (kr_picture_header){AV_CODEC_ID_BMP, .width = little_endian(bytes, 18, 2),
                                   .height = little_endian(bytes, 20, 2)};
    }
    // The stated size is often wrong in files that are whole, so it only chooses the message.
    bool is_short = little_endian(bytes, 2, 4) > (int64_t)bytes.size;
    const char *kind = rare_bmp_kind(little_endian(bytes, 30, 4), little_endian(bytes, 28, 2));
    // Rows from the top have a negative height.
    return (kr_picture_header){
        AV_CODEC_ID_BMP, .width = llabs((int32_t)little_endian(bytes, 18, 4)),
        .height = llabs((int32_t)little_endian(bytes, 22, 4)), .rare_kind = is_short ? NULL : kind};
}

// The layout is in RFC 9649.
static kr_picture_header read_webp(kr_bytes bytes) {
    kr_picture_header header = {AV_CODEC_ID_WEBP,
                                .is_cut_off = little_endian(bytes, 4, 4) + 8 > (int64_t)bytes.size};
    if (has_text(bytes, 12, "VP8X")) {
        header.width = little_endian(bytes, 24, 3) + 1;
        header.height = little_endian(bytes, 27, 3) + 1;
        header.rare_kind = little_endian(bytes, 20, 1) & 2 ? "an animated WebP" : NULL;
    } else if (has_text(bytes, 12, "VP8L")) {
        header.width = (little_endian(bytes, 21, 4) & 0x3FFF) + 1;
        header.height = (little_endian(bytes, 21, 4) >> 14 & 0x3FFF) + 1;
    } else {
        header.width = little_endian(bytes, 26, 2) & 0x3FFF;
        header.height = little_endian(bytes, 28, 2) & 0x3FFF;
    }
    return header;
}

// TGA has no signature, so a file is taken for one if every field of its header makes sense.
static kr_picture_header read_tga(kr_bytes bytes) {
    enum { HEADER_BYTES = 18, RUN_LENGTH_CODED = 8 };
    int64_t has_palette = little_endian(bytes, 1, 1);
    int64_t type = little_endian(bytes, 2, 1) & ~RUN_LENGTH_CODED;
    int64_t depth = little_endian(bytes, 16, 1);
    kr_picture_header header = {AV_CODEC_ID_TARGA, .width = little_endian(bytes, 12, 2),
                                .height = little_endian(bytes, 14, 2)};
    bool is_tga = bytes.size >= HEADER_BYTES && has_palette <= 1 && type >= 1 && type <= 3 &&
                  (depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32) &&
                  header.width > 0 && header.height > 0;
    return is_tga ? header : (kr_picture_header){.codec = AV_CODEC_ID_NONE};
}

kr_picture_header kr_picture_header_read(kr_bytes bytes) {
    if (has_text(bytes, 0, "\x89PNG")) {
        return (kr_picture_header){AV_CODEC_ID_PNG, .width = big_endian(bytes, 16, 4),
                                   .height = big_endian(bytes, 20, 4)};
    }
    if (has_text(bytes, 0, "BM")) {
        return read_bmp(bytes);
    }
    if (has_text(bytes, 0, "\xFF\xD8")) {
        return read_jpeg(bytes);
    }
    if (has_text(bytes, 0, "RIFF") && has_text(bytes, 8, "WEBP")) {
        return read_webp(bytes);
    }
    return read_tga(bytes);
}
