#!/usr/bin/env bash
# run.sh JAVA SECONDS, with Upsweep's jars in CLASSPATH. The heap is resident from the start, and
# glibc returns what it would cache for each thread, so that only a leak makes the process grow.
MALLOC_TRIM_THRESHOLD_=131072 exec "$1" -Xms1g -Xmx1g -XX:+AlwaysPreTouch \
  -XX:+UnlockExperimentalVMOptions -XX:TrimNativeHeapInterval=200 \
  --enable-native-access=ALL-UNNAMED "$(dirname "$0")/Soak.java" "$2"
