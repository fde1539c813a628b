cmake_minimum_required(VERSION 3.25)
project(Upsweep VERSION 0.1.0 LANGUAGES C CXX)

option(UPSWEEP_CUDA "Build the CUDA back end if nvcc is found" ON)
option(UPSWEEP_PORTABLE "Make the libraries load on glibc 2.28; needs environment.yml's tools" OFF)
option(UPSWEEP_JNI "Build the JNI library" ${PROJECT_IS_TOP_LEVEL})
option(UPSWEEP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(UPSWEEP_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)

add_subdirectory(primitives)
if(UPSWEEP_JNI)
  add_subdirectory(jni)
endif()
if(UPSWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
# The C++ benchmarks compare with CUB and cuSPARSE; those of the CPU back end are in Java.
if(UPSWEEP_BENCHMARKS AND UPSWEEP_CUDA)
  add_subdirectory(benchmarks)
endif()
