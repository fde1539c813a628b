#include "upsweep/types.hpp"

#include <array>
#include <atomic>

#include "runtime/checks.hpp"

namespace upsweep {

std::string_view name_of(Type type) {
  constexpr std::array kNames{"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
  detail::check_valid(type);
  return kNames[static_cast<std::size_t>(type)];
}

std::string_view name_of(Op op) {
  constexpr std::array kNames{"sum", "product", "min", "max"};
  detail::check_valid(op);
  return kNames[static_cast<std::size_t>(op)];
}

namespace detail {
namespace {

std::atomic<bool> java_type_names = false;

}  // namespace

void use_java_type_names() { java_type_names = true; }

void append(std::string& text, Type part) {
  constexpr std::array kJavaNames{"byte",  "unsigned byte", "short", "unsigned short",
                                  "int",   "unsigned int",  "long",  "unsigned long",
                                  "float", "double"};
  check_valid(part);
  text += java_type_names ? kJavaNames[static_cast<std::size_t>(part)] : name_of(part);
}

}  // namespace detail
}  // namespace upsweep
