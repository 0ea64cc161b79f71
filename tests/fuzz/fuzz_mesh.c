// Reads an OBJ, PLY or STL file, as the first byte chooses. An OBJ is also its own .mtl file.
#include "fuzz_mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const endings[] = {"obj", "ply", "stl"};
    if (size == 0) {
        return 0;
    }
    model_trial trial;
    size_t format = data[0] % KR_COUNT(endings);
    open_trial(&trial, endings[format], data + 1, size - 1);
    if (format == 0) {
        write_companion("a.mtl", data + 1, size - 1);
    }
    close_trial(&trial, kr_mesh_file_load(&trial.source, &trial.finder, &trial.file));
    return 0;
}
