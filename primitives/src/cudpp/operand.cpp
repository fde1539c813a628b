#include "cudpp/operand.hpp"

#include <algorithm>

namespace upsweep::cudpp {

using cudart::HostElements;

Operand::Operand(const Device& device, std::string_view name, const cudart::Pointer& pointer,
                 Type type, std::size_t length, Use use)
    : device_(device), pointer_(pointer), span_(nullptr, 0, type) {
  if (length == 0) return;
  const cudart::Need need{.bytes = bytes_of(length, type),
                          .written = use != Use::read,
                          .at_most = use == Use::update_prefix};
  extent_ = locate(name, pointer, need, device.is_gpu());
  length = std::min(length, extent_.bytes / size_of(type));
  if (pointer.array == nullptr) {
    span_ = {const_cast<void*>(pointer.address), length, type};
    return;
  }
  staged_ = use == Use::overwrite ? device.allocate(type, length)
                                  : device.copy_of(HostElements(pointer, type, length));
  span_ = staged_;
}

void Operand::deliver() const {
  if (staged_.length() == 0) return;
  device_.download(span_, HostElements(pointer_, span_.type, span_.length));
}

std::size_t bytes_of(std::size_t length, Type type) {
  return cudart::pitched_length(length, 1, 0) * size_of(type);
}

}  // namespace upsweep::cudpp
