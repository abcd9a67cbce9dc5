# CMake builds with both generators, through find_package(OpenACC).
. "$(dirname "$0")/common.sh"

for generator in 'Unix Makefiles' Ninja; do
    succeeds cmake -G "$generator" -B "$generator" -DCMAKE_BUILD_TYPE=Release \
        --toolchain "$build/lib/acckiln/acckiln.cmake"
    says 'Found OpenACC_Fortran'
    succeeds cmake --build "$generator"
    passes "$generator/main"
done
