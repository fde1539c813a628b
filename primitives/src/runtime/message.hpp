#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "upsweep/types.hpp"

namespace upsweep::detail {

inline void append(std::string& text, std::string_view part) { text += part; }
void append(std::string& text, Type part);
void append(std::string& text, std::integral auto part) { text += std::to_string(part); }

/// From now on, messages say "float" and "unsigned long" for "f32" and "u64".
void use_java_type_names();

/// Joins strings, integers and types.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

}  // namespace upsweep::detail
