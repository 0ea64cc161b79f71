// Sets the options that a shot file or a sequence gives, under those of the command line.
#ifndef KR_LOAD_FILE_OPTIONS_H
#define KR_LOAD_FILE_OPTIONS_H

#include "format/shot/reader.h"
#include "options/options.h"

// Sets those of `written` that `stronger` neither sets nor excludes, and that have none of the
// flags `left_out`. The finder turns their names of files into paths, and has the log.
void kr_options_give_from_file(kr_options *options, const kr_shot_options *written,
                               const kr_options *stronger, unsigned left_out,
                               const kr_finder *finder);

// Lists the files that the options name for reading.
void kr_options_note_inputs(const kr_options *options, kr_inputs *inputs);

#endif
