#include "runtime/discovery.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdlib>
#include <optional>

#include "runtime/backend.hpp"
#include "runtime/checks.hpp"

namespace upsweep {
namespace {

std::atomic<std::optional<Preference>> chosen_preference;

}  // namespace

Preference parse_preference(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (text == "auto" || text.empty()) return Preference::automatic;
  if (text == "cpu") return Preference::cpu;
  detail::require(text == "cuda", "UPSWEEP_DEVICE or upsweep.device: '", text,
                  "' is none of auto, cpu and cuda");
  return Preference::cuda;
}

void set_preference(Preference preference) { chosen_preference = preference; }

Preference preference() {
  if (const auto chosen = chosen_preference.load()) return *chosen;
  const char* setting = std::getenv("UPSWEEP_DEVICE");
  return parse_preference(setting != nullptr ? setting : "");
}

const GpuSurvey& survey_gpus() {
  // Never destroyed: a JVM's threads may still ask while the process exits.
  static const auto& survey = *new GpuSurvey([]() -> GpuSurvey {
    if constexpr (detail::kHasCuda) return detail::survey_cuda_gpus();
    return {.usable = {}, .problem = "this build has no CUDA support"};
  }());
  return survey;
}

namespace detail {

std::shared_ptr<Queue> make_gpu_queue(int ordinal, [[maybe_unused]] Stream stream) {
  const GpuSurvey& survey = survey_gpus();
  if constexpr (kHasCuda) {
    if (std::ranges::count(survey.usable, ordinal) > 0) return make_cuda_queue(ordinal, stream);
  }
  throw DeviceUnavailable(message(
      "GPU ", ordinal, " is not available: ",
      survey.problem.empty() ? message("the machine has ", survey.usable.size()) : survey.problem));
}

std::shared_ptr<Queue> make_best_queue(Stream stream) {
  const Preference wanted = preference();
  if (wanted == Preference::cpu) return make_cpu_queue();
  const GpuSurvey& survey = survey_gpus();
  std::string problem = survey.problem;
  for (const int ordinal : survey.usable) {
    try {
      return make_gpu_queue(ordinal, stream);
    } catch (const DeviceUnavailable& error) {
      problem = error.what();  // a full or exclusively used GPU; the next may be free
    }
  }
  if (wanted == Preference::cuda) {
    throw DeviceUnavailable("the device setting demands cuda, but no GPU is usable: " + problem);
  }
  return make_cpu_queue();
}

}  // namespace detail
}  // namespace upsweep
