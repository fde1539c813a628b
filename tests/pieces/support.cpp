#include "pieces/support.hpp"

#include <cstring>

namespace upsweep::testing {

std::vector<std::vector<Device>> teams(const Device& device) {
  return {{device.fork(), device.fork()}, {Device::cpu(), device, Device::cpu()}};
}

Column column_of(Type type, const Words& words) {
  Column column(type, words.size());
  auto* bytes = static_cast<std::byte*>(column.view().acquire());
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::memcpy(bytes + (i * size_of(type)), &words[i], size_of(type));
  }
  return column;
}

std::vector<SortConfig> sort_configs() {
  return {{.key_type = Type::i64},
          {.key_type = Type::f32, .descending = true},
          {.key_type = Type::i8},
          {.key_type = Type::u16, .descending = true},
          {.key_type = Type::f64, .value_bytes = 4},
          {.key_type = Type::i32, .value_bytes = 8, .descending = true},
          {.key_type = Type::i32, .key_bits = 5},
          {.key_type = Type::i64, .value_bytes = 4, .descending = true, .key_bits = 40},
          {.key_type = Type::u32, .key_bits = 0}};
}

std::string describe(const SortConfig& config) {
  return std::string(name_of(config.key_type)) + (config.descending ? " descending" : "") +
         ", value bytes " + std::to_string(config.value_bytes) + ", key bits " +
         std::to_string(config.key_bits.value_or(-1));
}

}  // namespace upsweep::testing
