/* Which acckiln this is. Programs with one identity make the same results from the same input and
 * tools, and those results fit each other's runtime. cmake/build_identity.cmake defines it. */
#pragma once

/* Every reply of a server or a node has the identity in this header. */
#define BUILD_IDENTITY_HEADER "X-Build"

/* A SHA-256, as 64 hexadecimal digits and a NUL. */
extern const char build_identity[65];
