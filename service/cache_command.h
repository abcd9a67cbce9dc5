/* `acckiln cache stats|verify|prune`. */
#pragma once

int cache_main(int argc, char **argv);
