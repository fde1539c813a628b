// What a kernel takes: sizes from its PTX, and types from its source where there is one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/types.hpp"

namespace upsweep::detail {

struct Parameter {
  // What it accepts. PTX does not always tell them apart.
  bool takes_array = false;
  bool takes_integer = false;
  bool takes_float = false;

  std::size_t bytes = 0;
  /// Of the number, or of the array's elements, if known.
  std::optional<Type> type;
  /// Of an array's address.
  std::size_t alignment = 1;
  bool points_to_const = false;
  /// As the source or the PTX writes the type.
  std::string text;
};

/// Throws InvalidArgument, listing the kernels that there are, if none has this symbol.
std::vector<Parameter> parameters_in_ptx(std::string_view ptx, std::string_view symbol);

/// `symbol` is the mangled name of a function template whose one argument is the kernel's type.
void refine_parameters(std::vector<Parameter>& parameters, const std::string& symbol);

}  // namespace upsweep::detail
