#!/usr/bin/env bash
# Loads the jars of dist/lib in the settings that need more than a JVM to make: the module path, a
# missing or old driver, and a noexec folder. LoadingTest has the others.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{tmp,none,old}
unset UPSWEEP_DEVICE
javac --module-path dist/lib -d "$work/probe" tests/package/probe/{module-info,probe/Probe}.java

java=(java -XX:TieredStopAtLevel=1 -Djava.io.tmpdir="$work/tmp")
class_path=(--enable-native-access=ALL-UNNAMED -cp "$work/probe:dist/lib/*" probe.Probe)
module_path=(--enable-native-access=io.upsweep --module-path "$work/probe:dist/lib" --module probe/probe.Probe)

# run COMMAND...: keeps the output for `has` and `lacks`, and fails if files are left behind.
run() {
  output=$("$@" 2>&1) || fail "the program failed"
  [[ -z $(ls -A "$work/tmp") ]] || fail "files are left in the temporary folder"
}

fail() {
  printf '%s\n' "$output" "FAILED: $1" >&2
  exit 1
}

has() { for part; do [[ $output == *"$part"* ]] || fail "'$part' is missing"; done; }
lacks() { [[ $output != *"$1"* ]] || fail "'$1' is there"; }
works() { has "one-liners: true" "JCudpp: true" "lambda: true" "$@"; }

echo "== Every module on the module path, with libraries from a private folder only"
run "${java[@]}" "${module_path[@]}"
works "mapped: $work/tmp/upsweep-"
lacks WARNING
! grep ^mapped <<<"$output" | grep -v "^mapped: $work/tmp/upsweep-" || fail "a library is not the jar's"

echo "== No driver"
: >"$work/none/libcuda.so.1" # hides a real one, and cannot be loaded
LD_LIBRARY_PATH=$work/none run "${java[@]}" "${class_path[@]}"
works "device: CPU" "no NVIDIA driver was found"
LD_LIBRARY_PATH=$work/none run "${java[@]}" -Dupsweep.device=cuda "${class_path[@]}"
has {one-liners,device}" refused: the device setting demands cuda" "no NVIDIA driver was found"

echo "== A driver that is too old"
"$CC" -shared -fPIC -x c -o "$work/old/libcuda.so.1" - <<'END'
int cuDriverGetVersion(int* version) { *version = 12040; return 0; }
END
too_old="supports CUDA 12.4, but CUDA 13 is needed (driver 580 or later)"
LD_LIBRARY_PATH=$work/old run "${java[@]}" "${class_path[@]}"
works "device: CPU" WARNING "$too_old"
LD_LIBRARY_PATH=$work/old run "${java[@]}" -Dupsweep.device=cuda "${class_path[@]}"
has {one-liners,device}" refused: the device setting demands cuda" "$too_old"

echo "== Another platform"
run "${java[@]}" -Dos.name="Mac OS X" -Dos.arch=aarch64 "${module_path[@]}"
has "one-liners: true" "lambda: true" "WARNING: Upsweep's one-liners use plain Java" \
  {device,JCudpp}" refused: Upsweep's native library cannot load" "this is Mac OS X on aarch64"

echo "== A temporary folder that is mounted noexec"
if unshare --map-root-user --mount true 2>/dev/null; then
  # shellcheck disable=SC2016
  noexec=(unshare --map-root-user --mount sh -ec
    'mount -t tmpfs -o noexec none "$0"; "$@"; test -z "$(ls -A "$0")"' "$work/tmp")
  run "${noexec[@]}" "${java[@]}" "${class_path[@]}"
  has "one-liners: true" "lambda: true" "device refused" "noexec, name another with -Dupsweep.tmpdir"
  run "${noexec[@]}" "${java[@]}" -Dupsweep.tmpdir="$work" "${class_path[@]}"
  works "mapped: $work/upsweep-"
else
  echo "Skipped: this system does not let a user mount one"
fi
