// Reads Matrix Market files.
#pragma once

#include <filesystem>

#include "spmv/csr.hpp"

namespace upsweep::detail::market {

/// `type` is one that a matrix may hold. Throws FileError, or OutOfMemory.
Csr read(const std::filesystem::path& path, Type type);

}  // namespace upsweep::detail::market
