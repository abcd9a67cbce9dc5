add_library(acckiln_page STATIC page.c)
foreach(file index.html page.css page.js editor.js icon.svg
             examples/fortran.mlir examples/memref.mlir examples/mistake.mlir)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    embed_file(acckiln_page embedded_${symbol} ${file})
endforeach()
