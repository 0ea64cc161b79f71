#include "class/unpack.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/shared_library.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 1 << 16 };

// clang-format off
#define FUNCTIONS(F) \
    F(archive_read_new) F(archive_read_support_format_zip_seekable) F(archive_read_open_filename) \
    F(archive_read_next_header) F(archive_read_data) F(archive_read_free) F(archive_error_string) \
    F(archive_entry_pathname) F(archive_entry_filetype) F(archive_entry_size)
// clang-format on

static struct { FUNCTIONS(KR_FUNCTION_POINTER) } zip;
static kr_shared_library library;

static void load_library(void) {
    library = kr_shared_library_open("libarchive.so.13", NULL);
#define BIND(name) KR_BIND_FUNCTION(&library, zip, name);
    FUNCTIONS(BIND)
}

typedef struct {
    char *source; // resolved
    const char *folder;
    size_t most_bytes, bytes, members;
    int nesting; // of the zip files that are open
    kr_digest *digest;
    kr_unpacked result;
    kr_log *log;
} unpacker;

// Where a file's bytes come from: a zip file's current member, or else a descriptor.
typedef struct {
    struct archive *archive;
    int descriptor;
} byte_source;

bool kr_path_is_zip(const char *path) {
    return strcasecmp(kr_path_ending(path), "zip") == 0;
}

bool kr_name_is_litter(const char *name) {
    return name[0] == '.' || strcmp(name, "__MACOSX") == 0;
}

static char *join(const char *prefix, const char *name) {
    return kr_text_format("%s%s%s", prefix, *prefix ? "/" : "", name);
}

static bool fits(const unpacker *u, size_t more_bytes) {
    if (more_bytes > u->most_bytes - u->bytes) {
        kr_log_error(u->log, "limit", KR_NOWHERE,
                     "it unpacks to more than %zu MB; --max-unpacked raises the limit",
                     u->most_bytes >> 20);
        return false;
    }
    return true;
}

static bool count_member(unpacker *u, const char *name) {
    size_t depth = 0;
    for (const char *at = name; *at; at++) {
        depth += *at == '/';
    }
    if (++u->members > KR_MAX_ENTRY_FILES || depth > KR_MAX_ENTRY_DEPTH) {
        kr_log_error(u->log, "limit", KR_NOWHERE,
                     "it has more than %d files, or folders more than %d deep", KR_MAX_ENTRY_FILES,
                     KR_MAX_ENTRY_DEPTH);
        return false;
    }
    return true;
}

// `name` is that of the zip file or of one of its members, or "" for the source itself.
static bool report_damage(const unpacker *u, struct archive *archive, const char *name) {
    const char *reason = zip.archive_error_string(archive);
    kr_log_error(u->log, "bad-archive", KR_NOWHERE, "cannot unpack '%s': %s",
                 *name ? name : kr_path_name(u->source), reason ? reason : "it is damaged");
    return false;
}

static bool report_unreadable(const unpacker *u, const char *name) {
    kr_log_error(u->log, "unreadable-file", KR_NOWHERE, "cannot read '%s': %s",
                 *name ? name : u->source, strerror(errno));
    return false;
}

static bool report_unwritable(const unpacker *u, const char *name) {
    kr_log_error(u->log, "cannot-write", KR_NOWHERE, "cannot make a copy of '%s': %s", name,
                 strerror(errno));
    return false;
}

// Counts the bytes as they come, since a zip file may understate them.
static bool copy_bytes(unpacker *u, byte_source from, FILE *to, const char *name) {
    char block[BLOCK];
    for (;;) {
        ssize_t length = from.archive ? zip.archive_read_data(from.archive, block, sizeof block)
                                      : read(from.descriptor, block, sizeof block);
        if (length < 0) {
            return from.archive ? report_damage(u, from.archive, name) : report_unreadable(u, name);
        }
        if (length == 0 || !fits(u, (size_t)length)) {
            return length == 0;
        }
        u->bytes += (size_t)length;
        kr_digest_add(u->digest, block, (size_t)length);
        if (fwrite(block, 1, (size_t)length, to) != (size_t)length) {
            return report_unwritable(u, name);
        }
    }
}

static bool save(unpacker *u, byte_source from, const char *path, const char *name) {
    char *parent = kr_path_folder(path);
    FILE *file = kr_folder_create(parent) == 0 ? fopen(path, "wbe") : NULL;
    bool is_saved = file ? copy_bytes(u, from, file, name) : report_unwritable(u, name);
    if (file && fclose(file) != 0 && is_saved) {
        is_saved = report_unwritable(u, name);
    }
    free(parent);
    return is_saved;
}

static bool add_file(unpacker *u, byte_source from, const char *name) {
    kr_digest_add(u->digest, name, strlen(name));
    KR_PUSH(u->result.files, kr_text_format("%s", name));
    char *path = join(u->folder, name);
    bool is_saved = save(u, from, path, name);
    free(path);
    return is_saved;
}

static bool add_zip(unpacker *u, const char *path, const char *prefix);

// A zip file is read from its end, so one that is inside another waits on the disk.
static bool add_inner_zip(unpacker *u, struct archive *outer, const char *name) {
    char *path = kr_text_format("%s/.inner%d", u->folder, u->nesting);
    bool is_added = save(u, (byte_source){outer, -1}, path, name) && add_zip(u, path, name);
    (void)unlink(path);
    free(path);
    return is_added;
}

typedef enum { KEEP, PASS_OVER, LEADS_OUT } verdict;

// Appends a member's path to `name`, with slashes alone between its parts.
static verdict tidy_member_path(const char *path, kr_text *name) {
    if (path[0] == '/' || path[0] == '\\' ||
        (path[0] && path[1] == ':' && strspn(path + 2, "/\\"))) {
        return LEADS_OUT;
    }
    verdict found = KEEP;
    char *parts = kr_text_format("%s", path);
    char *rest = NULL;
    for (char *part = strtok_r(parts, "/\\", &rest); part && found != LEADS_OUT;
         part = strtok_r(NULL, "/\\", &rest)) {
        if (strcmp(part, "..") == 0) {
            found = LEADS_OUT;
        } else if (strcmp(part, ".") != 0) {
            found = kr_name_is_litter(part) ? PASS_OVER : found;
            kr_text_append(name, "%s%s", name->length > 0 ? "/" : "", part);
        }
    }
    free(parts);
    return found;
}

static bool add_member_as(unpacker *u, struct archive *archive, struct archive_entry *member,
                          const char *name) {
    mode_t type = zip.archive_entry_filetype(member);
    if (type == S_IFDIR) {
        return true;
    }
    if (type != S_IFREG) {
        kr_log_error(u->log, "outside-root", KR_NOWHERE,
                     "'%s' in the zip file is a link or a device, not a file", name);
        return false;
    }
    if (!fits(u, (size_t)zip.archive_entry_size(member))) {
        return false;
    }
    return kr_path_is_zip(name) ? add_inner_zip(u, archive, name)
                                : add_file(u, (byte_source){archive, -1}, name);
}

static bool is_utf8(const char *text) {
    return mbstowcs(NULL, text, 0) != (size_t)-1; // kr_unpack has set the locale
}

// Windows writes names in code page 437, as the zip format says. macOS writes UTF-8, and does not
// flag it. The caller frees the result.
static char *decode_name(const char *name) {
    iconv_t converter = iconv_open("UTF-8", is_utf8(name) ? "UTF-8" : "CP437");
    if ((intptr_t)converter == -1) {
        return kr_text_format("%s", name);
    }
    size_t left = strlen(name);
    size_t room = 3 * left;
    char *text = KR_NEW(char, room + 1);
    iconv(converter, &(char *){(char *)name}, &left, &(char *){text}, &room);
    iconv_close(converter);
    return text;
}

static bool add_member(unpacker *u, struct archive *archive, struct archive_entry *member,
                       const char *prefix) {
    const char *stored = zip.archive_entry_pathname(member);
    if (!stored) {
        return report_damage(u, archive, prefix);
    }
    char *path = decode_name(stored);
    kr_text text = {0};
    kr_text_append(&text, "%s", prefix);
    verdict found = tidy_member_path(path, &text);
    char *name = kr_text_take(&text);
    if (found == LEADS_OUT) {
        kr_log_error(u->log, "outside-root", KR_NOWHERE,
                     "'%s' in the zip file leads out of its folder", path);
    }
    bool is_added = found != LEADS_OUT && count_member(u, name) &&
                    (found == PASS_OVER || add_member_as(u, archive, member, name));
    free(name);
    free(path);
    return is_added;
}

static bool add_members(unpacker *u, struct archive *archive, const char *prefix) {
    for (;;) {
        struct archive_entry *member = NULL;
        int status = zip.archive_read_next_header(archive, &member);
        if (status == ARCHIVE_EOF) {
            return true;
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            return report_damage(u, archive, prefix);
        }
        if (!add_member(u, archive, member, prefix)) {
            return false;
        }
    }
}

static bool add_zip(unpacker *u, const char *path, const char *prefix) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (!kr_shared_library_is_whole(&library)) {
        kr_log_error(u->log, "not-installed", KR_NOWHERE, "zip files need libarchive: %s",
                     library.fault);
        return false;
    }
    if (u->nesting == KR_MAX_ZIP_NESTING) {
        kr_log_error(u->log, "limit", KR_NOWHERE, "zip files are nested more than %d deep",
                     KR_MAX_ZIP_NESTING);
        return false;
    }
    struct archive *archive = kr_require_memory(zip.archive_read_new());
    zip.archive_read_support_format_zip_seekable(archive);
    u->nesting++;
    bool is_added = *prefix; // an entry can do without an inner zip file that does not open
    if (zip.archive_read_open_filename(archive, path, BLOCK) == ARCHIVE_OK) {
        is_added = add_members(u, archive, prefix);
    } else {
        kr_log_error(u->log, "bad-archive", KR_NOWHERE,
                     "'%s' is empty, cut short, or not a zip file",
                     *prefix ? prefix : kr_path_name(path));
    }
    u->nesting--;
    zip.archive_read_free(archive);
    return is_added;
}

static bool add_plain_file(unpacker *u, const char *path, const char *name) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return report_unreadable(u, name);
    }
    bool is_added = add_file(u, (byte_source){NULL, descriptor}, name);
    close(descriptor);
    return is_added;
}

// A link is followed only to a file of the same source.
static bool may_follow(const unpacker *u, const char *path, struct stat *target) {
    char *resolved = kr_path_resolve(path);
    bool is_inside = kr_path_is_within(resolved, u->source);
    free(resolved);
    return is_inside && stat(path, target) == 0 && S_ISREG(target->st_mode);
}

static bool add_folder(unpacker *u, const char *path, const char *prefix);

// `name` is "" for the source itself.
static bool add_path(unpacker *u, const char *path, const char *name) {
    struct stat facts;
    if (lstat(path, &facts) != 0) {
        return report_unreadable(u, name);
    }
    if (S_ISDIR(facts.st_mode)) {
        return add_folder(u, path, name);
    }
    if (!S_ISREG(facts.st_mode) && !(S_ISLNK(facts.st_mode) && may_follow(u, path, &facts))) {
        return true; // a scene that needs it will say that it is missing
    }
    if (kr_path_is_zip(path)) {
        return add_zip(u, path, name);
    }
    return fits(u, (size_t)facts.st_size) &&
           add_plain_file(u, path, *name ? name : kr_path_name(path));
}

static bool add_folder(unpacker *u, const char *path, const char *prefix) {
    kr_text_list names = {0};
    bool is_added = kr_folder_list(path, &names) || report_unreadable(u, prefix);
    for (size_t i = 0; i < names.count && is_added; i++) {
        char *inner = join(path, names.items[i]);
        char *name = join(prefix, names.items[i]);
        is_added = count_member(u, name) &&
                   (kr_name_is_litter(names.items[i]) || add_path(u, inner, name));
        free(name);
        free(inner);
    }
    kr_text_list_release(&names);
    return is_added;
}

kr_unpacked kr_unpack(const char *source, const char *folder, size_t most_bytes, kr_log *log) {
    unpacker u = {kr_path_resolve(source), folder, most_bytes, .digest = kr_digest_start(),
                  .log = log};
    // libarchive gives names in the thread's encoding, and drops those that it cannot convert.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    kr_folder_remove(folder);
    bool is_whole =
        kr_folder_create(folder) == 0 ? add_path(&u, u.source, "") : report_unwritable(&u, source);
    uselocale(before);
    if (utf8) {
        freelocale(utf8);
    }
    u.result.is_whole = is_whole;
    kr_digest_finish(u.digest, u.result.digest);
    kr_names_sort(&u.result.files);
    free(u.source);
    return u.result;
}
