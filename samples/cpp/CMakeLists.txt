# After `make dist`:
#   cmake -S samples/cpp -B build/sample -DCMAKE_PREFIX_PATH="$PWD/dist"
#   cmake --build build/sample && build/sample/sort_and_scan
cmake_minimum_required(VERSION 3.16)
project(UpsweepSample LANGUAGES CXX)

if(NOT TARGET Upsweep::primitives)
  find_package(Upsweep 0.1 REQUIRED)
endif()

add_executable(sort_and_scan sort_and_scan.cpp)
target_link_libraries(sort_and_scan PRIVATE Upsweep::primitives Upsweep::cudpp)

add_executable(sparse_multiply sparse_multiply.cpp)
target_link_libraries(sparse_multiply PRIVATE Upsweep::primitives)
