pkg_check_modules(service_libraries REQUIRED IMPORTED_TARGET libmicrohttpd libseccomp)

add_executable(acckiln
    budget.c channel.c config.c exchange.c filter.c guard.c handlers.c headers.c jobs.c listener.c
    log.c main.c runner.c server.c upload.c watchdog.c worker_image.c zygote.c)
target_link_libraries(acckiln PRIVATE acckiln_api PkgConfig::service_libraries)
add_dependencies(acckiln acckiln-worker)

# A library, so that the tests can put a misbehaving compiler inside the real sandbox.
add_library(acckiln_worker OBJECT worker/job.c worker/main.c)
target_link_libraries(acckiln_worker PUBLIC acckiln_core)
if(NOT ACCKILN_SANITIZE)
    # A static program forks faster, and its fingerprint covers the C library too.
    target_link_options(acckiln_worker INTERFACE -static-pie)
endif()

add_executable(acckiln-worker)
target_link_libraries(acckiln-worker PRIVATE acckiln_worker)

install(TARGETS acckiln acckiln-worker)
