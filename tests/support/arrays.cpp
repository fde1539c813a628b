#include "support/arrays.hpp"

#include <algorithm>
#include <exception>

namespace upsweep::testing {
namespace {

constexpr std::size_t kMargin = 256;

}  // namespace

Guarded::Guarded(const Device& device, Type type, std::size_t length, std::size_t offset)
    : device_(device),
      whole_(device.allocate(type, kMargin + offset + length + kMargin)),
      span_(whole_.span().slice(kMargin + offset, kMargin + offset + length)) {
  device.fill_bytes(whole_, kPoison);
}

Guarded::~Guarded() {
  const std::size_t end = whole_.length() - kMargin;
  try {
    for (const Span margin :
         {whole_.span().slice(0, end - span_.length), whole_.span().slice(end, whole_.length())}) {
      std::vector<std::uint8_t> bytes(margin.bytes());
      device_.download(margin, HostView(bytes.data(), margin.length, margin.type));
      EXPECT_EQ(std::ranges::count(bytes, kPoison), std::ssize(bytes)) << "write outside the array";
    }
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
}

MovingArray::MovingArray(Type type, std::size_t length, const void* elements)
    : HostArray(type, length),
      contents_(static_cast<const std::byte*>(elements),
                static_cast<const std::byte*>(elements) + bytes()) {}

MovingArray::~MovingArray() { EXPECT_FALSE(open_) << "a window stayed open"; }

void* MovingArray::acquire() const {
  EXPECT_EQ(std::this_thread::get_id(), thread_);
  EXPECT_FALSE(open_) << "two windows at once";
  open_ = true;
  // The copy is made while the old window still exists, so its address differs.
  window_ = std::vector(contents_);
  return window_.data();
}

void MovingArray::release(bool written) const noexcept {
  if (written) contents_ = window_;
  std::ranges::fill(window_, std::byte{Guarded::kPoison});
  open_ = false;
}

}  // namespace upsweep::testing
