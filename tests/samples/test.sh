#!/usr/bin/env bash
# Runs the Java samples against dist/lib, as a user would.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
javac -cp 'dist/lib/*' -d "$work" samples/*.java

sample() {
  java --enable-native-access=ALL-UNNAMED -cp "$work:dist/lib/*" "$@"
}

for source in samples/*.java; do
  sample "$(basename "$source" .java)"
done

echo "== A lambda from the source launcher, whose classes are in no file"
sample samples/Waves.java >"$work/waves"
grep -E '^On the (GPU|CPU: (there is no GPU|the device setting))' "$work/waves"

if [[ -d ${UPSWEEP_DATA:-}/matrices ]]; then
  echo "== Jobs on matrices of the SuiteSparse collection"
  sample ConjugateGradient "$UPSWEEP_DATA/matrices/bcsstk28.mtx.gz"
  sample PageRank "$UPSWEEP_DATA/matrices/ca-GrQc.mtx.gz"
  sample BreadthFirstSearch "$UPSWEEP_DATA/matrices/usroads.mtx.gz"
else
  echo "== Skipped the jobs on matrices of the SuiteSparse collection: UPSWEEP_DATA is not set"
fi

echo "== A system that conjugate gradients cannot solve"
printf '%s\n' '%%MatrixMarket matrix coordinate real general' '2 2 2' '1 2 1' '2 1 1' >"$work/swap.mtx"
if sample ConjugateGradient "$work/swap.mtx" 2>"$work/error"; then
  exit 1
fi
grep "positive definite" "$work/error"

echo "== Every way to write a number"
cat >"$work/numbers.mtx" <<'END'
%%MatrixMarket matrix coordinate real general
6 2 7
1 1 0.2-002
1 2 +.5E+1
2 1 2D-3
3 1 12.
4 1 Inf
5 1 -infinity
6 2 nan
END
sample SparseMultiply "$work/numbers.mtx"

echo "== A file that is cut short"
head -n 4 "$work/numbers.mtx" >"$work/short.mtx"
if sample SparseMultiply "$work/short.mtx" 2>"$work/error"; then
  exit 1
fi
grep "^$work/short.mtx, line 4: truncated" "$work/error"
