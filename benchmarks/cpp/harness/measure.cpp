// The method: check, time in turns, take medians, check again.
#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "harness/bench.hpp"
#include "runtime/backend.hpp"
#include "runtime/cuda/cuda_queue.hpp"

namespace upsweep::bench {
namespace {

using Clock = std::chrono::steady_clock;

// Short calls are noisy, so they get as many rounds as fit in the time.
constexpr std::size_t kMinRounds = 7;
constexpr auto kTimePerCase = std::chrono::milliseconds(40);
constexpr auto kTimePerFloor = std::chrono::milliseconds(2);

void wait_for_gpu() { gpu().synchronize(); }

double elapsed_us(const Action& action, const Action& wait) {
  wait();
  const auto start = Clock::now();
  action();
  wait();
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

double median(std::vector<double>& samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

/// Runs the actions in turns, so that clock speed and caches treat them alike.
std::vector<double> medians_us(const std::vector<Action>& actions, const Action& reset,
                               const Action& wait, Clock::duration time) {
  std::vector<std::vector<double>> samples(actions.size());
  const auto end = Clock::now() + time;
  for (std::size_t round = 0; round < kMinRounds || Clock::now() < end; ++round) {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      reset();
      samples[i].push_back(elapsed_us(actions[i], wait));
    }
  }
  std::vector<double> medians(actions.size());
  std::ranges::transform(samples, medians.begin(), median);
  return medians;
}

void verify(const Contest& contest, const Action& wait) {
  for (const Peer& peer : contest.peers) {
    for (const Action& step : {contest.reset, contest.ours, peer.run}) {
      step();
      wait();
    }
    if (!contest.check()) throw std::runtime_error("wrong result beside " + peer.name);
  }
}

double copy_us(std::size_t bytes) {
  const Array source = gpu().zeros(Type::u8, bytes);
  Array destination = gpu().allocate(Type::u8, bytes);
  const Action copy = [&] { gpu().copy(source, destination); };
  return medians_us({copy}, [] {}, wait_for_gpu, kTimePerFloor).front();
}

}  // namespace

const Device& gpu() {
  // Never destroyed: the CUDA runtime shuts down first.
  static const auto& device = *new Device(Device::cuda());
  return device;
}

cudaStream_t stream() { return detail::as_cuda(gpu().queue()).stream(); }

double time_once(const Action& action) { return elapsed_us(action, wait_for_gpu); }

Result measure(const Contest& contest) {
  if (contest.peers.empty()) throw std::logic_error("a case needs a peer");
  const Action wait = contest.wait ? contest.wait : wait_for_gpu;
  std::vector<Action> actions{contest.ours};
  for (const Peer& peer : contest.peers) actions.push_back(peer.run);

  wait_for_gpu();
  verify(contest, wait);  // also the warm-up
  const std::vector<double> medians = medians_us(actions, contest.reset, wait, kTimePerCase);
  verify(contest, wait);

  const auto fastest = std::min_element(medians.begin() + 1, medians.end());
  return {.peer = contest.peers[fastest - medians.begin() - 1].name,
          .peer_us = *fastest,
          .ours_us = medians.front(),
          .floor_us = contest.bytes_moved > 1 ? copy_us(contest.bytes_moved / 2) : 0,
          .note = contest.note};
}

}  // namespace upsweep::bench
