# Fills FOLDER with what the jar carries: the JNI library, stripped and cut loose from the build,
# its COMPANIONS, and the list of them all that the loader reads.
file(REMOVE_RECURSE ${FOLDER})
file(COPY ${COMPANIONS}/ DESTINATION ${FOLDER})
execute_process(COMMAND ${STRIP} --strip-unneeded -o ${FOLDER}/libupsweep_jni.so ${JNI}
                COMMAND_ERROR_IS_FATAL ANY)
# conda-forge's compiler adds its environment to every RPATH.
file(RPATH_SET FILE ${FOLDER}/libupsweep_jni.so NEW_RPATH "$ORIGIN")
if(CHECK)
  execute_process(COMMAND ${CHECK} ${FOLDER} COMMAND_ERROR_IS_FATAL ANY)
endif()

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
list(JOIN names "\n" lines)
file(WRITE ${FOLDER}/libraries.txt "${lines}\n")
