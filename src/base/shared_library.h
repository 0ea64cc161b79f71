// Loads libraries at run time: those that are optional, or too slow to load in every run.
//
//     #define FUNCTIONS(F) F(deflate) F(inflate)
//     static struct { FUNCTIONS(KR_FUNCTION_POINTER) } zlib;
//     kr_shared_library library = kr_shared_library_open("libz.so.1", NULL);
//     #define BIND(name) KR_BIND_FUNCTION(&library, zlib, name);
//     FUNCTIONS(BIND)
//     if (!kr_shared_library_is_whole(&library)) { report library.fault }
#ifndef KR_BASE_SHARED_LIBRARY_H
#define KR_BASE_SHARED_LIBRARY_H

#include <stdbool.h>

// Cast it to the function's own type.
typedef void (*kr_library_function)(void);

// It is never unloaded, since libraries leave threads and exit handlers behind.
typedef struct {
    void *handle;    // NULL if it could not be loaded
    char fault[256]; // the first thing that went wrong, or ""
} kr_shared_library;

// `variable` may be NULL, or name an environment variable that holds a file to load instead.
kr_shared_library kr_shared_library_open(const char *name, const char *variable);

// These also search the libraries that it links. They give NULL if there is no such function, and
// `require` then records a fault.
kr_library_function kr_shared_library_find(const kr_shared_library *library, const char *name);
kr_library_function kr_shared_library_require(kr_shared_library *library, const char *name);

// Whether it loaded, and has every function that was required.
static inline bool kr_shared_library_is_whole(const kr_shared_library *library) {
    return library->fault[0] == '\0';
}

// Declares a member with the name and type of a function in the library's header.
#define KR_FUNCTION_POINTER(name) __typeof__(&name) name; // NOLINT(bugprone-macro-parentheses)

// Points that member of `table` at the library's function.
#define KR_BIND_FUNCTION(library, table, name)                                                     \
    ((table).name = (__typeof__((table).name))kr_shared_library_require((library), #name))

#endif
