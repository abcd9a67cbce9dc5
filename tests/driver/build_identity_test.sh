# The identity of a build follows the sources that shape results, and nothing else.
. "$(dirname "$0")/common.sh"

# A copy of the sources, under a project that builds only the identity.
mkdir copy
for part in api client cmake core runtime service storage toolchain CMakeLists.txt; do
    cp -R "$tests/../../$part" copy
done
cmake -Droot="$PWD/copy" -Doutput="$PWD/copied.c" -P copy/cmake/build_identity.cmake
cmp copied.c "$build/generated/build_identity.c" || fail "the folder counts, or the build is stale"

cat >copy/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(identity C)
include_directories(.)
include(cmake/build_identity.cmake)
END
identity() {
    succeeds cmake --build built
    grep -aoE '[0-9a-f]{64}' built/libacckiln_build_identity.a | head -n 1
}
succeeds cmake -G Ninja -S copy -B built
last=$(identity)

# usage: after same|other COMMAND
after() {
    (cd copy && eval "$2")
    now=$(identity)
    [ "$1" = "$([ "$now" = "$last" ] && echo same || echo other)" ] || fail "not $1 after: $2"
    last=$now
}
after same 'touch core/compile.c core/compile.c~ core/.#compile.c core/compile.c.orig'
after same 'echo >>service/http/front.c; echo >>storage/cache.c; echo >>api/page/page.js'
for source in core/compile.c core/dialect/builtin/builtin.ops runtime/offload/abi.h \
    runtime/fortran/openacc_lib.cmake toolchain/commands.c; do
    after other "echo >>$source"
done
after other 'echo >core/added.h'
after other 'mv core/added.h core/renamed.h'
after other 'rm core/renamed.h'
