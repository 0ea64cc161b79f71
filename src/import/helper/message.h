// What keyrender and its helper program say to each other, over a socket.
//
// keyrender sends the model's NAME and its FILE. The helper may then ask for other files, and it
// ends with a MODEL or an ERROR. A message is its kind and its size, each in 4 little-endian bytes,
// and then that many bytes.
#ifndef KR_IMPORT_HELPER_MESSAGE_H
#define KR_IMPORT_HELPER_MESSAGE_H

#include "base/file.h"

// The helper may use so much, and more for each byte of the files. Draco needs the most.
#define KR_HELPER_LEAST_SECONDS 5.0 // of processor time
#define KR_HELPER_SECONDS_PER_BYTE 1e-6
#define KR_HELPER_LEAST_MEMORY 2e9
#define KR_HELPER_MEMORY_PER_BYTE 500.0
// Its limit on the clock is this many times that on processor time, for busy machines.
#define KR_HELPER_CLOCK_FACTOR 6.0

typedef enum {
    KR_MESSAGE_NAME = 1, // to the helper: the model's name, without its folder
    KR_MESSAGE_FILE,     // to the helper: a file's bytes
    KR_MESSAGE_NO_FILE,  // to the helper: the file that it asked for is not there
    KR_MESSAGE_REQUEST,  // the name of a file, as the model spells it
    KR_MESSAGE_LEFT_OUT, // a phrase for kr_import_leave_out
    KR_MESSAGE_ERROR,    // why the model cannot be read
    KR_MESSAGE_MODEL,    // a GLB file
    KR_MESSAGE_KIND_COUNT
} kr_message_kind;

typedef struct {
    kr_message_kind kind;
    kr_bytes bytes;
} kr_message;

typedef struct {
    int socket;
    double seconds_left; // of waiting for the other end; may be infinite
} kr_connection;

// These return false if the other end has gone or time has run out.
bool kr_message_send(kr_connection *connection, kr_message_kind kind, const char *bytes,
                     size_t size);
// Also false for an unknown kind or an undue size. On success the caller frees the bytes.
bool kr_message_receive(kr_connection *connection, kr_message *message);

#endif
