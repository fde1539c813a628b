# The shared libraries that travel with ours, in the jar and in the C++ package. The target
# upsweep_companions gathers them, stripped, in the folder UPSWEEP_COMPANIONS.
set(UPSWEEP_COMPANIONS ${PROJECT_BINARY_DIR}/companions CACHE INTERNAL "")
set(companions hwy::hwy hwy::hwy_contrib ISAL::isal)
set(copy)
set(patch)

if(UPSWEEP_PORTABLE)
  find_program(PATCHELF patchelf REQUIRED)
  add_library(upsweep_arithmetic SHARED arithmetic.c)
  target_link_options(upsweep_arithmetic PRIVATE -static-libgcc
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/arithmetic.map,--no-undefined")
  list(APPEND companions upsweep_arithmetic)
  set(stand_in $<TARGET_SONAME_FILE_NAME:upsweep_arithmetic>)
  set(patch
    COMMAND ${PATCHELF} --remove-rpath ${UPSWEEP_COMPANIONS}/${stand_in}
    COMMAND ${PATCHELF} --replace-needed libgcc_s.so.1 ${stand_in}
      ${UPSWEEP_COMPANIONS}/$<TARGET_SONAME_FILE_NAME:hwy::hwy>)
endif()

foreach(library IN LISTS companions)
  get_target_property(kind ${library} TYPE)
  if(kind STREQUAL SHARED_LIBRARY)
    list(APPEND copy COMMAND ${CMAKE_STRIP} --strip-unneeded $<TARGET_FILE:${library}>
      -o ${UPSWEEP_COMPANIONS}/$<TARGET_SONAME_FILE_NAME:${library}>)
  endif()
endforeach()

add_custom_command(OUTPUT ${UPSWEEP_COMPANIONS}.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${UPSWEEP_COMPANIONS}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${UPSWEEP_COMPANIONS}
  ${copy} ${patch}
  COMMAND ${CMAKE_COMMAND} -E touch ${UPSWEEP_COMPANIONS}.stamp
  DEPENDS ${companions}
  COMMENT "Gathering the libraries that travel with ours"
  VERBATIM)
add_custom_target(upsweep_companions DEPENDS ${UPSWEEP_COMPANIONS}.stamp)
