// Sorts host data in two passes over the bus: runs first, and then each region of the result from
// the part of every run that belongs in it.
#include <algorithm>
#include <cstring>
#include <deque>
#include <iterator>
#include <optional>

#include "pieces/cut.hpp"
#include "pieces/lanes.hpp"
#include "pieces/run_layout.hpp"
#include "runtime/budget.hpp"
#include "runtime/checks.hpp"
#include "sort/checks.hpp"
#include "upsweep/pinned_array.hpp"
#include "upsweep/streaming.hpp"

namespace upsweep {

using namespace detail;

namespace {

/// The keys, and the values if there are any.
using Columns = std::vector<const HostArray*>;

/// Longer pieces gain nothing, and delay the first download and a cancellation.
constexpr std::size_t kAmplePieceBytes = 256 * kMiB;
/// Beyond this many runs, longer pieces are worth it for their longer copies.
constexpr std::size_t kAmpleRuns = 64;

/// The longest piece that every device has room for, by estimate.
std::size_t longest_piece(const std::vector<Device>& devices, std::size_t element_bytes) {
  std::size_t longest = kMaxLength;
  for (const Device& device : devices) {
    // In quarters of a piece: a plan's scratch is at most five.
    std::size_t quarters = 0;
    for (const Device& other : devices) {
      if (&Budget::of(other.queue()) == &Budget::of(device.queue())) {
        quarters += (4 * lanes_on(other)) + 5;
      }
    }
    // The rest is left to tables, to the pool's rounding and to other calls.
    const std::size_t room = room_on(device) / 8 * 7;
    longest = std::min(longest, room / quarters * 4 / element_bytes);
  }
  return longest;
}

/// Lanes that sort any stretches of host data, which together fit a piece, into any others.
class PieceSorter {
 public:
  PieceSorter(const std::vector<Device>& devices, const SortConfig& config, const Columns& columns,
              const RunLayout& layout)
      : layout_(layout) {
    std::vector<Type> types;
    for (const HostArray* column : columns) types.push_back(column->type());
    lanes_ = open_lanes(devices, types, layout.piece_length());
    for (const Device& device : devices) {
      plans_.emplace_back(device.fork(), config, layout.piece_length());
    }
  }

  [[nodiscard]] const RunLayout& layout() const { return layout_; }
  [[nodiscard]] std::size_t lanes() const { return lanes_.size(); }

  void sort(std::size_t lane_index, const Columns& source, const std::vector<Stretch>& from,
            const Columns& destination, const std::vector<Stretch>& to) {
    Lane& lane = lanes_[lane_index];
    const std::size_t length = HostStretches::joint_length(from);
    // The buffers are lent to a plan on another stream, to which they are foreign memory.
    std::vector<Span> piece(source.size());
    for (std::size_t column = 0; column < piece.size(); ++column) {
      piece[column] = {lane.buffers[column].span().data, length, source[column]->type()};
      lane.upload(HostStretches(*source[column], from), piece[column]);
    }
    lane.device.synchronize();

    const SortPlan& plan = plans_[lane.member];
    run_sort(plan, piece, piece);
    plan.device().synchronize();

    for (std::size_t column = 0; column < piece.size(); ++column) {
      lane.download(piece[column], HostStretches(*destination[column], to));
    }
  }

 private:
  RunLayout layout_;
  std::vector<Lane> lanes_;
  /// Sorting is quick beside copying, so a device's lanes share one plan and its scratch.
  std::vector<SortPlan> plans_;
};

class TwoPassSort {
 public:
  TwoPassSort(PieceSorter& sorter, Crew& crew, const SortConfig& config, Columns columns)
      : sorter_(sorter),
        layout_(sorter.layout()),
        crew_(crew),
        config_(config),
        columns_(std::move(columns)) {
    for (const HostArray* column : columns_) shared_.push_back(&crew.share(*column, Access::write));
  }

  void in_place() {
    spoiling_on_failure([&] {
      if (layout_.runs() > 1) {
        sort_runs(shared_);
        send_strays_home(cut(*shared_[0], Ties::by_position));
      }
      crew_.run(layout_.regions(), sorter_.lanes(), 1, [&](std::size_t region, std::size_t lane) {
        const std::vector whole{layout_.region(region)};
        sorter_.sort(lane, shared_, whole, shared_, whole);
      });
    });
  }

  /// Swaps would reorder ties. So the runs go to spare memory, and return in the order of the runs.
  void stably() {
    // Ordinary memory. It stands in for the caller's data, so no budget counts it.
    std::deque<PinnedArray> spares;
    Columns runs;
    for (const HostArray* column : columns_) {
      runs.push_back(&spares.emplace_back(Device::cpu(), column->type(), column->length()));
    }
    sort_runs(runs);
    const Cuts cuts = cut(*runs[0], Ties::by_run);

    std::vector<std::uint8_t> done(layout_.regions());
    try {
      crew_.run(layout_.regions(), sorter_.lanes(), 1, [&](std::size_t region, std::size_t lane) {
        sorter_.sort(lane, runs, sources_of(region, cuts), shared_, {layout_.region(region)});
        done[region] = 1;
      });
    } catch (...) {
      for (std::size_t region = 0; region < done.size(); ++region) {
        if (done[region] == 0) fill_unsorted(region, runs, cuts);
      }
      throw;
    }
  }

 private:
  void sort_runs(const Columns& destination) {
    crew_.run(layout_.runs(), sorter_.lanes(), 0.5, [&](std::size_t run, std::size_t lane) {
      const std::vector<Stretch> blocks = layout_.stretches(run, {0, layout_.run_length(run)});
      sorter_.sort(lane, shared_, blocks, destination, blocks);
    });
  }

  Cuts cut(const HostArray& keys, Ties ties) {
    SortedRuns runs{config_, {}, ties};
    for (std::size_t run = 0; run < layout_.runs(); ++run) {
      runs.lengths.push_back(layout_.run_length(run));
    }
    Cuts cuts(layout_.regions() + 1, runs.lengths);
    const std::size_t width = size_of(keys.type());
    crew_.run(layout_.regions(), max_threads(), 0.5, [&](std::size_t region, std::size_t) {
      const Window window(keys, Access::read);
      const auto read = [&](std::size_t run, std::size_t position) {
        ElementBits key = 0;
        std::memcpy(&key, window.data() + (layout_.index_of(run, position) * width), width);
        return key;
      };
      cuts[region] = cut_runs(runs, layout_.region(region).from, read);
    });
    return cuts;
  }

  /// Some inputs move nearly every key here, so this too reports progress and can be cancelled.
  void send_strays_home(const Cuts& cuts) {
    std::optional<Strays> strays;
    crew_.run(layout_.regions(), 1, 0.5, [&](std::size_t region, std::size_t /*thread*/) {
      if (!strays) strays.emplace(layout_, cuts);
      strays->send_home(region, *shared_[0]);
    });
  }

  [[nodiscard]] std::vector<Stretch> sources_of(std::size_t region, const Cuts& cuts) const {
    std::vector<Stretch> sources;
    for (std::size_t run = 0; run < layout_.runs(); ++run) {
      std::ranges::copy(layout_.stretches(run, {cuts[region][run], cuts[region + 1][run]}),
                        std::back_inserter(sources));
    }
    return sources;
  }

  /// Gives a region its elements without a device, so that a call that stops loses none.
  void fill_unsorted(std::size_t region, const Columns& runs, const Cuts& cuts) const {
    std::size_t at = layout_.region(region).from;
    for (const Stretch source : sources_of(region, cuts)) {
      for (std::size_t column = 0; column < runs.size(); ++column) {
        const HostSlice slice(*runs[column], source.from, source.to);
        write_host(slice.fixed_address(), *columns_[column], at * size_of(slice.type()),
                   slice.bytes());
      }
      at += source.length();
    }
  }

  PieceSorter& sorter_;
  const RunLayout& layout_;
  Crew& crew_;
  SortConfig config_;
  Columns columns_;
  /// The columns as the crew's threads reach them.
  Columns shared_;
};

void sort_columns(const std::vector<Device>& devices, const StreamingConfig& streaming,
                  const SortConfig& config, const Columns& columns) {
  const HostArray& keys = *columns[0];
  check_type("keys", keys.type(), config.key_type);
  check_fits_memory(keys.length());

  const std::size_t width = size_of(keys.type());
  const std::size_t wanted = streaming.piece_bytes != 0
                                 ? streaming.piece_bytes / width
                                 : std::max(kAmplePieceBytes / width, keys.length() / kAmpleRuns);
  const std::size_t shortest = RunLayout::shortest_piece(keys.length());
  const std::size_t longest =
      std::min({wanted, keys.length(), longest_piece(devices, width + config.value_bytes)});
  const bool stable = ties_matter(config);
  PieceSorter sorter =
      shrinking_to_fit(std::max(longest, shortest), shortest, [&](std::size_t capacity) {
        return PieceSorter(devices, config, columns, RunLayout(keys.length(), capacity, !stable));
      });

  Crew crew(streaming.progress);
  TwoPassSort sort(sorter, crew, config, columns);
  if (stable && sorter.layout().runs() > 1) {
    sort.stably();
  } else {
    sort.in_place();
  }
}

}  // namespace

void Streaming::sort(const SortConfig& config, const HostArray& keys) const {
  check_keys_alone(config);
  sort_columns(devices_, config_, config, {&keys});
}

void Streaming::sort(const SortConfig& config, const HostArray& keys,
                     const HostArray& values) const {
  check_values(config, values.type());
  check_length("values", values.length(), keys.length());
  check_apart("values", values, "keys", keys);
  sort_columns(devices_, config_, config, {&keys, &values});
}

}  // namespace upsweep
