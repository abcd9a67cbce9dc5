#include "api/page/page.h"

#define SCRIPT "text/javascript; charset=utf-8"
#define TEXT "text/plain; charset=utf-8"

extern const Str embedded_index_html, embedded_page_css, embedded_icon_svg, embedded_page_js,
    embedded_curl_js, embedded_dom_js, embedded_draft_js, embedded_editor_js, embedded_result_js,
    embedded_server_js, embedded_steps_js, embedded_saxpy_f90, embedded_kernels_f90,
    embedded_mistake_f90, embedded_memref_mlir, embedded_mistake_mlir;

static const PageFile files[] = {
    {"index.html", "text/html; charset=utf-8", &embedded_index_html},
    {"page.css", "text/css; charset=utf-8", &embedded_page_css},
    {"icon.svg", "image/svg+xml", &embedded_icon_svg},
    {"page.js", SCRIPT, &embedded_page_js},
    {"curl.js", SCRIPT, &embedded_curl_js},
    {"dom.js", SCRIPT, &embedded_dom_js},
    {"draft.js", SCRIPT, &embedded_draft_js},
    {"editor.js", SCRIPT, &embedded_editor_js},
    {"result.js", SCRIPT, &embedded_result_js},
    {"server.js", SCRIPT, &embedded_server_js},
    {"steps.js", SCRIPT, &embedded_steps_js},
    {"saxpy.f90", TEXT, &embedded_saxpy_f90},
    {"kernels.f90", TEXT, &embedded_kernels_f90},
    {"mistake.f90", TEXT, &embedded_mistake_f90},
    {"memref.mlir", TEXT, &embedded_memref_mlir},
    {"mistake.mlir", TEXT, &embedded_mistake_mlir},
};

const PageFile *page_file(const char *name)
{
    for (const PageFile *file = files; file < files + COUNT_OF(files); file++)
        if (strcmp(name, file->name) == 0)
            return file;
    return NULL;
}
