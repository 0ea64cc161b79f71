#include "export/bitmap.h"

enum { FILE_HEADER_BYTES = 14, INFO_HEADER_BYTES = 40 };

static void put_number(char *at, size_t value) {
    for (int i = 0; i < 4; i++) {
        at[i] = (char)(value >> 8 * i);
    }
}

kr_bytes kr_bitmap_encode(const kr_picture *picture) {
    size_t row_bytes = (kr_picture_row_bytes(picture) + 3) / 4 * 4;
    size_t start = FILE_HEADER_BYTES + INFO_HEADER_BYTES;
    size_t size = start + row_bytes * (size_t)picture->height;
    char *bytes = KR_NEW(char, size + 1);
    bytes[0] = 'B';
    bytes[1] = 'M';
    put_number(bytes + 2, size);
    put_number(bytes + 10, start);
    put_number(bytes + 14, INFO_HEADER_BYTES);
    put_number(bytes + 18, (size_t)picture->width);
    put_number(bytes + 22, (size_t)picture->height);
    bytes[26] = 1;  // plane
    bytes[28] = 24; // bits a pixel
    put_number(bytes + 34, size - start);
    // Rows run from the bottom, and a pixel is blue, green, red.
    for (int y = 0; y < picture->height; y++) {
        char *row = bytes + start + row_bytes * (size_t)(picture->height - 1 - y);
        for (int x = 0; x < picture->width; x++) {
            for (int c = 0; c < 3; c++) {
                row[3 * x + c] = (char)kr_picture_at(picture, x, y)[2 - c];
            }
        }
    }
    return (kr_bytes){bytes, size};
}
