#!/usr/bin/env bash
# Runs `make install` for the architectures given as the argument, into a Maven repository and a
# prefix of its own, and builds a user's project on the result. Javadoc, which is slow, is left out.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
# It stays, for the sake of the plug-ins that Maven downloads into it.
repository=$PWD/build/test-repository
trap 'rm -rf "$work" "$repository/io/upsweep"' EXIT
export MAVEN_ARGS="-Dmaven.repo.local=$repository -Dmaven.repo.local.tail=$HOME/.m2/repository"
MAVEN_ARGS+=" -Dmaven.javadoc.skip"

make --no-print-directory --old-file=.env/.ready install \
  ARCH="$1" RELEASE="$work/release" PREFIX="$work/a prefix"
tools/check-portable "$work/a prefix"
ls "$work/a prefix"/{lib/cmake/Upsweep/UpsweepConfig.cmake,share/doc/upsweep/licenses/cuda.txt} >/dev/null

echo "== Each jar has its sources, its module's name and its licences"
for artifact in upsweep jcuda jcudpp upsweep-{lambda,agent,spark}; do
  sources=$(ls "$repository/io/upsweep/$artifact"/*/*-sources.jar)
  (cd "$work" && rm -rf META-INF && jar --extract --file "${sources/%-sources.jar/.jar}" META-INF)
  grep -q '^Automatic-Module-Name: io\.upsweep' "$work/META-INF/MANIFEST.MF"
  cmp LICENSE "$work/META-INF/LICENSE"
  [[ $artifact != upsweep && $artifact != *-agent ]] || diff -r licenses "$work/META-INF/licenses"
done

echo "== The release's jars are a module path"
java --module-path "$work/release/jars" --add-modules ALL-MODULE-PATH --validate-modules
ls "$work/release"/{upsweep-agent.jar,docs/upsweep-agent-sources.jar} >/dev/null

echo "== A Maven project with one dependency"
cp --recursive samples/maven "$work/project"
(cd "$work/project" && mvn --batch-mode --quiet compile exec:exec)

echo "== The check of portability refuses a library that needs a newer system"
mkdir "$work/newer"
"$CC" -shared -fPIC -x c -o "$work/newer/libhalf.so" - -lgcc_s <<<'double f(_Float16 x) { return x; }'
if tools/check-portable "$work/newer" 2>"$work/error"; then
  exit 1
fi
grep "needs GCC_12.0.0" "$work/error"
