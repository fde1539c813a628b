#include "pieces/carry.hpp"

#include <array>
#include <cstring>

namespace upsweep::detail {
namespace {

void write_element(const Device& device, Span array, std::size_t index, ElementBits element) {
  device.upload(HostView(&element, 1, array.type), array.slice(index, index + 1));
}

}  // namespace

ElementBits read_element(const Device& device, ConstSpan array, std::size_t index) {
  ElementBits element = 0;
  device.download(array.slice(index, index + 1), HostView(&element, 1, array.type));
  return element;
}

Carry::Carry(const ScanConfig& config)
    : config_(config),
      on_host_(Device::cpu(), {config.type, config.op}, 2),
      relay_(config.exclusive ? Total(identity()) : std::nullopt) {}

void Carry::reduce(std::size_t piece, Tools& tools, const std::function<ConstSpan()>& load) {
  pass(piece, tools, load);
}

void Carry::scan(std::size_t piece, Tools& tools, const std::function<Span()>& load) {
  Span data;
  const Total before = pass(piece, tools, [&] { return data = load(); });
  if (data.length == 0) return;

  // The earlier pieces enter through the element that the scan starts at, which saves a pass.
  const Device& device = tools.scan.device();
  const std::size_t first = config_.backward ? data.length - 1 : 0;
  if (const Total seed = combine(before, read_element(device, data, first))) {
    write_element(device, data, first, *seed);
  }
  tools.scan.run(data, data);
  if (before && config_.exclusive) write_element(device, data, first, *before);
}

void Carry::write_total(const HostArray& result) const {
  const ElementBits total = relay_.total().value_or(identity());
  on_host_.device().download(ConstSpan(&total, 1, config_.type), result);
}

Carry::Total Carry::pass(std::size_t piece, Tools& tools, const std::function<ConstSpan()>& load) {
  return relay_.pass(
      piece,
      [&]() -> Total {
        const ConstSpan data = load();
        if (data.length == 0) return std::nullopt;
        tools.reduce.run(data, tools.total);
        return read_element(tools.reduce.device(), tools.total, 0);
      },
      [&](Total earlier, Total later) { return combine(earlier, later); });
}

Carry::Total Carry::combine(Total earlier, Total later) const {
  if (!earlier || !later) return earlier ? earlier : later;
  const std::size_t width = size_of(config_.type);
  std::array<ElementBits, 2> pair{*earlier};
  std::memcpy(reinterpret_cast<std::byte*>(pair.data()) + width, &*later, width);
  ElementBits result = 0;
  on_host_.run(ConstSpan(pair.data(), 2, config_.type), Span(&result, 1, config_.type));
  return result;
}

ElementBits Carry::identity() const {
  ScanConfig exclusive = config_;
  exclusive.exclusive = true;
  ElementBits element = 0;
  const Span one(&element, 1, config_.type);
  ScanPlan(on_host_.device(), exclusive, 1).run(one, one);
  return element;
}

}  // namespace upsweep::detail
