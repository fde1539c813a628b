// Multiplies a vector by the matrix that takes differences of neighbours, and checks the result.
#include <cstdint>
#include <exception>
#include <iostream>
#include <upsweep/upsweep.hpp>
#include <vector>

int main() try {
  const auto device = upsweep::Device::best();
  std::cout << "Running on " << device.name() << '\n';
  const auto differences = upsweep::SparseMatrix::from_csr(
      device, 3, 4, device.copy_of(std::vector<std::int32_t>{0, 2, 4, 6}),
      device.copy_of(std::vector<std::int32_t>{0, 1, 1, 2, 2, 3}),
      device.copy_of(std::vector<double>{-1, 1, -1, 1, -1, 1}));

  upsweep::Array y = device.allocate(upsweep::Type::f64, differences.rows());
  differences.multiply(device.copy_of(std::vector<double>{1, 4, 9, 16}), y);

  const bool right = device.to_vector<double>(y) == std::vector<double>{3, 5, 7};
  std::cout << (right ? "The results match\n" : "MISMATCH\n");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
