// What the process that reads a mesh sends back. It is a fork, so plain structures go as they are.
#ifndef KR_IMPORT_MESSAGE_H
#define KR_IMPORT_MESSAGE_H

#include "import/mesh_reader.h"

#include <stdio.h>

typedef struct {
    kr_mesh_file file;
    kr_text_list warnings;
    char *error; // NULL for none
} kr_message;

bool kr_message_send(kr_message *message, FILE *stream);
// Into a zeroed message, which is fit to release afterwards. False if it is cut off or unsound.
bool kr_message_receive(const kr_source *source, FILE *stream, kr_message *message);

#endif
