// A sequence of calls that is checked once and then replayed as a whole.
#pragma once

#include <functional>
#include <memory>

#include "upsweep/device.hpp"
#include "upsweep/errors.hpp"

namespace upsweep {

/// A call that touches host data, waits, or runs on another device was made while recording.
struct UPSWEEP_API NotRecordable : Error {
  using Error::Error;
};

/// A replay works on what the arrays then hold, so they must outlive the recording. It keeps its
/// plans and matrices alive itself. Copies of the handle share it.
class UPSWEEP_API Recording {
 public:
  /// Calls `calls`, whose calls on `device` take effect as usual and are also recorded. Other
  /// threads' calls on the device wait meanwhile.
  Recording(const Device& device, const std::function<void()>& calls);

  /// Makes the calls again, with the same arguments: on a GPU, as one CUDA graph.
  void replay() const;

 private:
  struct State;

  Device device_;
  std::shared_ptr<State> state_;
};

}  // namespace upsweep
