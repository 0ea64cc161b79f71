// A program that links this file is its own helper, so a copy of it needs no other file. Started
// under the helper's name, it serves before `main` would run.
#include "import/helper/client.h"
#include "import/helper/server.h"

#include <errno.h>
#include <string.h>

__attribute__((constructor)) static void serve_if_asked(void) {
    if (strcmp(program_invocation_name, KR_HELPER_NAME) == 0) {
        kr_helper_serve();
    }
    kr_helper_use_own_program();
}
