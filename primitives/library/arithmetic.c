// Stands in for libgcc_s in the Highway that we ship. conda-forge's build takes these two functions
// from it, and systems older than GCC 12 lack the first. The compiler turns each body into a call
// of the same function in its static library.

__extension__ typedef _Float16 Half;

__attribute__((symver("__extendhfdf2@GCC_12.0.0"))) double widen_half(Half half) { return half; }

__attribute__((symver("__popcountdi2@GCC_3.4"))) int count_ones(unsigned long bits) {
  return __builtin_popcountl(bits);
}
