add_library(acckiln_page STATIC page.c)
foreach(file index.html page.css icon.svg
             page.js curl.js dom.js draft.js editor.js result.js server.js steps.js
             examples/saxpy.f90 examples/kernels.f90 examples/mistake.f90
             examples/memref.mlir examples/mistake.mlir)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    embed_file(acckiln_page embedded_${symbol} ${file})
endforeach()
