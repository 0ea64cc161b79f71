// Numbers as binary files store them, on a machine of any byte order.
#ifndef KR_IMPORT_BYTES_H
#define KR_IMPORT_BYTES_H

#include <stdint.h>
#include <string.h>

// Of 1 to 8 bytes.
static inline uint64_t kr_little_endian(const char *bytes, size_t size) {
    uint64_t value = 0;
    while (size-- > 0) {
        value = value << 8 | (unsigned char)bytes[size];
    }
    return value;
}

static inline uint64_t kr_big_endian(const char *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | (unsigned char)bytes[i];
    }
    return value;
}

// The two's complement number in the low `size` bytes, of at most 4.
static inline double kr_signed_from_bits(uint64_t bits, size_t size) {
    uint64_t range = (uint64_t)1 << (8 * size);
    return bits < range / 2 ? (double)bits : (double)bits - (double)range;
}

// The IEEE 754 number in the low `size` bytes, 4 or 8.
static inline double kr_real_from_bits(uint64_t bits, size_t size) {
    if (size == sizeof(float)) {
        float real = 0;
        memcpy(&real, &(uint32_t){(uint32_t)bits}, sizeof real);
        return real;
    }
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static inline void kr_store_little_endian(char *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (char)(value >> 8 * i & 0xFFU);
    }
}

#endif
