// What the process that reads a mesh sends back. It is a fork, so plain structures go as they are.
#ifndef KR_FORMAT_IMPORT_PARCEL_H
#define KR_FORMAT_IMPORT_PARCEL_H

#include "format/import/mesh_reader.h"

#include <stdio.h>

typedef struct {
    kr_mesh_file file;
    kr_text_list warnings;
    char *error; // NULL for none
} kr_parcel;

bool kr_parcel_send(kr_parcel *parcel, FILE *stream);
// Into a zeroed parcel, which is fit to release afterwards. False if it is cut off or unsound.
bool kr_parcel_receive(const kr_source *source, FILE *stream, kr_parcel *parcel);

#endif
