pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

# What every command of `acckiln` may use.
add_library(acckiln_command STATIC flags.c line.c log.c metrics.c pool.c secret.c)
target_link_libraries(acckiln_command PUBLIC acckiln_storage acckiln_core)

add_subdirectory(builders)
add_subdirectory(http)

add_executable(acckiln
    cache_command.c calls.c config.c environment.c handlers.c main.c server.c status.c
    jobs/builds.c jobs/catalog.c jobs/files.c jobs/reports.c
    jobs/images.c jobs/jobs.c jobs/keeper.c jobs/outcome.c
    jobs/stages.c jobs/workers.c
    node/handlers.c node/node.c
    sandbox/channel.c sandbox/filter.c sandbox/runner.c sandbox/worker_image.c sandbox/zygote.c)
target_link_libraries(acckiln PRIVATE acckiln_builders acckiln_http acckiln_page PkgConfig::seccomp)
add_dependencies(acckiln acckiln-worker)

# A library, so that the tests can put a misbehaving compiler inside the real sandbox.
add_library(acckiln_worker OBJECT worker/job.c worker/main.c)
target_link_libraries(acckiln_worker PUBLIC acckiln_core acckiln_build_identity)
if(NOT ACCKILN_SANITIZE)
    # A static program forks faster, and its fingerprint covers the C library too.
    target_link_options(acckiln_worker INTERFACE -static-pie)
endif()

add_executable(acckiln-worker)
target_link_libraries(acckiln-worker PRIVATE acckiln_worker)

install(TARGETS acckiln acckiln-worker)
