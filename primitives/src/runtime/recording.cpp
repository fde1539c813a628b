#include "upsweep/recording.hpp"

#include <cstdint>
#include <new>

#include "runtime/call.hpp"
#include "runtime/tape.hpp"

namespace upsweep {

using namespace detail;

namespace {

class Taping {
 public:
  explicit Taping(Tape& tape) { Tape::current = &tape; }
  Taping(const Taping&) = delete;
  Taping& operator=(const Taping&) = delete;
  ~Taping() { Tape::current = nullptr; }
};

}  // namespace

struct Recording::State {
  Tape tape;
  std::unique_ptr<Graph> graph;
  /// The queue's count when the graph was captured. The graph holds the addresses of scratch.
  std::uint64_t scratch_moves = 0;

  void run_steps() const {
    for (const auto& step : tape.steps) step();
  }

  /// Follows a run of the steps, which has grown their scratch and loaded their kernels.
  void capture() {
    graph = nullptr;
    graph = tape.queue->capture([this] { run_steps(); });
    scratch_moves = tape.queue->scratch_moves();
  }
};

Recording::Recording(const Device& device, const std::function<void()>& calls)
    : device_(device), state_(std::make_shared<State>()) {
  refuse_while_recording("another recording");
  const auto lock = device.queue().lock();
  state_->tape.queue = &device.queue();
  {
    const Taping taping(state_->tape);
    calls();
  }
  if (state_->tape.has_gap) throw std::bad_alloc();
  const Call call(device);
  state_->capture();
}

void Recording::replay() const {
  Call call(device_, [*this] { replay(); });
  call.reads("recording", device_.queue());
  for (Queue* ancestor : state_->tape.ancestors) call.reads("recording", *ancestor);
  const Queue& queue = device_.queue();
  if (!queue.is_gpu() || queue.is_capturing()) {
    state_->run_steps();
  } else if (state_->graph && state_->scratch_moves == queue.scratch_moves()) {
    state_->graph->launch();
  } else {
    state_->run_steps();
    state_->capture();
  }
}

}  // namespace upsweep
