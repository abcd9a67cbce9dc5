pkg_check_modules(xxhash REQUIRED libxxhash) # used as a header only

file(GLOB base_sources CONFIGURE_DEPENDS base/*.c)
add_library(acckiln_base STATIC ${base_sources})
target_include_directories(acckiln_base PRIVATE ${xxhash_INCLUDE_DIRS})

file(GLOB opgen_sources CONFIGURE_DEPENDS opgen/*.c)
add_executable(opgen ${opgen_sources})
target_link_libraries(opgen PRIVATE acckiln_base)
set_target_properties(opgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The builtin table goes first: its first op is number zero.
file(GLOB tables CONFIGURE_DEPENDS dialect/*/*.ops)
list(FILTER tables EXCLUDE REGEX "/builtin\\.ops$")
list(PREPEND tables ${CMAKE_CURRENT_SOURCE_DIR}/dialect/builtin/builtin.ops)
set(generated_dir ${PROJECT_BINARY_DIR}/generated/core/ir)
set(generated ${generated_dir}/tables.gen.c ${generated_dir}/tables.gen.h ${generated_dir}/hooks.gen.h)
file(MAKE_DIRECTORY ${generated_dir})
add_custom_command(OUTPUT ${generated} COMMAND opgen ${generated_dir} ${tables}
                   DEPENDS opgen ${tables} COMMENT "Generating the op tables")

file(GLOB core_sources CONFIGURE_DEPENDS *.c ir/*.c text/*.c analysis/*.c dialect/*/*.c memory/*.c
     pass/*.c pass/*/*.c device/*.c device/*/*.c device/*/*/*.c)
add_library(acckiln_core STATIC ${core_sources} ${generated})
target_include_directories(acckiln_core PUBLIC ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(acckiln_core PUBLIC acckiln_base)
# The parser, verifier and printer are many small functions in many files.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT ACCKILN_SANITIZE)
    set_target_properties(acckiln_base acckiln_core PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
    target_link_options(acckiln_base INTERFACE -flto -flto-partition=one)
endif()
# A hook has the signature that the tables call it with, whatever it needs of it.
file(GLOB hook_sources CONFIGURE_DEPENDS dialect/*/*.c)
set_source_files_properties(${hook_sources} PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
