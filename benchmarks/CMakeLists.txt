find_package(benchmark REQUIRED)

upsweep_find_sources(sources cpp)
add_executable(upsweep_benchmarks ${sources})
target_include_directories(upsweep_benchmarks PRIVATE cpp)
target_link_libraries(upsweep_benchmarks PRIVATE upsweep_core benchmark::benchmark CUDA::cusparse)
