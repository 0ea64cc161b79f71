// Triangles over a grid of vertices. Seen from the front, its rows run from the top, and each row
// from the left.
#ifndef KR_GEOM_GRID_H
#define KR_GEOM_GRID_H

#include "geom/mesh.h"

typedef struct {
    kr_triangle lower, upper; // each has the edge of its name; they share the falling diagonal
} kr_grid_cell;

// The cell whose top left vertex is `corner`, in a grid with `columns` vertices a row.
static inline kr_grid_cell kr_grid_cell_at(size_t corner, size_t columns, uint32_t material) {
    uint32_t top = (uint32_t)corner;
    uint32_t bottom = (uint32_t)(corner + columns);
    return (kr_grid_cell){{{top, bottom, bottom + 1}, material},
                          {{top, bottom + 1, top + 1}, material}};
}

#endif
