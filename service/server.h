/* The life of `acckiln serve`: start each part, serve until a signal, drain, stop. */
#pragma once

#include "service/config.h"

/* Returns false, having logged why, if the server could not start. */
bool server_run(Config config);
