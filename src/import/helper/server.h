// The helper program's side: it has libassimp read one model, and sends that back as a GLB file.
#ifndef KR_IMPORT_HELPER_SERVER_H
#define KR_IMPORT_HELPER_SERVER_H

// Talks over standard input, and ends the process.
_Noreturn void kr_helper_serve(void);

#endif
