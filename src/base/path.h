// File names as text. The caller frees what is not const.
#ifndef KR_BASE_PATH_H
#define KR_BASE_PATH_H

#include <stdbool.h>

// The last component.
const char *kr_path_name(const char *path);
// What follows the name's last dot, or "".
const char *kr_path_ending(const char *path);
// The name without its ending.
char *kr_path_stem(const char *path);
// "." for a bare name.
char *kr_path_folder(const char *path);
// `name` itself if it is absolute or `folder` is ".".
char *kr_path_join(const char *folder, const char *name);
// Absolute, with links, "." and ".." resolved. Its end need not exist yet.
char *kr_path_resolve(const char *path);
// Drops each "folder/../", in place, unless the folder is a link or is missing.
void kr_path_tidy(char *path);
// The way from a folder to a file.
char *kr_path_relative(const char *folder, const char *path);
// Whether a path is the folder, or lies in it. Both must be resolved.
bool kr_path_is_within(const char *path, const char *folder);

#endif
