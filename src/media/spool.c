#include "media/spool.h"

#include "base/staged_file.h"

#include <errno.h>
#include <string.h>

FILE *kr_spool_open(const char *output_path, kr_log *log) {
    kr_staged_file named;
    if (!kr_staged_file_open(&named, output_path, log)) {
        return NULL;
    }
    FILE *spool = fopen(named.staging_path, "w+be");
    if (!spool) {
        kr_log_error(log, "cannot-write", KR_NOWHERE, "cannot write '%s': %s", output_path,
                     strerror(errno));
    }
    kr_staged_file_discard(&named);
    return spool;
}
