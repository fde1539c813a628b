#!/usr/bin/env bash
# Installs the build folder given as the argument, moves the result, and builds programs against it
# as a user would. CC and CXX are used only if the system has no compiler for C++20.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/installed" >/dev/null
dist="$work/moved elsewhere"
mv "$work/installed" "$dist"
cd "$work"

if /usr/bin/g++ -std=c++20 -include ranges -E -x c++ /dev/null &>/dev/null; then
  export CC=/usr/bin/gcc CXX=/usr/bin/g++
fi
unset LD_LIBRARY_PATH

echo "== The libraries need nothing from the build"
[[ $(readelf --dynamic "$dist/lib/libcudpp.so") == *"rpath: [\$ORIGIN/upsweep]"* ]]
[[ $(ldd "$dist/lib/libcudpp.so") == *"libhwy.so.1 => $dist/lib/upsweep/"* ]]

echo "== The samples, through find_package"
cmake -S "$root/samples/cpp" -B sample -DCMAKE_PREFIX_PATH="$dist" >/dev/null
cmake --build sample >/dev/null
sample/sort_and_scan
sample/sparse_multiply

# passes COMPILER LANGUAGE STANDARD LIBRARY...: builds and runs the program on standard input.
passes() {
  echo "== A program in $3"
  "$1" -x "$2" -std="$3" -pedantic -Wall -Wextra -Werror - -I"$dist/include" -L"$dist/lib" "${@:4}"
  UPSWEEP_DEVICE=cpu LD_LIBRARY_PATH=$dist/lib ./a.out
}

passes "$CC" c c89 -lcudpp_hash -lcudpp <<'END'
#include <cudpp_config.h>
#include <cudpp_hash.h>
int main(void) {
  float keys[] = {2, -1};
  CUDPPHandle library, plan;
  CUDPPConfiguration config;
  config.algorithm = CUDPP_SORT_RADIX;
  config.datatype = CUDPP_FLOAT;
  config.options = CUDPP_OPTION_KEYS_ONLY;
  return cudppCreate(&library) || cudppPlan(library, &plan, config, 2, 1, 0) ||
         cudppRadixSort(plan, keys, NULL, 2) || keys[0] != -1 || cudppDestroyPlan(plan) ||
         cudppDestroyPlan(plan) != CUDPP_ERROR_INVALID_HANDLE || cudppDestroy(library);
}
END

passes "$CXX" c++ c++98 -lcudpp_x86_64 -lcudpp64 <<'END'
extern "C" {
#include <cudpp/cudpp.h>
}
int main() {
  unsigned keys[] = {2, 1}, values[] = {1, 0};
  CUDPPHandle plan, matrix;
  CUDPPConfiguration config;
  config.algorithm = CUDPP_SORT_RADIX;
  config.datatype = CUDPP_UINT;
  config.options = CUDPP_OPTION_KEY_VALUE_PAIRS;
  if (cudppPlan(&plan, config, 2, 1, 0) || cudppSort(plan, keys, values, 32, 2)) return 1;
  config.algorithm = CUDPP_SPMVMULT;
  return values[0] != 0 || cudppSparseMatrix(&matrix, config, 2, 2, keys, values, values);
}
END

passes "$CXX" c++ c++20 -lupsweep <<'END'
#include <upsweep/upsweep.hpp>
int main() {
  try {
    upsweep::SparseMatrix::read_matrix_market(upsweep::Device::cpu(), "none.mtx", upsweep::Type::f64);
  } catch (const upsweep::FileError&) {
    return std::uncaught_exceptions() != 0;
  }
  return 1;
}
END
