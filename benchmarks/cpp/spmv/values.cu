#include "harness/tabulate.cuh"
#include "spmv/values.hpp"

namespace upsweep::bench {

Array random_values(Type type, std::size_t length, std::size_t distinct) {
  const double step = 1 / static_cast<double>(distinct);
  const auto value = [=] __device__(std::size_t i) {
    return 1 - (static_cast<double>(mix(i) & (distinct - 1)) * step);
  };
  return type == Type::f32 ? tabulate<float>(length, value) : tabulate<double>(length, value);
}

}  // namespace upsweep::bench
