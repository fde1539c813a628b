// The checks of a sort's values against its configuration.
#pragma once

#include "runtime/checks.hpp"
#include "upsweep/sort.hpp"

namespace upsweep::detail {

inline void check_keys_alone(const SortConfig& config) {
  require(config.value_bytes == 0, "values: are missing, but the plan sorts pairs");
}

inline void check_values(const SortConfig& config, Type type) {
  require(config.value_bytes != 0, "values: are given, but the plan sorts keys alone");
  require(size_of(type) == config.value_bytes, "values: hold ", type, ", but the plan moves ",
          config.value_bytes, "-byte values");
}

}  // namespace upsweep::detail
