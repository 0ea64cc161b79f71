// Takes the bytes for all that the helper program says, and reads the model that they end with.
#include "fuzz_mesh.h"
#include "import/gltf/gltf.h"
#include "import/helper/client.h"

#include <sys/socket.h>

// Less than a socket holds.
enum { LONGEST = 1 << 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int ends[2];
    if (size > LONGEST) {
        return 0;
    }
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0 ||
        write(ends[1], data, size) != (ssize_t)size || shutdown(ends[1], SHUT_WR) != 0) {
        abort();
    }
    model_trial trial;
    kr_import import;
    open_trial(&trial, "fbx", "model", sizeof "model");
    kr_import_open(&import, &trial.source, &trial.finder, &trial.file);
    kr_connection connection = {ends[0], 0.2}; // nobody reads the answers, so they may back up
    kr_bytes glb;
    if (kr_helper_converse(&import, &connection, "a.fbx", (kr_bytes){trial.source.text, 1}, &glb)) {
        kr_gltf_read_converted(&import, glb);
        free(glb.data);
    } else {
        kr_import_fail(&import, "the helper broke off");
    }
    close_trial(&trial, kr_import_close(&import));
    close(ends[0]);
    close(ends[1]);
    return 0;
}
