// Pango, which shapes and wraps text. With GLib and HarfBuzz it brings sixteen libraries, so it is
// loaded at its first use, and these functions are called through kr_pango.
#ifndef KR_MEDIA_PANGO_H
#define KR_MEDIA_PANGO_H

#include "base/log.h"
#include "base/shared_library.h"

#include <pango/pangocairo.h>

// clang-format off
#define KR_PANGO_FUNCTIONS(F) \
    F(g_free) F(g_object_unref) F(hb_blob_destroy) F(hb_blob_get_data) F(hb_face_reference_table) \
    F(hb_font_get_face) F(pango_attr_letter_spacing_new) F(pango_attr_list_insert) \
    F(pango_attr_list_new) F(pango_attr_list_unref) F(pango_cairo_context_set_font_options) \
    F(pango_cairo_font_map_new) F(pango_cairo_glyph_string_path) F(pango_cairo_layout_path) \
    F(pango_context_load_font) F(pango_context_set_language) \
    F(pango_context_set_round_glyph_positions) F(pango_font_describe) \
    F(pango_font_description_free) F(pango_font_description_from_string) \
    F(pango_font_description_copy) F(pango_font_description_get_family) \
    F(pango_font_description_new) F(pango_font_description_set_absolute_size) \
    F(pango_font_description_set_family) F(pango_font_description_set_weight) \
    F(pango_font_description_to_string) F(pango_font_description_unset_fields) \
    F(pango_font_family_get_name) F(pango_font_get_hb_font) F(pango_font_map_create_context) \
    F(pango_font_map_list_families) F(pango_language_from_string) F(pango_layout_get_baseline) \
    F(pango_layout_get_extents) F(pango_layout_get_iter) F(pango_layout_get_line_count) \
    F(pango_layout_get_line_readonly) F(pango_layout_get_width) F(pango_layout_iter_free) \
    F(pango_layout_iter_get_baseline) F(pango_layout_iter_get_run_extents) \
    F(pango_layout_iter_get_run_readonly) F(pango_layout_iter_next_run) F(pango_layout_new) \
    F(pango_layout_set_alignment) F(pango_layout_set_attributes) \
    F(pango_layout_set_font_description) F(pango_layout_set_text) F(pango_layout_set_width) \
    F(pango_layout_set_wrap)
// clang-format on

typedef struct {
    KR_PANGO_FUNCTIONS(KR_FUNCTION_POINTER)
} kr_pango_functions;

extern kr_pango_functions kr_pango;

// Call before using the library.
bool kr_pango_start(kr_place needed_at, kr_log *log);

#endif
