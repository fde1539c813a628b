find_package(benchmark REQUIRED)

upsweep_find_sources(sources cpp)
add_executable(upsweep_benchmarks ${sources})
target_include_directories(upsweep_benchmarks PRIVATE cpp)
target_link_libraries(upsweep_benchmarks PRIVATE upsweep_core benchmark::benchmark CUDA::cusparse)

# The peer of the cases on Java arrays, which the Java benchmarks load from beside the program.
find_package(JNI OPTIONAL_COMPONENTS JVM)
if(JNI_FOUND)
  add_library(pageable_peer MODULE jni/pageable_peer.cu)
  target_link_libraries(pageable_peer PRIVATE CUDA::cudart_static JNI::JNI)
  target_link_options(pageable_peer PRIVATE -static-libstdc++ -static-libgcc
    "LINKER:--exclude-libs,ALL")
  add_dependencies(upsweep_benchmarks pageable_peer)
endif()
