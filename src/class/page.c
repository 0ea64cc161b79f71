// The rows as one web page, which needs no server and no network. All text from an entry passes
// through append_escaped.
#include "class/class.h"
#include "format/number.h"

#include <string.h>

static const char head[] =
    "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
    "<meta name=viewport content='width=device-width'>\n<title>Class results</title>\n<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }\n"
    "body { margin: 0 auto; padding: 0 1.5em 2em; max-width: 90em }\n"
    "table { border-collapse: collapse; width: 100% }\n"
    "th, td { padding: .6em; text-align: left; vertical-align: top }\n"
    "td { border-top: 1px solid #8884 }\n"
    "th { position: sticky; top: 0; z-index: 1; background: Canvas; white-space: nowrap }\n"
    "th button { all: unset; cursor: pointer; outline: revert }\n"
    "[aria-sort=ascending]::after { content: ' \\2191' }\n"
    "[aria-sort=descending]::after { content: ' \\2193' }\n"
    "video, .none { display: block; width: 280px; border-radius: 4px; background: #8882 }\n"
    ".none { padding: 2em 0; text-align: center; color: GrayText }\n"
    ".name { min-width: 9em; overflow-wrap: anywhere }\n"
    ".problems { width: 30%; overflow-wrap: anywhere }\n"
    "summary { cursor: pointer }\np { margin: 0 0 .5em }\ndetails p { margin: .5em 0 0 }\n"
    "pre { margin: .2em 0; padding: .3em .6em; background: #8882; white-space: pre-wrap }\n"
    ".ok { color: #2a9147 }\n.warning { color: #b87400 }\n.error { color: #dc3c3c }\n"
    ".note, small { color: GrayText }\n"
    "</style>\n<h1>Class results</h1>\n";

static const char script[] =
    "<script>\n"
    "const body = document.querySelector('tbody');\n"
    "const headings = document.querySelectorAll('th');\n"
    "const collator = new Intl.Collator(undefined, {numeric: true});\n"
    "function compare(a, b) {\n"
    "  if ('rank' in a.dataset) return a.dataset.rank - b.dataset.rank;\n"
    "  return collator.compare(a.textContent, b.textContent);\n"
    "}\n"
    "headings.forEach((heading, column) => heading.querySelector('button')?.addEventListener(\n"
    "  'click', () => {\n"
    "    const sign = heading.getAttribute('aria-sort') == 'ascending' ? -1 : 1;\n"
    "    headings.forEach(other => other.removeAttribute('aria-sort'));\n"
    "    heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');\n"
    "    body.append(...[...body.rows].sort(\n"
    "      (a, b) => sign * compare(a.cells[column], b.cells[column])));\n"
    "  }));\n"
    "// Controls would hide half of each poster, so they appear when a video is approached.\n"
    "for (const video of document.querySelectorAll('video')) {\n"
    "  video.controls = false;\n"
    "  video.tabIndex = 0;\n"
    "  video.onpointerenter = video.onfocus = () => { video.controls = true; };\n"
    "  video.onpointerleave = video.onblur = () => { video.controls = !video.paused; };\n"
    "}\n"
    "</script>\n</html>\n";

static const char *const statuses[] = {"error", "warning", "ok"}; // in the order of sorting

static void append_escaped(kr_text *page, const char *text) {
    while (*text) {
        size_t plain = strcspn(text, "&<>\"'");
        kr_text_append_bytes(page, text, plain);
        text += plain;
        if (*text) {
            kr_text_append(page, "&#%d;", *text++);
        }
    }
}

static void append_between(kr_text *page, const char *before, const char *text, const char *after) {
    kr_text_append(page, "%s", before);
    append_escaped(page, text);
    kr_text_append(page, "%s", after);
}

static void append_list(kr_text *page, const char *before, const cJSON *row, const char *key,
                        const char *separator) {
    char *joined = kr_row_join(row, key, separator);
    append_between(page, before, joined, "");
    free(joined);
}

static size_t rank_status(const cJSON *row) {
    size_t rank = 0;
    while (rank + 1 < KR_COUNT(statuses) &&
           strcmp(statuses[rank], kr_row_text(row, "status")) != 0) {
        rank++;
    }
    return rank;
}

static void append_video(kr_text *page, const cJSON *row) {
    if (kr_row_count(row, "frames") == 0) {
        kr_text_append(page, "<td><span class=none>no picture</span>");
        return;
    }
    char *video = kr_row_video_path(row, ".");
    char *poster = kr_row_poster_path(row, ".");
    append_between(page, "<td><video controls loop preload=none src=\"", video, "\"");
    append_between(page, " poster=\"", poster, "\"></video>");
    free(poster);
    free(video);
}

static void append_number(kr_text *page, const cJSON *row, const char *key, const char *unit) {
    const cJSON *number = kr_row_member(row, key);
    if (!cJSON_IsNumber(number)) {
        kr_text_append(page, "<td data-rank=-1>");
        return;
    }
    kr_text_append(page, "<td data-rank=");
    kr_number_append(page, number->valuedouble, 6);
    kr_text_append(page, ">");
    kr_number_append(page, number->valuedouble, 4);
    kr_text_append(page, "%s", unit);
}

static void append_diagnostic(kr_text *page, const cJSON *diagnostic) {
    append_between(page, "<p><b class=\"", kr_row_text(diagnostic, "severity"), "\">");
    append_between(page, "", kr_row_text(diagnostic, "code"), "</b> ");
    append_escaped(page, kr_row_text(diagnostic, "message"));
    if (*kr_row_text(diagnostic, "file")) {
        append_between(page, " <small>", kr_row_text(diagnostic, "file"), "");
        if (kr_row_count(diagnostic, "line") > 0) {
            kr_text_append(page, ":%zu", kr_row_count(diagnostic, "line"));
        }
        kr_text_append(page, "</small>");
    }
    kr_text_append(page, "</p>");
    if (*kr_row_text(diagnostic, "source")) {
        append_between(page, "<pre>", kr_row_text(diagnostic, "source"), "</pre>");
    }
}

static void append_problems(kr_text *page, const cJSON *row) {
    const cJSON *diagnostics = kr_row_member(row, "diagnostics");
    int count = cJSON_GetArraySize(diagnostics);
    kr_text_append(page, "<td class=problems data-rank=%d>", count);
    if (kr_json_first(kr_row_member(row, "cures"))) {
        append_list(page, "<p><small>Shown with</small> <code>", row, "cures", " ");
        kr_text_append(page, "</code></p>");
    }
    if (count == 0) {
        return;
    }
    kr_text_append(page, "<details%s><summary>%d message%s ",
                   count <= 2 || kr_row_first_error(row) ? " open" : "", count,
                   kr_plural((size_t)count));
    append_list(page, "<small>", row, "codes", ", ");
    kr_text_append(page, "</small></summary>");
    KR_JSON_FOR_EACH(diagnostic, diagnostics) {
        append_diagnostic(page, diagnostic);
    }
    kr_text_append(page, "</details>");
}

static void append_row(kr_text *page, const cJSON *row) {
    size_t rank = rank_status(row);
    kr_text_append(page, "<tr>");
    append_video(page, row);
    append_between(page, "<td class=name><b>", kr_row_text(row, "entry"), "</b>");
    append_between(page, "<td class=name>", kr_row_text(row, "scene"), "");
    kr_text_append(page, "<td data-rank=%zu><b class=%s>%s</b>", rank, statuses[rank],
                   statuses[rank]);
    append_number(page, row, "joints", "");
    append_number(page, row, "length", "&nbsp;s");
    append_list(page, "<td class=name>", row, "same_as", ", ");
    append_problems(page, row);
    kr_text_append(page, "</tr>\n");
}

char *kr_class_page(kr_rows rows) {
    static const char *const columns[] = {"Entry",  "Scene",   "Status",  "Joints",
                                          "Length", "Same as", "Problems"};
    size_t counts[KR_COUNT(statuses)] = {0};
    for (size_t i = 0; i < rows.count; i++) {
        counts[rank_status(rows.items[i])]++;
    }
    kr_text page = {0};
    kr_text_append(&page,
                   "%s<p>%zu scene%s: %zu ok, %zu with warnings, %zu with errors. Point at a "
                   "picture to play it. See also the "
                   "<a href=reel.mp4>reel</a>, the <a href=sheet.png>sheet</a> and the "
                   "<a href=table.csv>table</a>.</p>\n<table>\n<thead><tr><th>Video",
                   head, rows.count, kr_plural(rows.count), counts[2], counts[1], counts[0]);
    for (size_t i = 0; i < KR_COUNT(columns); i++) {
        kr_text_append(&page, "<th><button>%s</button>", columns[i]);
    }
    kr_text_append(&page, "</thead>\n<tbody>\n");
    for (size_t i = 0; i < rows.count; i++) {
        append_row(&page, rows.items[i]);
    }
    kr_text_append(&page, "</tbody>\n</table>\n%s", script);
    return kr_text_take(&page);
}
