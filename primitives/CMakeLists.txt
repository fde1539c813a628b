find_package(Threads REQUIRED)
find_package(hwy 1.2 REQUIRED)
find_package(Taskflow REQUIRED)
find_package(FastFloat REQUIRED)
find_package(ISAL REQUIRED)

# Everything, with its internal headers. The shared libraries, tests and benchmarks are made of it.
upsweep_find_sources(sources src)
add_library(upsweep_core STATIC ${sources})
target_include_directories(upsweep_core PUBLIC include src)
target_compile_definitions(upsweep_core PUBLIC UPSWEEP_HAS_CUDA=$<BOOL:${UPSWEEP_CUDA}>)
target_link_libraries(upsweep_core PRIVATE
  Threads::Threads hwy::hwy hwy::hwy_contrib Taskflow::Taskflow FastFloat::fast_float ISAL::isal
  ${CMAKE_DL_LIBS})

if(UPSWEEP_CUDA)
  target_link_libraries(upsweep_core PUBLIC CUDA::cudart_static)
  upsweep_define_architectures(src/runtime/cuda/survey.cpp)
endif()

add_subdirectory(library)
