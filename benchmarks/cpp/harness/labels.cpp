#include <array>
#include <bit>

#include "harness/bench.hpp"

namespace upsweep::bench {

std::string size_label(std::size_t length) {
  std::string digits = std::to_string(length);
  if (length < 1000) return digits;
  if (std::has_single_bit(length)) return "2^" + std::to_string(std::countr_zero(length));
  if (digits.front() == '1' && digits.find_last_not_of('0') == 0) {
    return "10^" + std::to_string(digits.size() - 1);
  }
  return digits;
}

std::string type_label(Type type) {
  constexpr std::array kLabels{"byte", "ubyte", "short", "ushort", "int",
                               "uint", "long",  "ulong", "float",  "double"};
  return kLabels.at(static_cast<std::size_t>(type));
}

}  // namespace upsweep::bench
