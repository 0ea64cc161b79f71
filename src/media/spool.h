// A nameless file for data that waits its turn. It lies beside the output, where there must be room
// for a film; a temporary folder is often small, or in memory.
#ifndef KR_MEDIA_SPOOL_H
#define KR_MEDIA_SPOOL_H

#include "base/log.h"

#include <stdio.h>

// Open for writing and reading; fclose removes it. NULL after an error.
FILE *kr_spool_open(const char *output_path, kr_log *log);

#endif
