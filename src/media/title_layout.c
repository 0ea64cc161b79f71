#include "media/title_layout.h"

#include "base/memory.h"
#include "math/vector.h"
#include "media/typesetter.h"

#include <string.h>

// Shares of the frame's width and height that stay clear on each side.
#define SIDE_MARGIN 0.07
#define TOP_MARGIN 0.06
// A caption leaves the rest of the height to the picture.
#define CAPTION_SHARE 0.4
// Text shrinks to this share of its size to keep a word whole. Then words are broken.
#define WHOLE_WORD_SHRINK 0.4
// Frame heights: 7 pixels of 720.
#define SMALLEST_LEGIBLE 0.01
// In ems.
#define GUTTER 1.4
#define EMPTY_LINE 0.6
#define CREDITS_LEADING 0.25

typedef enum { BOTH_COLUMNS, ROLE_COLUMN, NAME_COLUMN } column;

// A line as it was typed, or one column of it.
typedef struct {
    PangoLayout *layout; // NULL for an empty line
    column column;       // a role and its name share a row
    double size;         // as a share of the main font's
    double opacity;
} cell;

typedef struct {
    const kr_title_request *request;
    kr_typesetter setter;
    KR_ARRAY(cell) cells;
    double width, height; // of the room for the text
    double size;          // of the main font
} page;

typedef struct {
    const char *start;
    size_t length;
} span;

static span trim(span text) {
    while (text.length > 0 && strchr(" \t\r", text.start[0])) {
        text = (span){text.start + 1, text.length - 1};
    }
    while (text.length > 0 && strchr(" \t\r", text.start[text.length - 1])) {
        text.length--;
    }
    return text;
}

static span line_at(const char *text) {
    return (span){text, strcspn(text, "\n")};
}

static const char *next_line(span line) {
    return line.start + line.length + (line.start[line.length] == '\n');
}

// Only for the Latin alphabet: spacing would break the joins of scripts such as Arabic.
static bool is_all_capitals(span text) {
    bool has_capital = false;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.start[i];
        if ((byte >= 'a' && byte <= 'z') || byte > 0xC5) { // 0xC5 leads the last accented letters
            return false;
        }
        has_capital |= byte >= 'A' && byte <= 'Z';
    }
    return has_capital;
}

static void space_letters(PangoLayout *layout) {
    PangoAttrList *attributes = kr_pango.pango_attr_list_new();
    kr_pango.pango_attr_list_insert(
        attributes, kr_pango.pango_attr_letter_spacing_new(KR_EM * PANGO_SCALE / 12));
    kr_pango.pango_layout_set_attributes(layout, attributes);
    kr_pango.pango_attr_list_unref(attributes);
}

static void add_cell(page *p, span text, cell style, bool is_heading) {
    text = trim(text);
    if (text.length > 0 || style.column != BOTH_COLUMNS) {
        style.layout = kr_typesetter_lay_out(&p->setter, text.start, text.length, is_heading);
        if ((is_heading || p->request->kind == KR_TITLE_CARD) && is_all_capitals(text)) {
            space_letters(style.layout);
        }
    }
    KR_PUSH(p->cells, style);
}

// A line directly above two columns is their heading.
static void add_credit(page *p, span line) {
    const char *tab = memchr(line.start, '\t', line.length);
    if (!tab) {
        span next = line_at(next_line(line));
        add_cell(p, line, (cell){.size = 1, .opacity = 1}, memchr(next.start, '\t', next.length));
        return;
    }
    size_t role_length = (size_t)(tab - line.start);
    add_cell(p, (span){line.start, role_length},
             (cell){.column = ROLE_COLUMN, .size = 0.85, .opacity = 0.75}, false);
    add_cell(p, (span){tab, line.length - role_length},
             (cell){.column = NAME_COLUMN, .size = 1, .opacity = 1}, false);
}

static void gather_cells(page *p) {
    cell style = {.size = 1, .opacity = 1};
    const char *text = p->request->text + strspn(p->request->text, "\r\n");
    for (span line = line_at(text); *line.start; line = line_at(next_line(line))) {
        if (p->request->kind == KR_TITLE_CREDITS) {
            add_credit(p, line);
            continue;
        }
        add_cell(p, line, style, false);
        if (p->request->kind == KR_TITLE_CARD && !KR_LAST(p->cells).layout) {
            style = (cell){.size = 0.45, .opacity = 0.85};
        }
    }
    while (p->cells.count > 0 && !KR_LAST(p->cells).layout) {
        p->cells.count--;
    }
}

// Frame heights to one of Pango's units.
static double unit_of(const page *p, const cell *c) {
    return p->size * c->size / (KR_EM * PANGO_SCALE);
}

static double column_width(const page *p, const cell *c) {
    return c->column == BOTH_COLUMNS ? p->width : kr_max(0, p->width - GUTTER * p->size) / 2;
}

static PangoRectangle box_of(const cell *c) {
    PangoRectangle box;
    kr_pango.pango_layout_get_extents(c->layout, NULL, &box);
    return box;
}

// How far below its row's top a cell starts: a role stands on its name's baseline.
static double drop_of(const page *p, const cell *c) {
    if (c->column != ROLE_COLUMN) {
        return 0;
    }
    return kr_pango.pango_layout_get_baseline(c[1].layout) * unit_of(p, &c[1]) -
           kr_pango.pango_layout_get_baseline(c->layout) * unit_of(p, c);
}

// How far the next cell is below this one.
static double advance_of(const page *p, const cell *c) {
    bool is_credits = p->request->kind == KR_TITLE_CREDITS;
    if (!c->layout) {
        return p->size * (is_credits ? 2 * EMPTY_LINE : EMPTY_LINE * c->size);
    }
    if (c->column == ROLE_COLUMN) {
        return 0;
    }
    double height = box_of(c).height * unit_of(p, c);
    if (c->column == NAME_COLUMN) {
        height = kr_max(height, drop_of(p, &c[-1]) + box_of(&c[-1]).height * unit_of(p, &c[-1]));
    }
    return height + (is_credits ? CREDITS_LEADING * p->size : 0);
}

static double text_height(const page *p) {
    double height = 0;
    for (size_t i = 0; i < p->cells.count; i++) {
        height += advance_of(p, &p->cells.items[i]);
    }
    return height;
}

// Returns whether every line is within its column.
static bool wrap(const page *p) {
    bool keeps_words = p->size > WHOLE_WORD_SHRINK * p->request->size;
    bool fits = true;
    for (size_t i = 0; i < p->cells.count; i++) {
        const cell *c = &p->cells.items[i];
        if (c->layout) {
            int width = (int)kr_min(INT_MAX / 2, column_width(p, c) / unit_of(p, c));
            kr_pango.pango_layout_set_wrap(c->layout,
                                           keeps_words ? PANGO_WRAP_WORD : PANGO_WRAP_WORD_CHAR);
            kr_pango.pango_layout_set_width(c->layout, width);
            fits &= box_of(c).width <= width;
        }
    }
    return fits;
}

static void shrink_to_fit(page *p) {
    const double step = 0.93;
    const double vanishing = 1e-6;
    for (;;) {
        bool fits_across = wrap(p);
        double excess = text_height(p) / p->height;
        if ((fits_across && excess <= 1) || p->size < vanishing) {
            return;
        }
        // Wrapped text covers an area, which goes with the square of its size.
        p->size *= kr_min(step, 1 / sqrt(kr_max(1, excess)));
    }
}

// Whether it takes at most that many lines at that width, with no word broken.
static bool fits_in_lines(const cell *c, int width, int lines) {
    kr_pango.pango_layout_set_width(c->layout, width);
    return kr_pango.pango_layout_get_line_count(c->layout) <= lines && box_of(c).width <= width;
}

// Narrows a wrapped paragraph as far as its count of lines allows, so that they come out even.
static void balance(const cell *c) {
    enum { MOST_LINES = 6 }; // in more, a short last line looks natural
    int lines = kr_pango.pango_layout_get_line_count(c->layout);
    if (lines < 2 || lines > MOST_LINES) {
        return;
    }
    int enough = kr_pango.pango_layout_get_width(c->layout);
    kr_pango.pango_layout_set_wrap(c->layout, PANGO_WRAP_WORD);
    if (!fits_in_lines(c, enough, lines)) {
        kr_pango.pango_layout_set_wrap(c->layout, PANGO_WRAP_WORD_CHAR);
        return;
    }
    for (int too_narrow = enough / 2; enough - too_narrow > KR_EM * PANGO_SCALE / 4;) {
        int width = too_narrow + (enough - too_narrow) / 2;
        if (fits_in_lines(c, width, lines)) {
            enough = width;
        } else {
            too_narrow = width;
        }
    }
    kr_pango.pango_layout_set_width(c->layout, enough);
}

// `share` is 0 for left, 0.5 for centre and 1 for right.
static void align(const cell *c, double share) {
    if (share == 0.5) {
        kr_pango.pango_layout_set_alignment(c->layout, PANGO_ALIGN_CENTER);
        return;
    }
    // Pango's left is the side on which the script starts.
    bool is_reversed =
        kr_pango.pango_layout_get_line_readonly(c->layout, 0)->resolved_dir == PANGO_DIRECTION_RTL;
    bool is_left = (share == 0) != is_reversed;
    kr_pango.pango_layout_set_alignment(c->layout, is_left ? PANGO_ALIGN_LEFT : PANGO_ALIGN_RIGHT);
}

// Puts the point that is `share` of the way across the cell's top at (x, y).
static kr_paragraph trace_cell(page *p, const cell *c, double share, double x, double y) {
    align(c, share);
    kr_typesetter_record(&p->setter, c->layout);
    PangoRectangle box = box_of(c);
    double unit = unit_of(p, c);
    kr_paragraph paragraph = {.x = x - (box.x + share * box.width) * unit,
                              .y = y - box.y * unit,
                              .scale = unit * PANGO_SCALE,
                              .opacity = c->opacity};
    cairo_t *pen = p->setter.pen;
    kr_pango.pango_cairo_layout_path(pen, c->layout);
    cairo_path_extents(pen, &paragraph.left, &paragraph.top, &paragraph.right, &paragraph.bottom);
    paragraph.left = paragraph.x + paragraph.left * paragraph.scale;
    paragraph.right = paragraph.x + paragraph.right * paragraph.scale;
    paragraph.top = paragraph.y + paragraph.top * paragraph.scale;
    paragraph.bottom = paragraph.y + paragraph.bottom * paragraph.scale;
    paragraph.outlines = kr_typesetter_take_path(&p->setter, 0);
    return paragraph;
}

// The middle of the gap between two columns. At a side, the wider column reaches the margin.
static double find_gutter(const page *p, double across) {
    double widest[] = {[ROLE_COLUMN] = 0, [NAME_COLUMN] = 0};
    for (size_t i = 0; i < p->cells.count; i++) {
        const cell *c = &p->cells.items[i];
        if (c->layout) {
            widest[c->column] = kr_max(widest[c->column], box_of(c).width * unit_of(p, c));
        }
    }
    double leftmost = widest[ROLE_COLUMN] + GUTTER * p->size / 2;
    double rightmost = p->width - widest[NAME_COLUMN] - GUTTER * p->size / 2;
    if (across == 0.5) {
        return p->width / 2;
    }
    return across == 0 ? leftmost : rightmost;
}

static void trace_cells(page *p, double aspect, kr_title_layout *layout) {
    int anchor_row = (int)p->request->anchor / 3;
    double across = (p->request->anchor % 3) / 2.0;
    double left = SIDE_MARGIN * aspect;
    double gutter = left + find_gutter(p, across);
    double y = TOP_MARGIN + anchor_row * (1 - 2 * TOP_MARGIN - layout->height) / 2;
    y = p->request->kind == KR_TITLE_CREDITS ? 0 : y;
    for (size_t i = 0; i < p->cells.count; i++) {
        const cell *c = &p->cells.items[i];
        const double shares[] = {[BOTH_COLUMNS] = across, [ROLE_COLUMN] = 1, [NAME_COLUMN] = 0};
        const double xs[] = {[BOTH_COLUMNS] = left + across * p->width,
                             [ROLE_COLUMN] = gutter - GUTTER * p->size / 2,
                             [NAME_COLUMN] = gutter + GUTTER * p->size / 2};
        if (c->layout) {
            KR_PUSH(layout->paragraphs,
                    trace_cell(p, c, shares[c->column], xs[c->column], y + drop_of(p, c)));
        }
        y += advance_of(p, c);
    }
}

static double room_for(kr_title_kind kind) {
    if (kind == KR_TITLE_CREDITS) {
        return INFINITY;
    }
    return kind == KR_TITLE_CAPTION ? CAPTION_SHARE : 1 - 2 * TOP_MARGIN;
}

bool kr_title_lay_out(const kr_title_request *request, double aspect, kr_log *log,
                      kr_title_layout *layout) {
    *layout = (kr_title_layout){0};
    page p = {request, .width = aspect * (1 - 2 * SIDE_MARGIN), .height = room_for(request->kind),
              .size = request->size};
    if (!kr_typesetter_accepts(request->text, request->named_at, log) ||
        !kr_typesetter_open(&p.setter, request->font, request->named_at, log)) {
        return false;
    }
    gather_cells(&p);
    shrink_to_fit(&p);
    for (size_t i = 0; i < p.cells.count; i++) {
        if (p.cells.items[i].layout) {
            balance(&p.cells.items[i]);
        }
    }
    layout->size = p.size;
    layout->height = text_height(&p);
    trace_cells(&p, aspect, layout);
    for (size_t i = 0; i < p.cells.count; i++) {
        if (p.cells.items[i].layout) {
            kr_pango.g_object_unref(p.cells.items[i].layout);
        }
    }
    free(p.cells.items);
    layout->fonts = kr_typesetter_close(&p.setter);
    if (p.size < kr_min(SMALLEST_LEGIBLE, request->size)) {
        kr_log_warning(log, "text-too-small", request->named_at,
                       "this text fits only at a size too small to read; split it, or roll it as "
                       "credits");
    }
    return true;
}

void kr_title_layout_release(kr_title_layout *layout) {
    for (size_t i = 0; i < layout->paragraphs.count; i++) {
        cairo_path_destroy(layout->paragraphs.items[i].outlines);
    }
    free(layout->paragraphs.items);
    free(layout->fonts);
    *layout = (kr_title_layout){0};
}
