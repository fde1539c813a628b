#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "upsweep/types.hpp"

namespace upsweep::detail {

inline void append(std::string& text, std::string_view part) { text += part; }
inline void append(std::string& text, Type part) { text += name_of(part); }
void append(std::string& text, std::integral auto part) { text += std::to_string(part); }

/// Joins strings, integers and types.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

}  // namespace upsweep::detail
