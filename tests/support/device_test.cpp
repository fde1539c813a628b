#include "support/device_test.hpp"

namespace upsweep::testing {

std::vector<std::string> backends() {
  const Preference wanted = preference();
  if (wanted == Preference::cuda ||
      (wanted == Preference::automatic && !survey_gpus().usable.empty())) {
    return {"cpu", "cuda"};
  }
  return {"cpu"};
}

std::vector<std::string> gpu_backends() {
  std::vector<std::string> all = backends();
  std::erase(all, "cpu");
  return all;
}

}  // namespace upsweep::testing
