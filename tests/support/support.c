#include "support/support.h"

#include "base/random.h"
#include "base/staged_file.h"
#include "media/decode.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static char scratch[] = "/tmp/keyrender-test-XXXXXX";
static kr_text transcript;

int enter_scratch_folder(KR_UNUSED void **state) {
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, KR_UNUSED const struct stat *status, KR_UNUSED int kind,
                        KR_UNUSED struct FTW *walk) {
    return remove(path);
}

int leave_scratch_folder(KR_UNUSED void **state) {
    return nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void check_near(double got, double wanted, double tolerance, const char *file, int line) {
    if (!(fabs(got - wanted) <= tolerance)) {
        print_error("%.12g is not within %g of %.12g\n", got, tolerance, wanted);
        _fail(file, line);
    }
}

void check_said(const char *text, const char *file, int line) {
    if (!strstr(said(), text)) {
        print_error("expected \"%s\" in:\n%s\n", text, said());
        _fail(file, line);
    }
}

void check_pixel(const kr_picture *picture, int x, int y, kr_vec3 colour, const char *file,
                 int line) {
    for (int c = 0; c < 3; c++) {
        check_near(kr_picture_at(picture, x, y)[c], 255 * colour.at[c], 1.5, file, line);
    }
}

double random_between(double low, double high) {
    static uint64_t counter;
    return low + (high - low) * kr_random_fraction(2026, counter++);
}

kr_vec3 random_vector(double reach) {
    kr_vec3 v;
    for (int i = 0; i < 3; i++) {
        v.at[i] = random_between(-reach, reach);
    }
    return v;
}

kr_mat3 rotation_about(kr_vec3 axis, double degrees) {
    kr_vec3 a = kr_vec3_unit(axis);
    kr_mat3 cross = {{{0, -a.z, a.y}, {a.z, 0, -a.x}, {-a.y, a.x, 0}}};
    kr_mat3 m = kr_mat3_add_scaled(kr_mat3_identity(), cross, sin(kr_radians(degrees)));
    return kr_mat3_add_scaled(m, kr_mat3_multiply(cross, cross), 1 - cos(kr_radians(degrees)));
}

kr_mat3 random_rotation(void) {
    kr_vec3 axis = random_vector(1);
    return rotation_about(axis, random_between(0, 360));
}

kr_affine random_map(double reach) {
    kr_vec3 s = kr_vec3_add(kr_vec3_make(0.8, 0.8, 0.8), random_vector(0.4));
    kr_mat3 m = kr_mat3_diagonal(random_between(0, 1) < 0.3 ? -s.x : s.x, s.y, s.z);
    m = kr_mat3_multiply(m, random_rotation());
    m = kr_mat3_multiply(random_rotation(), m);
    return (kr_affine){m, random_vector(reach)};
}

static void record(const kr_diagnostic *diagnostic, KR_UNUSED void *context) {
    char *text = kr_diagnostic_to_text(diagnostic);
    kr_text_append(&transcript, "%s", text);
    free(text);
}

kr_reporter collect_messages(void) {
    free(kr_text_take(&transcript));
    return (kr_reporter){record, NULL};
}

const char *said(void) {
    return transcript.bytes ? transcript.bytes : "";
}

void write_file(const char *path, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = kr_text_format_list(format, values);
    va_end(values);
    kr_log log;
    kr_log_open(&log, (kr_reporter){0});
    assert_true(kr_staged_file_write(path, text, strlen(text), &log));
    kr_log_close(&log);
    free(text);
}

kr_options *parse_options(const char *scene_path, const char *flags) {
    kr_options *options = kr_options_create();
    char *words = kr_text_format("in=%s %s", scene_path, flags);
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&word, "=");
        assert_int_equal(kr_options_set(options, name, word, collect_messages()), KR_OK);
    }
    free(words);
    return options;
}

kr_picture render_text(const char *scene, const char *flags) {
    write_file("scene.ray", "%s", scene);
    char *all = kr_text_format("width=96 height=72 time=0 out=got.png %s %s",
                               strstr(flags, "adaptive") ? "" : "samples=1", flags);
    char *adaptive = strstr(all, "adaptive");
    if (adaptive) {
        memset(adaptive, ' ', strlen("adaptive"));
    }
    kr_options *options = parse_options("scene.ray", all);
    kr_project *project = NULL;
    if (kr_project_load(options, collect_messages(), &project) != KR_OK ||
        kr_project_render(project, (kr_observer){0}) != KR_OK) {
        fail_msg("%s", said());
    }
    kr_project_destroy(project);
    kr_options_destroy(options);
    free(all);
    kr_log log;
    kr_log_open(&log, (kr_reporter){0});
    kr_picture picture;
    assert_true(kr_picture_load("got.png", KR_NOWHERE, SIZE_MAX, &log, &picture));
    kr_log_close(&log);
    return picture;
}

double share_differing(kr_picture a, kr_picture b, int levels) {
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    assert_false(kr_picture_is_one_colour(&a)); // two empty pictures would prove nothing
    size_t differing = 0;
    for (size_t i = 0; i < kr_picture_bytes(&a); i += 3) {
        bool differs = false;
        for (size_t c = i; c < i + 3; c++) {
            differs |= abs(a.pixels[c] - b.pixels[c]) > levels;
        }
        differing += differs;
    }
    double share = (double)differing / (a.width * a.height);
    kr_picture_release(&a);
    kr_picture_release(&b);
    return share;
}
