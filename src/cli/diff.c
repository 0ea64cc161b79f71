// keyrender diff
#include "cli/cli.h"

#include <math.h>

enum { EXIT_DIFFERENT = 1 };

static void print_json(const kr_diff_result *result) {
    printf("{\"version\":%d,\"frames\":%zu,\"differing\":%zu,\"largest\":%d,\"first_differing\":",
           JSON_VERSION, result->frames, result->differing, result->largest);
    if (result->differing > 0) {
        printf("%zu", result->first_differing);
    }
    printf("%s,\"psnr\":", result->differing > 0 ? "" : "null");
    if (isfinite(result->psnr)) {
        printf("%.3f", result->psnr);
    }
    printf("%s}\n", isfinite(result->psnr) ? "" : "null");
}

static void print_text(const kr_diff_result *result) {
    if (!result->is_sequence) {
        printf("the pictures %s", result->differing > 0 ? "differ" : "match");
    } else if (result->differing > 0) {
        printf("%zu of %zu frames differ, and the first is frame %zu", result->differing,
               result->frames, result->first_differing);
    } else {
        printf("all %zu frames match", result->frames);
    }
    if (!isnan(result->psnr)) {
        printf("; PSNR %.2f dB, largest difference %d of 255", result->psnr, result->largest);
    }
    printf("\n");
}

int run_diff(const invocation *call) {
    kr_diff_result result;
    kr_status status =
        kr_diff(call->operands[0], call->operands[1], call->options, console_reporter, &result);
    if (status != KR_OK) {
        return (int)status;
    }
    if (call->flags & FLAG_JSON) {
        print_json(&result);
    } else if (!(call->flags & FLAG_QUIET)) {
        print_text(&result);
    }
    return result.differing > 0 ? EXIT_DIFFERENT : KR_OK;
}
