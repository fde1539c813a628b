#include "tour/stage.hpp"

namespace upsweep::testing {

void Stage::run() {
  next_slot_ = 0;
  next_plan_ = 0;
  views_.clear();
  host_.clear();
  job_.run(*this);
}

std::vector<Column> Stage::results() const {
  std::vector<Column> results(host_.begin(), host_.end());
  for (const Slot& slot : slots_) {
    if (slot.is_output) results.emplace_back(device_, slot.array);
  }
  return results;
}

ConstSpan Stage::input(const Column& elements) {
  if (next_slot_ == slots_.size()) slots_.push_back({device_.copy_of(elements.view()), false});
  return slots_[next_slot_++].array;
}

Span Stage::output(Type type, std::size_t length) {
  if (next_slot_ == slots_.size()) slots_.push_back({device_.allocate(type, length), true});
  const Span span = slots_[next_slot_++].array;
  device_.fill_bytes(span, 0x5b);
  return span;
}

const HostArray& Stage::in_place(const Column& elements) {
  const HostView copy = host_.emplace_back(elements).view();
  return views_.emplace_back(copy.fixed_address(), copy.length(), copy.type());
}

::testing::AssertionResult same_bits(const std::vector<Column>& actual,
                                     const std::vector<Column>& expected) {
  if (actual.empty() || actual.size() != expected.size()) {
    return ::testing::AssertionFailure() << actual.size() << " results";
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (auto same = same_bits(actual[i], expected[i]); !same) return same << " in result " << i;
  }
  return ::testing::AssertionSuccess();
}

}  // namespace upsweep::testing
