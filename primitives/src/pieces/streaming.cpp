// The streamed operations that read their input once: scan, reduce and compact.
#include "upsweep/streaming.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "pieces/carry.hpp"
#include "pieces/lanes.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// Long enough to hide what a piece costs besides its copies. It does not follow the free memory,
/// so that float sums keep their bits.
constexpr std::size_t kPieceBytes = 32 * kMiB;
constexpr std::size_t kShortestPiece = 1024;

/// One walk over host data, with the lanes that it takes and the `Tools` of each.
template <class Tools>
class Walk {
 public:
  /// The data has the first of `types`. `make_tools(device, capacity)` returns one lane's.
  template <class MakeTools>
  Walk(const std::vector<Device>& devices, const StreamingConfig& config,
       const std::vector<Type>& types, std::size_t length, const MakeTools& make_tools)
      : length_(length) {
    check_fits_memory(length);
    const std::size_t bytes = config.piece_bytes != 0 ? config.piece_bytes : kPieceBytes;
    const std::size_t longest =
        std::max<std::size_t>(std::min(bytes / size_of(types[0]), length), 1);
    shrinking_to_fit(longest, std::min(longest, kShortestPiece), [&](std::size_t capacity) {
      tools_.clear();
      lanes_.clear();
      capacity_ = capacity;
      lanes_ = open_lanes(devices, types, capacity);
      for (const Lane& lane : lanes_) tools_.push_back(make_tools(lane.device, capacity));
    });
  }

  struct Piece {
    /// Counts in the direction of the walk.
    std::size_t index;
    std::size_t from;
    std::size_t to;
    Lane& lane;
    Tools& tools;

    /// Copies this piece of `array` to one of the lane's buffers.
    [[nodiscard]] Span load(const HostArray& array, std::size_t buffer) const {
      const Span span = lane.buffers[buffer].span().slice(0, to - from);
      lane.upload(HostSlice(array, from, to), span);
      return span;
    }
  };

  void run(Crew& crew, bool backward, const std::function<void(const Piece&)>& visit) {
    const std::size_t pieces = ceil_div(length_, capacity_);
    crew.run(pieces, lanes_.size(), 1, [&](std::size_t index, std::size_t lane) {
      const std::size_t from = (backward ? pieces - 1 - index : index) * capacity_;
      visit({index, from, std::min(from + capacity_, length_), lanes_[lane], tools_[lane]});
    });
  }

 private:
  std::size_t length_;
  std::size_t capacity_ = 0;
  std::vector<Lane> lanes_;
  std::vector<Tools> tools_;
};

Walk<Carry::Tools> carrying_walk(std::vector<Device> devices, const StreamingConfig& streaming,
                                 const ScanConfig& config, std::size_t length) {
  // Devices round differently, and which of them takes a piece depends on timing.
  if (is_float(config.type) && (config.op == Op::sum || config.op == Op::product)) {
    devices = {Device(devices.front())};
  }
  return {
      devices, streaming, {config.type}, length, [&](const Device& device, std::size_t capacity) {
        return Carry::Tools(device, config, capacity);
      }};
}

struct CompactTools {
  CompactPlan plan;
  Array count;
};

}  // namespace

Streaming::Streaming(std::vector<Device> devices, StreamingConfig config)
    : devices_(std::move(devices)), config_(std::move(config)) {
  require(!devices_.empty(), "devices: there are none");
}

void Streaming::scan(const ScanConfig& config, const HostArray& data) const {
  Carry carry(config);
  check_type("data", data.type(), config.type);
  auto walk = carrying_walk(devices_, config_, config, data.length());
  Crew crew(config_.progress);
  const HostArray& shared = crew.share(data, Access::write);
  spoiling_on_failure([&] {
    walk.run(crew, config.backward, [&](const auto& piece) {
      Span span;
      carry.scan(piece.index, piece.tools, [&] { return span = piece.load(shared, 0); });
      piece.lane.download(span, HostSlice(shared, piece.from, piece.to));
    });
  });
}

void Streaming::reduce(const ReduceConfig& config, const HostArray& input,
                       const HostArray& result) const {
  const ScanConfig folding{.type = config.type, .op = config.op};
  Carry carry(folding);
  check_type("input", input.type(), config.type);
  check_type("result", result.type(), config.type);
  check_length("result", result.length(), 1);
  auto walk = carrying_walk(devices_, config_, folding, input.length());
  Crew crew(config_.progress);
  const HostArray& shared = crew.share(input, Access::read);
  walk.run(crew, false, [&](const auto& piece) {
    carry.reduce(piece.index, piece.tools, [&] { return piece.load(shared, 0); });
  });
  carry.write_total(result);
}

std::size_t Streaming::compact(const CompactConfig& config, const HostArray& input,
                               const HostArray& flags, const HostArray& output) const {
  check_valid(config.type);
  check_type("input", input.type(), config.type);
  check_type("output", output.type(), config.type);
  require(same_storage(flags.type(), Type::u8) || same_storage(flags.type(), Type::u32),
          "flags: hold ", flags.type(), ", but 1- or 4-byte integers are needed");
  check_length("flags", flags.length(), input.length());
  check_apart("output", output, "flags", flags);
  const bool in_place = &output == &input || (input.fixed_address() != nullptr &&
                                              output.fixed_address() == input.fixed_address());
  if (config.backward || !in_place) check_apart("output", output, "input", input);

  Walk<CompactTools> walk(devices_, config_, {config.type, flags.type(), config.type},
                          input.length(), [&](const Device& device, std::size_t capacity) {
                            return CompactTools{CompactPlan(device, config, capacity),
                                                device.allocate(Type::u64, 1)};
                          });
  Crew crew(config_.progress);
  const HostArray& source = crew.share(input, Access::read);
  const HostArray& marks = crew.share(flags, Access::read);
  const HostArray& destination = crew.share(output, Access::write);
  Relay<std::size_t> written(0);
  spoiling_on_failure([&] {
    walk.run(crew, config.backward, [&](const auto& piece) {
      const Span kept = piece.lane.buffers[2];
      std::size_t count = 0;
      // Every earlier piece has been read once this returns, so the output may overwrite them.
      const std::size_t first = written.pass(
          piece.index,
          [&] {
            piece.tools.plan.run(piece.load(source, 0), piece.load(marks, 1), kept,
                                 piece.tools.count);
            return count = read_element(piece.lane.device, piece.tools.count, 0);
          },
          std::plus());
      if (first + count > output.length()) {
        throw BadIndex("compact: the output is too short for the kept elements");
      }
      piece.lane.download(kept.slice(0, count), HostSlice(destination, first, first + count));
    });
  });
  return written.total();
}

}  // namespace upsweep
