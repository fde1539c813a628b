# Copies the JNI library and Highway's two into FOLDER, stripped, and cut loose from the build.

function(stage library name)
  execute_process(COMMAND ${STRIP} --strip-unneeded -o ${FOLDER}/${name} ${library}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(MAKE_DIRECTORY ${FOLDER})
stage(${HWY} libhwy.so.1)
stage(${HWY_CONTRIB} libhwy_contrib.so.1)
stage(${JNI} libupsweep_jni.so)
# conda-forge's compiler adds its environment to every RPATH.
file(RPATH_SET FILE ${FOLDER}/libupsweep_jni.so NEW_RPATH "$ORIGIN")
