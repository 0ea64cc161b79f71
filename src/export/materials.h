// The scene's materials as the courses have them: Phong's terms, and one BMP or JPEG texture.
#ifndef KR_EXPORT_MATERIALS_H
#define KR_EXPORT_MATERIALS_H

#include "export/folder.h"
#include "export/sky_shell.h"

// Materials and textures keep the snapshot's numbers. One more of each is the sky shell's.
typedef struct {
    const kr_scene *scene;
    const kr_snapshot *snapshot;
    const kr_sky_shell *sky_shell;
    kr_export_folder *folder;
    const char **texture_names; // by the scene's texture; NULL until it is used
    unsigned losses;            // a bit for each kind of thing that was left out
} kr_export_materials;

kr_export_materials kr_export_materials_create(const kr_scene *scene, const kr_snapshot *snapshot,
                                               const kr_sky_shell *sky_shell,
                                               kr_export_folder *folder);
void kr_export_materials_release(kr_export_materials *materials);

// Only its Phong terms and `texture` count. Notes what is left out.
kr_material kr_export_material(kr_export_materials *materials, uint32_t index);
// As one word. The caller frees it.
char *kr_export_material_name(const kr_export_materials *materials, uint32_t index);
// The map that becomes the material's texture, or NULL.
const kr_map *kr_export_find_map(const kr_material *material);
// Adds the texture's file to the folder, if it is not there yet.
const char *kr_export_texture_name(kr_export_materials *materials, int32_t texture);

// Once all are written.
void kr_export_materials_report(const kr_export_materials *materials, kr_place place, kr_log *log);

#endif
