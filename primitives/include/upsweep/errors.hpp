// Everything that the library throws derives from Error.
#pragma once

#include <stdexcept>

#include "upsweep/export.hpp"

namespace upsweep {

struct UPSWEEP_API Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Misuse, found before any work starts. The message names the argument.
struct UPSWEEP_API InvalidArgument : Error {
  using Error::Error;
};

/// A bad index or offset inside an array. It is not followed. The CPU throws at once, a GPU at the
/// next wait; the operation's output is then unspecified and the device stays usable.
struct UPSWEEP_API BadIndex : Error {
  using Error::Error;
};

/// The call changed none of the caller's data, and the device stays usable.
struct UPSWEEP_API OutOfMemory : Error {
  using Error::Error;
};

/// The requested GPU does not exist or cannot be used.
struct UPSWEEP_API DeviceUnavailable : Error {
  using Error::Error;
};

/// The GPU failed, or its context was destroyed. Its arrays are gone.
struct UPSWEEP_API DeviceLost : Error {
  using Error::Error;
};

/// The GPU was lost in the middle of a copy to the host, so the host array is spoiled.
struct UPSWEEP_API PartlyWritten : DeviceLost {
  using DeviceLost::DeviceLost;
};

/// A file cannot be read or is malformed. The message has the path, the line and the cause.
struct UPSWEEP_API FileError : Error {
  using Error::Error;
};

}  // namespace upsweep
