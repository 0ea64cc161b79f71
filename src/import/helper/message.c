#include "import/helper/message.h"

#include "base/clock.h"
#include "base/limits.h"
#include "import/bytes.h"
#include "math/vector.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

enum { HEADER_SIZE = 8, LONGEST_TEXT = 4096, FIRST_PIECE = 1 << 16, POLL_MILLISECONDS = 100 };

// A wait counts for no longer than was asked, so a job that is suspended does not run out of time.
static bool wait_until_ready(kr_connection *connection, short events) {
    while (connection->seconds_left > 0) {
        double start = kr_clock_seconds(CLOCK_MONOTONIC);
        int ready = poll(&(struct pollfd){connection->socket, events, 0}, 1, POLL_MILLISECONDS);
        bool has_failed = ready < 0 && errno != EINTR;
        connection->seconds_left -=
            kr_min(kr_clock_seconds(CLOCK_MONOTONIC) - start, POLL_MILLISECONDS / 1e3);
        if (ready > 0 || has_failed) {
            return !has_failed;
        }
    }
    return false;
}

static bool may_retry(ssize_t result) {
    return result < 0 && (errno == EINTR || errno == EAGAIN);
}

static bool send_all(kr_connection *connection, const char *bytes, size_t size) {
    while (size > 0 && wait_until_ready(connection, POLLOUT)) {
        ssize_t sent = send(connection->socket, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent > 0) {
            bytes += sent;
            size -= (size_t)sent;
        } else if (!may_retry(sent)) {
            return false;
        }
    }
    return size == 0;
}

static bool receive_all(kr_connection *connection, char *bytes, size_t size) {
    while (size > 0 && wait_until_ready(connection, POLLIN)) {
        ssize_t received = recv(connection->socket, bytes, size, MSG_DONTWAIT);
        if (received > 0) {
            bytes += received;
            size -= (size_t)received;
        } else if (!may_retry(received)) {
            return false;
        }
    }
    return size == 0;
}

bool kr_message_send(kr_connection *connection, kr_message_kind kind, const char *bytes,
                     size_t size) {
    char header[HEADER_SIZE];
    kr_store_little_endian(header, kind);
    kr_store_little_endian(header + 4, (uint32_t)size);
    return send_all(connection, header, sizeof header) && send_all(connection, bytes, size);
}

// Memory grows with what has arrived, and not with what the header promises.
static bool receive_bytes(kr_connection *connection, size_t size, kr_bytes *bytes) {
    *bytes = (kr_bytes){KR_NEW(char, 1), 0};
    while (bytes->size < size) {
        size_t piece = bytes->size + FIRST_PIECE;
        piece = piece < size - bytes->size ? piece : size - bytes->size;
        bytes->data = kr_reallocate(bytes->data, bytes->size + piece + 1, 1);
        if (!receive_all(connection, bytes->data + bytes->size, piece)) {
            free(bytes->data);
            return false;
        }
        bytes->size += piece;
    }
    bytes->data[size] = '\0';
    return true;
}

bool kr_message_receive(kr_connection *connection, kr_message *message) {
    char header[HEADER_SIZE] = {0};
    if (!receive_all(connection, header, sizeof header)) {
        return false;
    }
    uint64_t kind = kr_little_endian(header, 4);
    size_t size = kr_little_endian(header + 4, 4);
    bool is_text = kind != KR_MESSAGE_FILE && kind != KR_MESSAGE_MODEL;
    if (kind == 0 || kind >= KR_MESSAGE_KIND_COUNT ||
        size > (is_text ? (size_t)LONGEST_TEXT : (size_t)KR_MAX_FILE_BYTES)) {
        return false;
    }
    message->kind = (kr_message_kind)kind;
    return receive_bytes(connection, size, &message->bytes);
}
