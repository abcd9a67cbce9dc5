# A workflow for a Fortran project, whose runners share one service. Copy it to .github/workflows/.
name: build
on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    # Runners with the acckiln package. ACCKILN_BASE_DIR lets their folders differ.
    runs-on: [self-hosted, linux]
    env:
      FC: acckiln-flang
      ACCKILN_URL: ${{ vars.ACCKILN_URL }}
      ACCKILN_BASE_DIR: ${{ github.workspace }}
      # With a read-only token a pull request gets hits, and compiles the rest itself.
      ACCKILN_TOKEN: ${{ github.event_name == 'push' && secrets.ACCKILN_TOKEN || secrets.ACCKILN_READ_TOKEN }}
    steps:
      - uses: actions/checkout@v4
      - run: cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release -DOpenACC_Fortran_FLAGS=-fopenacc
      - run: cmake --build build
      - run: ctest --test-dir build --output-on-failure
