#include "base/shared_library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

kr_shared_library kr_shared_library_open(const char *name, const char *variable) {
    const char *chosen = variable ? getenv(variable) : NULL;
    kr_shared_library library = {.handle = dlopen(chosen && *chosen ? chosen : name, RTLD_LAZY)};
    if (!library.handle) {
        (void)snprintf(library.fault, sizeof library.fault, "%s", dlerror());
    }
    return library;
}

kr_library_function kr_shared_library_find(const kr_shared_library *library, const char *name) {
    void *symbol = library->handle ? dlsym(library->handle, name) : NULL;
    kr_library_function function = NULL;
    memcpy(&function, &symbol, sizeof function); // ISO C has no cast between the two
    return function;
}

kr_library_function kr_shared_library_require(kr_shared_library *library, const char *name) {
    kr_library_function function = kr_shared_library_find(library, name);
    if (!function && kr_shared_library_is_whole(library)) {
        (void)snprintf(library->fault, sizeof library->fault, "it has no function %s", name);
    }
    return function;
}
