// One .ray file being written: all that differs between the dialects' syntax is here.
#ifndef KR_EXPORT_DOCUMENT_H
#define KR_EXPORT_DOCUMENT_H

#include "export/materials.h"
#include "geom/surface.h"

typedef struct {
    kr_dialect dialect; // never the automatic one
    kr_export_materials *materials;
    kr_text vertices, shapes;
    size_t vertex_count, shape_count;
    KR_ARRAY(uint32_t) used_materials; // the snapshot's numbers, in the order of the file's
    void *material_numbers;            // the reverse, as a search.h tree
    KR_ARRAY(const char *) includes;
    KR_ARRAY(const char *) closers; // of the open scopes; NULL for one that needs none
    size_t deepest;                 // the most scopes that were ever open
} kr_document;

// Each of these opens scopes, and they are closed down to a count that was noted before.
static inline size_t kr_document_depth(const kr_document *document) {
    return document->closers.count;
}
void kr_document_close_to(kr_document *document, size_t depth);

// In dialect C exactly one shape, or a list, must follow these two. An identity writes nothing.
void kr_document_open_matrix(kr_document *document, const kr_affine *matrix);
void kr_document_open_joint(kr_document *document, const char *name);
void kr_document_open_list(kr_document *document);
// Dialect C's #shape_union and its kin.
void kr_document_open_operation(kr_document *document, const char *directive);

// One shape.
void kr_document_add_solid(kr_document *document, const kr_solid *solid);
// One shape for each run of a material.
void kr_document_add_surface(kr_document *document, const kr_surface *surface);
// Returns the number for kr_document_add_instance. The name is borrowed.
size_t kr_document_include(kr_document *document, const char *name);
void kr_document_add_instance(kr_document *document, size_t include);

// The whole file, which starts with `setting`. `key_name` may be NULL. Releases the document.
kr_bytes kr_document_finish(kr_document *document, const char *setting, const char *key_name);

// Each after a space, and the group after two.
void kr_export_append_numbers(kr_text *text, const double *numbers, size_t count);

static inline void kr_export_append_number(kr_text *text, double number) {
    kr_export_append_numbers(text, &number, 1);
}

static inline void kr_export_append_vector(kr_text *text, kr_vec3 vector) {
    kr_export_append_numbers(text, vector.at, 3);
}

#endif
