// Two programs as one, which reads their common arrays once.
#pragma once

#include <optional>

#include "expr/program.hpp"

namespace upsweep::detail {

/// A program with the effect of `first` and then `second`, if one pass can have it: they cover the
/// same indices, `first` only stores, `second` stores or reduces, and they meet in no array except
/// element by element.
std::optional<ExprProgram> fuse(const ExprProgram& first, const ExprProgram& second);

}  // namespace upsweep::detail
