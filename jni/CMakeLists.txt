# The one JNI library. It needs a JDK's headers and nothing that javac generates.
find_package(JNI OPTIONAL_COMPONENTS JVM)
if(NOT JNI_FOUND)
  message(STATUS "No JDK headers (set JAVA_HOME): not building the JNI library")
  return()
endif()

upsweep_find_sources(sources src)
add_library(upsweep_jni MODULE ${sources})
target_include_directories(upsweep_jni PRIVATE src)
target_link_libraries(upsweep_jni PRIVATE upsweep_core JNI::JNI)

# nodelete: the pool's threads outlive any class loader. now: a missing symbol fails the load, not a
# later call. Old-style RPATH: the companions beside the library win over those in LD_LIBRARY_PATH.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(upsweep_jni PRIVATE -static-libstdc++ -static-libgcc
  "LINKER:--version-script=${exports},--gc-sections,--no-undefined,--disable-new-dtags"
  "LINKER:-z,nodelete,-z,now,-z,noexecstack")
set_target_properties(upsweep_jni PROPERTIES LINK_DEPENDS ${exports} BUILD_RPATH "$ORIGIN")

# What Maven puts in the jar.
set(folder ${PROJECT_BINARY_DIR}/natives/linux-x86_64)
add_custom_command(OUTPUT ${folder}/libraries.txt
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DSTRIP=${CMAKE_STRIP}
    -DJNI=$<TARGET_FILE:upsweep_jni> -DCOMPANIONS=${UPSWEEP_COMPANIONS}
    -DCHECK=$<$<BOOL:${UPSWEEP_PORTABLE}>:${PROJECT_SOURCE_DIR}/tools/check-portable>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/Stage.cmake
  DEPENDS upsweep_jni upsweep_companions ${UPSWEEP_COMPANIONS}.stamp Stage.cmake
  COMMENT "Staging the natives for the jar"
  VERBATIM)
add_custom_target(upsweep_natives ALL DEPENDS ${folder}/libraries.txt)
