// Sorts with the plan API, sums the result with CUDPP's, and checks both against the standard
// library.
#include <cudpp.h>

#include <algorithm>
#include <exception>
#include <iostream>
#include <numeric>
#include <random>
#include <stdexcept>
#include <upsweep/upsweep.hpp>
#include <vector>

namespace {

void check(CUDPPResult result) {
  if (result != CUDPP_SUCCESS) throw std::runtime_error(cudppGetLastErrorMessage());
}

bool sort_and_scan(std::vector<unsigned> numbers) {
  const std::size_t n = numbers.size();
  // CUDPP's calls go to the default stream, so this device's calls are in order with them.
  const auto device = upsweep::Device::on_default_stream();
  std::cout << "Running on " << device.name() << '\n';
  upsweep::Array data = device.copy_of(numbers);

  const upsweep::SortPlan sort(device, {.key_type = upsweep::Type::u32}, n);
  sort.run(data, data);

  CUDPPConfiguration config{};
  config.algorithm = CUDPP_SCAN;
  config.op = CUDPP_ADD;
  config.datatype = CUDPP_UINT;
  CUDPPHandle scan = 0;
  check(cudppPlan(&scan, config, n, 1, 0));
  check(cudppScan(scan, data.span().data, data.span().data, n));
  check(cudppDestroyPlan(scan));

  std::ranges::sort(numbers);
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  return device.to_vector<unsigned>(data) == numbers;
}

}  // namespace

int main() try {
  std::vector<unsigned> numbers(1'000'000);
  std::ranges::generate(numbers, std::mt19937(std::random_device()()));
  const bool right = sort_and_scan(numbers);
  std::cout << (right ? "The results match\n" : "MISMATCH\n");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
