// How a GPU benchmark is declared; sort/cases.cpp is an example.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "upsweep/device.hpp"

namespace upsweep::bench {

using Action = std::function<void()>;

/// Another library's way to the same result, with its scratch reserved beforehand.
struct Peer {
  std::string name;
  Action run;
};

/// The actions only enqueue their work; the harness waits for it inside the timed part.
struct Contest {
  Action ours;
  /// The fastest one counts.
  std::vector<Peer> peers;
  /// Whether the results are right. Asked after `reset`, `ours` and one peer, for each peer, both
  /// before and after the timed runs.
  std::function<bool()> check;
  /// What any implementation must read plus write. A copy that moves as much is timed as the floor.
  std::size_t bytes_moved = 0;
  /// Untimed, before each timed run: restores what a run consumes.
  Action reset = [] {};
  /// Replaces the wait for `gpu()`, for work on another stream.
  Action wait = nullptr;
  /// Shown beside the figures, such as a planning time.
  std::string note = {};
};

/// Medians, in microseconds.
struct Result {
  std::string peer;
  double peer_us = 0;
  double ours_us = 0;
  double floor_us = 0;
  std::string note;
};

/// Checks the contestants, then times them in turns. Throws if a check fails.
Result measure(const Contest& contest);

/// The wall-clock microseconds of one call of `action` and the wait for `gpu()`.
double time_once(const Action& action);

/// Adds the case `group`/`name`. `run` makes its inputs and returns `measure`'s result; it is
/// called only if the case is selected.
void add(const std::string& group, const std::string& name, std::function<Result()> run);

/// One such object in a file has `add_cases` called at start-up.
struct Suite {
  explicit Suite(void (*add_cases)()) noexcept;
};

/// The device of every case, and its stream, which peers use too.
const Device& gpu();
cudaStream_t stream();

/// For case names: "2^20", "10^7" or "100"; and "byte", "short", "int", "uint", "float" and so on.
std::string size_label(std::size_t length);
std::string type_label(Type type);

constexpr std::size_t two_to(int exponent) { return std::size_t{1} << exponent; }

}  // namespace upsweep::bench
