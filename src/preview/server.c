#include "preview/server.h"

#include "base/shared_library.h"
#include "format/json.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { TOKEN_BYTES = 16, TOKEN_DIGITS = 2 * TOKEN_BYTES, IDLE_SECONDS = 10, WATCH_SECONDS = 20 };

// clang-format off
#define FUNCTIONS(F) \
    F(MHD_start_daemon) F(MHD_stop_daemon) F(MHD_lookup_connection_value) \
    F(MHD_set_connection_option) F(MHD_create_response_from_buffer) F(MHD_add_response_header) \
    F(MHD_queue_response) F(MHD_destroy_response)
// clang-format on

struct kr_server {
    struct {
        FUNCTIONS(KR_FUNCTION_POINTER)
    } api;
    struct MHD_Daemon *daemon;
    kr_question_queue *queue;
    int port;
    char token[TOKEN_DIGITS + 1];
};

extern const char kr_page_index[], kr_page_style[], kr_page_main[], kr_page_link[], kr_page_view[],
    kr_page_timeline[], kr_page_curves[], kr_page_controls[];

static const struct {
    const char *name, *type, *text;
} files[] = {
    {"", "text/html; charset=utf-8", kr_page_index},
    {"style.css", "text/css", kr_page_style},
    {"main.js", "text/javascript", kr_page_main},
    {"link.js", "text/javascript", kr_page_link},
    {"view.js", "text/javascript", kr_page_view},
    {"timeline.js", "text/javascript", kr_page_timeline},
    {"curves.js", "text/javascript", kr_page_curves},
    {"controls.js", "text/javascript", kr_page_controls},
};

static const char *const common_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"}, // the address holds the token
    {"X-Content-Type-Options", "nosniff"},
};

typedef struct {
    const kr_server *server;
    struct MHD_Connection *connection;
} exchange;

static const char *header(exchange e, const char *name) {
    return e.server->api.MHD_lookup_connection_value(e.connection, MHD_HEADER_KIND, name);
}

// Frees the answer's body.
static enum MHD_Result respond(exchange e, kr_answer answer) {
    struct MHD_Response *response = kr_require_memory(e.server->api.MHD_create_response_from_buffer(
        answer.body.size, answer.body.data, MHD_RESPMEM_MUST_COPY));
    free(answer.body.data);
    for (size_t i = 0; i < KR_COUNT(common_headers); i++) {
        e.server->api.MHD_add_response_header(response, common_headers[i][0], common_headers[i][1]);
    }
    if (answer.type) {
        e.server->api.MHD_add_response_header(response, "Content-Type", answer.type);
    }
    enum MHD_Result queued =
        e.server->api.MHD_queue_response(e.connection, answer.status, response);
    e.server->api.MHD_destroy_response(response);
    return queued;
}

// Takes over the text.
static kr_answer text_answer(unsigned status, const char *type, char *text) {
    return (kr_answer){status, type, {text, strlen(text)}};
}

static kr_answer refusal(unsigned status, const char *reason) {
    return text_answer(status, "text/plain", kr_text_format("%s\n", reason));
}

// Another name could be a site's own, pointed at this machine. Any port will do, since an ssh
// tunnel may have another.
static bool is_loopback_host(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < KR_COUNT(names); i++) {
        if (strncmp(host, names[i], strlen(names[i])) == 0) {
            const char *port = host + strlen(names[i]);
            return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
        }
    }
    return false;
}

// A link to the page may be followed from anywhere; all else must come from the page.
static bool is_from_page(exchange e, const char *host) {
    static const char scheme[] = "http://";
    const char *origin = header(e, "Origin");
    if (origin) {
        return strncmp(origin, scheme, strlen(scheme)) == 0 &&
               strcmp(origin + strlen(scheme), host) == 0;
    }
    const char *site = header(e, "Sec-Fetch-Site");
    const char *mode = header(e, "Sec-Fetch-Mode");
    return !site || strcmp(site, "same-origin") == 0 || (mode && strcmp(mode, "navigate") == 0);
}

// What follows "/TOKEN/", or NULL. It takes as long wherever the first wrong digit is.
static const char *after_token(const kr_server *server, const char *url) {
    if (strlen(url) < TOKEN_DIGITS + 2) {
        return NULL;
    }
    int difference = (url[0] ^ '/') | (url[TOKEN_DIGITS + 1] ^ '/');
    for (size_t i = 0; i < TOKEN_DIGITS; i++) {
        difference |= url[1 + i] ^ server->token[i];
    }
    return difference == 0 ? url + TOKEN_DIGITS + 2 : NULL;
}

// Its status is 0 if the request may go on.
static kr_answer vet(exchange e, const char *url) {
    const char *host = header(e, "Host");
    if (!is_loopback_host(host) || !is_from_page(e, host)) {
        return refusal(KR_HTTP_FORBIDDEN, "The preview answers only its own page, on 127.0.0.1.");
    }
    if (!after_token(e.server, url)) {
        return refusal(KR_HTTP_FORBIDDEN, "Open the whole address that keyrender printed.");
    }
    const char *length = header(e, "Content-Length");
    if (length && strtoull(length, NULL, 10) > KR_MAX_REQUEST_BYTES) {
        return refusal(KR_HTTP_TOO_LARGE, "The request is too large.");
    }
    return (kr_answer){0};
}

static kr_answer answer_question(exchange e, const kr_text *body) {
    cJSON *json = cJSON_ParseWithLength(body->bytes, body->length);
    const cJSON *client = kr_json_member(json, "client");
    kr_answer answer = cJSON_IsNumber(client)
                           ? kr_question_queue_ask(e.server->queue, json, client->valuedouble)
                           : refusal(KR_HTTP_MALFORMED, "The question is malformed.");
    cJSON_Delete(json);
    return answer;
}

static kr_answer answer_revision(exchange e) {
    const char *known =
        e.server->api.MHD_lookup_connection_value(e.connection, MHD_GET_ARGUMENT_KIND, "known");
    size_t revision = kr_question_queue_await_revision(
        e.server->queue, known ? strtoull(known, NULL, 10) : SIZE_MAX, WATCH_SECONDS);
    return text_answer(KR_HTTP_OK, "application/json", kr_text_format("%zu", revision));
}

static kr_answer route(exchange e, const char *method, const char *name, const kr_text *body) {
    bool is_get = strcmp(method, "GET") == 0;
    if (strcmp(method, "POST") == 0 && strcmp(name, "ask") == 0) {
        return answer_question(e, body);
    }
    if (is_get && strcmp(name, "revision") == 0) {
        return answer_revision(e);
    }
    for (size_t i = 0; is_get && i < KR_COUNT(files); i++) {
        if (strcmp(name, files[i].name) == 0) {
            return text_answer(KR_HTTP_OK, files[i].type, kr_text_format("%s", files[i].text));
        }
    }
    return refusal(KR_HTTP_NOT_FOUND, "There is no such thing here.");
}

// Called on the connection's own thread: for the headers, for each piece of the body, and at its
// end.
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *url,
                              const char *method, KR_UNUSED const char *version, const char *piece,
                              size_t *piece_size, void **state) {
    exchange e = {server, connection};
    kr_text *body = *state;
    if (!body) {
        kr_answer refused = vet(e, url);
        *state = KR_NEW(kr_text, 1);
        return refused.status ? respond(e, refused) : MHD_YES;
    }
    if (*piece_size > 0) {
        if (*piece_size > KR_MAX_REQUEST_BYTES - body->length) {
            return MHD_NO;
        }
        kr_text_append_bytes(body, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    const char *name = after_token(server, url);
    if (!name) {
        return MHD_NO;
    }
    // A connection that waits for a slow frame is not idle.
    e.server->api.MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    kr_answer answer = route(e, method, name, body);
    e.server->api.MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                            (unsigned)IDLE_SECONDS);
    return respond(e, answer);
}

static void forget(KR_UNUSED void *server, KR_UNUSED struct MHD_Connection *connection,
                   void **state, KR_UNUSED enum MHD_RequestTerminationCode why) {
    kr_text *body = *state;
    if (body) {
        free(body->bytes);
        free(body);
    }
    *state = NULL;
}

static bool load_library(kr_server *server, kr_log *log) {
    kr_shared_library library =
        kr_shared_library_open("libmicrohttpd.so.12", "KEYRENDER_MICROHTTPD_LIBRARY");
#define BIND(name) KR_BIND_FUNCTION(&library, server->api, name);
    FUNCTIONS(BIND)
#undef BIND
    if (!kr_shared_library_is_whole(&library)) {
        kr_log_error(log, "not-installed", KR_NOWHERE,
                     "preview needs libmicrohttpd; install libmicrohttpd12 (%s)", library.fault);
    }
    return kr_shared_library_is_whole(&library);
}

static bool make_token(kr_server *server) {
    uint8_t bytes[TOKEN_BYTES];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes) {
        return false;
    }
    for (size_t i = 0; i < TOKEN_BYTES; i++) {
        (void)snprintf(&server->token[2 * i], 3, "%02x", bytes[i]);
    }
    return true;
}

// Sets errno on failure. The library closes the socket when it stops.
static bool listen_on_loopback(kr_server *server, int port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0) {
        return false;
    }
    (void)setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, KR_MAX_CONNECTIONS) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        int error = errno;
        close(listener);
        errno = error;
        return false;
    }
    server->port = ntohs(address.sin_port);
    server->daemon = server->api.MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL |
            MHD_USE_ITC,
        0, NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)KR_MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
    return server->daemon != NULL;
}

kr_server *kr_server_start(int port, kr_question_queue *queue, kr_log *log) {
    kr_server *server = KR_NEW(kr_server, 1);
    server->queue = queue;
    if (load_library(server, log) && !(make_token(server) && listen_on_loopback(server, port))) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "cannot listen on port %d: %s; --port 0 picks a free one", port,
                     strerror(errno));
    }
    if (!server->daemon) {
        free(server);
        return NULL;
    }
    return server;
}

void kr_server_stop(kr_server *server) {
    server->api.MHD_stop_daemon(server->daemon);
    free(server);
}

char *kr_server_address(const kr_server *server) {
    return kr_text_format("http://127.0.0.1:%d/%s/", server->port, server->token);
}
