// Runs GPU cases, and prints a tab-separated row for each. Google Benchmark's own flags work too.
//   upsweep_benchmarks [FILTER...]     those whose "group/name" matches a regular expression
//   upsweep_benchmarks --exact ID...   those named
//   upsweep_benchmarks --list          prints every "group/name" instead
#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <format>
#include <iostream>
#include <regex>
#include <stdexcept>
#include <utility>

#include "harness/bench.hpp"
#include "runtime/cuda/status.hpp"

namespace upsweep::bench {
namespace {

struct Case {
  std::string id;
  std::function<Result()> run;
};

std::vector<Case>& cases() {
  static std::vector<Case> all;
  return all;
}

void run_case(benchmark::State& state, const Case& selected) {
  for ([[maybe_unused]] auto once : state) {
    try {
      const Result result = selected.run();
      state.SetIterationTime(result.ours_us * 1e-6);
      state.SetLabel(result.peer + '\t' + result.note);
      state.counters = {
          {"peer_us", result.peer_us}, {"ours_us", result.ours_us}, {"floor_us", result.floor_us}};
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  }
}

class RowReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    std::cout << "# " << gpu().name()
              << "\n# case\tpeer_us\tours_us\tratio\tfloor_us\tpeer\tnote\n";
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string& id = run.run_name.function_name;
      if (!run.skip_message.empty()) {
        failed_ = true;
        std::cerr << "FAILED " << id << ": " << run.skip_message << '\n';
        continue;
      }
      const double peer = run.counters.at("peer_us");
      const double ours = run.counters.at("ours_us");
      std::cout << std::format("{}\t{:.2f}\t{:.2f}\t{:.3f}\t{:.2f}\t{}\n", id, peer, ours,
                               peer / ours, run.counters.at("floor_us").value, run.report_label)
                << std::flush;
    }
  }

  [[nodiscard]] bool failed() const { return failed_; }

 private:
  bool failed_ = false;
};

void select(const std::vector<std::string>& arguments) {
  if (arguments.empty()) return;
  const bool exact = arguments.front() == "--exact";
  const std::vector<std::regex> filters(exact ? arguments.end() : arguments.begin(),
                                        arguments.end());
  std::erase_if(cases(), [&](const Case& candidate) {
    if (exact) return std::ranges::count(arguments, candidate.id) == 0;
    return std::ranges::none_of(
        filters, [&](const std::regex& filter) { return std::regex_search(candidate.id, filter); });
  });
}

int run(const std::vector<std::string>& arguments) {
  if (arguments == std::vector<std::string>{"--list"}) {
    for (const Case& each : cases()) std::cout << each.id << '\n';
    return 0;
  }
  select(arguments);
  if (cases().empty()) throw std::invalid_argument("no case matches");
  if (!Device::best().is_gpu()) {
    std::cout << "# No GPU in use: left out " << cases().size() << " C++ cases\n";
    return 0;
  }
  // Peers need the context current, and ours should not pay for entering it where they do not.
  detail::check(cudaSetDevice(0), "starting the GPU");
  for (const Case& selected : cases()) {
    benchmark::RegisterBenchmark(selected.id, run_case, selected)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  RowReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return reporter.failed() ? 1 : 0;
}

}  // namespace

void add(const std::string& group, const std::string& name, std::function<Result()> run) {
  cases().push_back({.id = group + '/' + name, .run = std::move(run)});
}

Suite::Suite(void (*add_cases)()) noexcept { add_cases(); }

}  // namespace upsweep::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    return upsweep::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "upsweep_benchmarks: " << error.what() << '\n';
    return 1;
  }
}
