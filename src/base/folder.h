// Making, listing and removing folders. Failures leave their reason in errno.
#ifndef KR_BASE_FOLDER_H
#define KR_BASE_FOLDER_H

#include "base/text.h"

// With its parents. Returns 0, or that reason.
int kr_folder_create(const char *path);
// With all that it holds. It follows no link.
void kr_folder_remove(const char *path);
// Sorted, without "." and "..". The caller releases the names.
bool kr_folder_list(const char *path, kr_text_list *names);

// By their bytes, but with numbers in order: "a2" comes before "a10".
void kr_names_sort(kr_text_list *names);

#endif
