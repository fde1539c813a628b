// Failures as the result codes that old programs expect.
#pragma once

#include <exception>
#include <string>

#include "upsweep/errors.hpp"

namespace upsweep::cudart {

/// A failure that knows its code in the interface that was called: CUDA's or CUDPP's.
struct CodedError : Error {
  CodedError(int result, const std::string& cause) : Error(cause), code(result) {}

  int code;
};

/// CUDA's numbers, for the failures that are found without it.
enum Status : int {
  kInvalidValue = 1,
  kMemoryAllocation = 2,
  kInvalidPitchValue = 12,
  kInvalidMemcpyDirection = 21,
  kNoDevice = 100,
  kInvalidDevice = 101,
  kInvalidResourceHandle = 400,
  kContextIsDestroyed = 709,
  kUnknown = 999,
};

template <class... Kinds>
bool is_one_of(const std::exception& error) {
  return ((dynamic_cast<const Kinds*>(&error) != nullptr) || ...);
}

/// CUDA's code for anything that this folder's functions throw.
inline int status_of(const std::exception& error) {
  if (const auto* coded = dynamic_cast<const CodedError*>(&error)) return coded->code;
  if (is_one_of<InvalidArgument>(error)) return kInvalidValue;
  if (is_one_of<OutOfMemory, std::bad_alloc>(error)) return kMemoryAllocation;
  if (is_one_of<DeviceUnavailable>(error)) return kNoDevice;
  return is_one_of<DeviceLost>(error) ? kContextIsDestroyed : kUnknown;
}

}  // namespace upsweep::cudart
