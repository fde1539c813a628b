# Languages, warnings and GPU architectures, for every target of the project.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# GoogleTest sets this too, but so late that only a second configuration would see it, and rebuild.
set(THREADS_PREFER_PTHREAD_FLAG ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PROJECT_IS_TOP_LEVEL})

# The CPU back end alone, and one vector target, AVX2: each would add minutes to the build.
if(UPSWEEP_SANITIZE)
  set(UPSWEEP_CUDA OFF)
  set(UPSWEEP_JNI OFF)
  set(CMAKE_BUILD_TYPE Sanitized)
  string(APPEND CMAKE_CXX_FLAGS " -O1 -g1 -fsanitize=${UPSWEEP_SANITIZE} -fno-sanitize-recover=all"
    " -march=haswell -maes -DHWY_COMPILE_ONLY_STATIC")
endif()

if(UPSWEEP_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    message(STATUS "No nvcc: building for the CPU only")
    set(UPSWEEP_CUDA OFF)
  endif()
endif()

if(UPSWEEP_CUDA)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 90)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 13.0 REQUIRED)
endif()

# No contraction: a float result must not depend on whether the processor has fused multiply-add.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;--expt-relaxed-constexpr;--extended-lambda>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>")

# Sets `out` to the sources under the given folders. CUDA code, which is every .cu file and all that
# is in a folder named cuda, is left out of a CPU-only build.
function(upsweep_find_sources out)
  set(patterns)
  foreach(folder IN LISTS ARGN)
    list(APPEND patterns ${folder}/*.c ${folder}/*.cpp ${folder}/*.cu)
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  if(NOT UPSWEEP_CUDA)
    list(FILTER sources EXCLUDE REGEX "(^|/)cuda/|\\.cu$")
  endif()
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# Tells `source` which GPUs the build has code for: a list of machine codes, and the oldest PTX.
function(upsweep_define_architectures source)
  set(machine_code 0)
  set(ptx 9999)
  foreach(entry IN LISTS CMAKE_CUDA_ARCHITECTURES)
    if(NOT entry MATCHES "^([0-9]+)(-real|-virtual)?$")
      message(FATAL_ERROR "GPU architecture '${entry}': give a number, such as 86 or 86-real")
    endif()
    if(NOT CMAKE_MATCH_2 STREQUAL "-virtual")
      string(APPEND machine_code ",${CMAKE_MATCH_1}")
    endif()
    if(NOT CMAKE_MATCH_2 STREQUAL "-real" AND CMAKE_MATCH_1 LESS ptx)
      set(ptx ${CMAKE_MATCH_1})
    endif()
  endforeach()
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS
    "UPSWEEP_CUDA_MACHINE_CODE=${machine_code};UPSWEEP_CUDA_PTX=${ptx}")
endfunction()
