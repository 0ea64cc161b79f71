#include "backend/backend.h"

#define ADDRESS(name) &kr_##name##_backend,
#define NAME(name) #name,

const kr_backend *const kr_backends[] = {KR_BACKENDS(ADDRESS)};
const char *const kr_backend_names[] = {KR_BACKENDS(NAME) NULL};

static size_t count_tiles(int pixels, int tile) {
    return (size_t)((pixels + tile - 1) / tile);
}

size_t kr_tiling_count(kr_tiling tiling) {
    return count_tiles(tiling.width, tiling.tile_width) *
           count_tiles(tiling.height, tiling.tile_height);
}

kr_rectangle kr_tiling_tile(kr_tiling tiling, size_t index) {
    size_t columns = count_tiles(tiling.width, tiling.tile_width);
    kr_rectangle tile = {.x = (int)(index % columns) * tiling.tile_width,
                         .y = (int)(index / columns) * tiling.tile_height};
    tile.width = (int)kr_min(tiling.tile_width, tiling.width - tile.x);
    tile.height = (int)kr_min(tiling.tile_height, tiling.height - tile.y);
    return tile;
}
