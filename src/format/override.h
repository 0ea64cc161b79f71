// The option "set": NAME=V for a variable, NAME.PROPERTY=V for a joint, a light or a material, and
// camera.PROPERTY=V. "light." or "material." before the name settles which is meant.
#ifndef KR_FORMAT_OVERRIDE_H
#define KR_FORMAT_OVERRIDE_H

#include "base/log.h"
#include "shot/script.h"

typedef struct {
    kr_subject_kind kind;
    char *name;
    kr_property property;
    kr_vec3 value;
    bool is_one_number;
    bool may_be_light; // its property is a material's too, and only the name can decide
} kr_override;

// On success the caller frees the name.
bool kr_override_parse(const char *text, kr_log *log, kr_override *override);

// Holds the property of whatever the override names, or of every camera. Apply those of cameras
// once the flags' own camera is added, and all others before linking.
bool kr_override_apply_to_script(const kr_override *override, kr_script *script, kr_log *log);

// One line, as it would stand in a shot file.
void kr_override_append_as_key(kr_text *text, const kr_override *override, double seconds);

#endif
