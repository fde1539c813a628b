#include "pieces/lanes.hpp"

#include "runtime/checks.hpp"

namespace upsweep::detail {

void Lane::upload(const HostArray& source, Span destination) const {
  const std::scoped_lock turn(turns->up);
  device.upload(source, destination);
}

void Lane::download(ConstSpan source, const HostArray& destination) const {
  const std::scoped_lock turn(turns->down);
  device.download(source, destination);
}

std::size_t lanes_on(const Device& device) { return device.is_gpu() ? 2 : 1; }

std::vector<Lane> open_lanes(const std::vector<Device>& devices, const std::vector<Type>& types,
                             std::size_t length) {
  std::vector<Lane> lanes;
  for (std::size_t member = 0; member < devices.size(); ++member) {
    const auto turns = std::make_shared<Turns>();
    for (std::size_t i = 0; i < lanes_on(devices[member]); ++i) {
      Lane& lane = lanes.emplace_back(member, devices[member].fork(), turns);
      for (const Type type : types) lane.buffers.push_back(lane.device.allocate(type, length));
    }
  }
  return lanes;
}

void check_apart(std::string_view name, const HostArray& array, std::string_view other_name,
                 const HostArray& other) {
  require(&array != &other || array.length() == 0, name, ": overlaps ", other_name);
  if (array.fixed_address() == nullptr || other.fixed_address() == nullptr) return;
  check_disjoint(name, {array.fixed_address(), array.length(), array.type()}, other_name,
                 {other.fixed_address(), other.length(), other.type()});
}

void spoiling_on_failure(const std::function<void()>& overwrite) {
  constexpr std::string_view kSpoiled = "; the host array is partly overwritten";
  try {
    overwrite();
  } catch (const Cancelled&) {
    throw;
  } catch (const BadIndex&) {
    throw;
  } catch (const PartlyWritten&) {
    throw;
  } catch (const Error& error) {
    throw PartlyWritten(message(error.what(), kSpoiled));
  } catch (const std::bad_alloc&) {
    throw PartlyWritten(message("the host's memory ran out", kSpoiled));
  }
}

}  // namespace upsweep::detail
