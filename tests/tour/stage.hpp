// Runs a short job on a device again and again, with the same arrays and plans.
#pragma once

#include <any>
#include <cstddef>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "sort/column.hpp"

namespace upsweep::testing {

class Stage;

/// Asks its stage for the same things in the same order at every run.
struct Job {
  std::string name;
  std::function<void(Stage&)> run;
};

class Stage {
 public:
  Stage(Device device, Job job) : device_(std::move(device)), job_(std::move(job)) {}

  void run();
  /// What the last run wrote.
  [[nodiscard]] std::vector<Column> results() const;
  void drop_plans() { plans_.clear(); }

  // The rest is for the job.
  [[nodiscard]] const Device& device() const { return device_; }
  ConstSpan input(const Column& elements);
  /// Poisoned, at every run.
  Span output(Type type, std::size_t length);
  /// Holds `elements` at every run, and counts as a result.
  const HostArray& in_place(const Column& elements);

  /// Returns the plan or matrix of an earlier run, if that got so far.
  template <class Make>
  const auto& plan(const Make& make) {
    if (next_plan_ == plans_.size()) plans_.emplace_back(make());
    return std::any_cast<const decltype(make())&>(plans_[next_plan_++]);
  }

 private:
  struct Slot {
    Array array;
    bool is_output;
  };

  Device device_;
  Job job_;
  std::vector<Slot> slots_;
  std::deque<std::any> plans_;
  std::deque<Column> host_;
  std::deque<HostView> views_;
  std::size_t next_slot_ = 0;
  std::size_t next_plan_ = 0;
};

::testing::AssertionResult same_bits(const std::vector<Column>& actual,
                                     const std::vector<Column>& expected);

}  // namespace upsweep::testing
