#pragma once

#include "runtime/portable.hpp"

namespace upsweep::detail {

/// How a kernel reports a bad index: the queue's next wait throws BadIndex with the message.
struct Fault {
  const char** slot;
  /// A host string that lasts as long as the process, and names the operation.
  const char* message;

  UPSWEEP_HOST_DEVICE void raise() const { *slot = message; }
};

}  // namespace upsweep::detail
