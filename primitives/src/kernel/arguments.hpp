// A launch's arguments, checked against the kernel's parameters and laid out for the driver.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kernel/parameters.hpp"
#include "runtime/call.hpp"
#include "upsweep/kernel.hpp"

namespace upsweep::detail {

class BoundArguments {
 public:
  /// Throws InvalidArgument, naming the argument. Valid as long as `arguments` is.
  BoundArguments(Call& call, std::string_view signature, std::span<const Parameter> parameters,
                 std::span<const Argument> arguments);
  BoundArguments(const BoundArguments&) = delete;
  BoundArguments& operator=(const BoundArguments&) = delete;

  /// Where each argument's value is.
  [[nodiscard]] void** addresses() { return addresses_.data(); }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<void*> addresses_;
};

}  // namespace upsweep::detail
