#include "runtime/checks.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep {

HostSlice::HostSlice(const HostArray& whole, std::size_t from, std::size_t to)
    : HostArray(whole.type(), to - from), whole_(whole), first_byte_(from * size_of(whole.type())) {
  detail::require(from <= to && to <= whole.length(), "slice: the range is outside the array");
}

void* HostSlice::acquire() const { return static_cast<std::byte*>(whole_.acquire()) + first_byte_; }

void HostSlice::release(bool written) const noexcept { whole_.release(written); }

void* HostSlice::fixed_address() const {
  auto* start = static_cast<std::byte*>(whole_.fixed_address());
  return start != nullptr ? start + first_byte_ : nullptr;
}

}  // namespace upsweep
