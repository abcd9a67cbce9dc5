#include "api/page/page.h"

extern const Str embedded_index_html, embedded_page_css, embedded_page_js, embedded_editor_js,
    embedded_icon_svg, embedded_fortran_mlir, embedded_memref_mlir, embedded_mistake_mlir;

static const PageFile files[] = {
    {"index.html", "text/html; charset=utf-8", &embedded_index_html},
    {"page.css", "text/css; charset=utf-8", &embedded_page_css},
    {"page.js", "text/javascript; charset=utf-8", &embedded_page_js},
    {"editor.js", "text/javascript; charset=utf-8", &embedded_editor_js},
    {"icon.svg", "image/svg+xml", &embedded_icon_svg},
    {"fortran.mlir", "text/plain; charset=utf-8", &embedded_fortran_mlir},
    {"memref.mlir", "text/plain; charset=utf-8", &embedded_memref_mlir},
    {"mistake.mlir", "text/plain; charset=utf-8", &embedded_mistake_mlir},
};

const PageFile *page_file(const char *name)
{
    for (const PageFile *file = files; file < files + COUNT_OF(files); file++)
        if (strcmp(name, file->name) == 0)
            return file;
    return NULL;
}
