// The sixteen numbers of a matrix in a file.
#ifndef KR_FORMAT_MATRIX_H
#define KR_FORMAT_MATRIX_H

#include "math/affine.h"

typedef enum { KR_BY_ROWS, KR_BY_COLUMNS } kr_matrix_order;

static inline double kr_matrix_entry(const double *numbers, kr_matrix_order order, int row,
                                     int column) {
    return numbers[order == KR_BY_ROWS ? 4 * row + column : 4 * column + row];
}

// Ignores the bottom row.
static inline kr_affine kr_matrix_to_affine(const double *numbers, kr_matrix_order order) {
    kr_affine map;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            map.linear.at[row][column] = kr_matrix_entry(numbers, order, row, column);
        }
        map.translation.at[row] = kr_matrix_entry(numbers, order, row, 3);
    }
    return map;
}

// Whether the bottom row is 0 0 0 1, as far as six written digits can say.
static inline bool kr_matrix_is_affine(const double *numbers, kr_matrix_order order) {
    for (int column = 0; column < 4; column++) {
        if (fabs(kr_matrix_entry(numbers, order, 3, column) - (column == 3)) > 1e-5) {
            return false;
        }
    }
    return true;
}

#endif
