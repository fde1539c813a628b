# The shared library, and the package that `cmake --install` makes of it. One file holds both
# interfaces, so that a program which uses both has one thread pool and one memory pool.
include(CMakePackageConfigHelpers)
include(Companions.cmake)

add_library(upsweep_shared SHARED exception_state.cpp)
target_link_libraries(upsweep_shared PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,upsweep_core>" ${CMAKE_DL_LIBS})
target_compile_features(upsweep_shared INTERFACE cxx_std_20)
add_dependencies(upsweep_shared upsweep_companions)

# nodelete: the pool's threads outlive dlclose. Old-style RPATH: its own companions win over those
# in LD_LIBRARY_PATH.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(upsweep_shared PRIVATE -static-libstdc++
  "LINKER:--version-script=${exports},--gc-sections,--no-undefined,--disable-new-dtags"
  "LINKER:-z,nodelete,-z,noexecstack")
set_target_properties(upsweep_shared PROPERTIES
  OUTPUT_NAME upsweep
  EXPORT_NAME primitives
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH "$ORIGIN/upsweep"
  LINK_DEPENDS ${exports})

# The same library, without the demand for C++20.
add_library(upsweep_cudpp INTERFACE)
target_link_libraries(upsweep_cudpp INTERFACE $<LINK_ONLY:upsweep_shared>)
set_target_properties(upsweep_cudpp PROPERTIES EXPORT_NAME cudpp)

cmake_path(SET headers NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../include/)
foreach(target upsweep_shared upsweep_cudpp)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${headers}> $<INSTALL_INTERFACE:include>)
endforeach()
add_library(Upsweep::primitives ALIAS upsweep_shared)
add_library(Upsweep::cudpp ALIAS upsweep_cudpp)

install(DIRECTORY ${headers} DESTINATION include)
install(TARGETS upsweep_shared upsweep_cudpp EXPORT Upsweep LIBRARY DESTINATION lib)
install(DIRECTORY ${UPSWEEP_COMPANIONS}/ DESTINATION lib/upsweep)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/upsweep)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/licenses DESTINATION share/doc/upsweep)
# conda-forge's compiler adds its environment to every RPATH.
install(CODE [[
  set(folder "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib")
  file(RPATH_SET FILE "${folder}/$<TARGET_FILE_NAME:upsweep_shared>" NEW_RPATH "$ORIGIN/upsweep")
  foreach(name cudpp cudpp64 cudpp_x86_64 cudpp_hash)  # what old makefiles link
    file(CREATE_LINK $<TARGET_FILE_NAME:upsweep_shared> "${folder}/lib${name}.so" SYMBOLIC)
  endforeach()
]])

install(EXPORT Upsweep NAMESPACE Upsweep:: FILE UpsweepConfig.cmake DESTINATION lib/cmake/Upsweep)
write_basic_package_version_file(UpsweepConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/UpsweepConfigVersion.cmake DESTINATION lib/cmake/Upsweep)
