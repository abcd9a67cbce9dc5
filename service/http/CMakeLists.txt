pkg_check_modules(http_libraries REQUIRED IMPORTED_TARGET libmicrohttpd gnutls)

add_library(acckiln_http STATIC
    accounts.c address.c budget.c certificate.c config.c exchange.c front.c guard.c headers.c
    listener.c probes.c process_metrics.c query.c record.c request_log.c response.c tokens.c
    upload.c watchdog.c)
target_link_libraries(acckiln_http PUBLIC acckiln_api acckiln_command PkgConfig::http_libraries)
