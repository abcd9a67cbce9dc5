find_package(Threads REQUIRED)
pkg_check_modules(storage_libraries REQUIRED IMPORTED_TARGET sqlite3 nettle libxxhash libzstd)

add_library(acckiln_storage STATIC
    admin.c blob.c cache.c database.c digest.c hot.c mappings.c reader.c salvage.c sql.c
    transaction.c value.c writer.c)
target_link_libraries(acckiln_storage PUBLIC acckiln_base PkgConfig::storage_libraries
                                             Threads::Threads)

# Every program with threads links the cache. The worker does not, and its sandbox would kill the
# sanitizer.
if(ACCKILN_SANITIZE_THREADS)
    target_compile_options(acckiln_storage PUBLIC -O1 -g -fsanitize=thread)
    target_link_options(acckiln_storage PUBLIC -fsanitize=thread)
endif()
