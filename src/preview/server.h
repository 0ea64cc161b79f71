// The preview's HTTP server, on libmicrohttpd. It knows nothing of scenes. Under /TOKEN/ it serves
// the page's embedded files, and two requests: POST ask, and GET revision?known=N.
#ifndef KR_PREVIEW_SERVER_H
#define KR_PREVIEW_SERVER_H

#include "preview/queue.h"

enum { KR_MAX_REQUEST_BYTES = 64 << 10, KR_MAX_CONNECTIONS = 64 };

typedef struct kr_server kr_server;

// Port 0 picks a free one. NULL, with an error, on failure.
kr_server *kr_server_start(int port, kr_question_queue *queue, kr_log *log);
// Close the queue first.
void kr_server_stop(kr_server *server);

// Of the page, with its token. The caller frees it.
char *kr_server_address(const kr_server *server);

#endif
