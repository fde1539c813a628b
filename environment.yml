name: upsweep
channels:
  - conda-forge
dependencies:
  # Compilers. The old sysroot keeps the natives loadable on glibc 2.28.
  - gxx_linux-64=13
  - sysroot_linux-64=2.28
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-driver-dev
  - cuda-nvtx-dev
  - cuda-nvrtc
  - openjdk=17
  # Build tools
  - cmake
  - ninja
  - ccache
  - maven
  - clang-tools=22
  - clang-22  # the compiler headers that clang-tidy reads
  - patchelf
  - shellcheck
  - xz
  # Libraries
  - libhwy>=1.3
  - taskflow
  - fast_float
  - isa-l
  # Tests and benchmarks
  - gtest
  - zlib  # writes the gzip files that the tests read
  - benchmark
  - libcusparse-dev
