/* The life of `acckiln serve`: start each part, serve until a signal, stop. */
#pragma once

int server_main(int argc, char **argv);
