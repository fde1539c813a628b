#!/usr/bin/env bash
# Runs a Maven command with -Xcheck:jni in the tests' JVMs, and fails on that option's warnings, which
# Maven would only pass on.
set -euo pipefail
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

"$@" "-Dtest.options=-Xcheck:jni -XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput -XX:LogFile=$logs/%p.log"

grep --quiet -e -Xcheck:jni "$logs"/*.log
if grep --ignore-case --after-context=6 '^warning' "$logs"/*.log; then
  echo "-Xcheck:jni has warned" >&2
  exit 1
fi
