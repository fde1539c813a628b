#include <algorithm>

#include "spmv/cuda/tiles/format.cuh"
#include "spmv/cuda/tiles/windows.hpp"
#include "upsweep/top_k.hpp"

namespace upsweep::detail::tiles {

std::optional<Windows> Windows::hot(CudaQueue& queue, const Csr& matrix, std::size_t bytes) {
  constexpr std::size_t kSamples = 1 << 22;
  bytes = bytes / kGranuleBytes * kGranuleBytes;
  const std::size_t count = bytes / size_of(matrix.values.type);
  if (matrix.columns < count || matrix.columns > matrix.entries) return std::nullopt;

  const Device& device = matrix.device;
  Array per_column = device.zeros(Type::u32, matrix.columns);
  auto* uses = per_column.span().as<std::uint32_t>();
  const std::uint32_t* columns = matrix.column_indices;
  // Odd, so that it does not keep step with rows whose length is a power of two.
  const std::size_t stride = (matrix.entries / kSamples) | 1;
  const std::size_t samples = matrix.entries / stride;
  CudaLoops::for_each(queue, samples,
                      [=] __device__(std::size_t i) { atomicAdd(uses + columns[i * stride], 1); });

  Array hottest = device.allocate(Type::u32, count);
  Array their_uses = device.allocate(Type::u32, count);
  TopKPlan(device, {.key_type = Type::u32, .k = count, .index_type = Type::u32}, matrix.columns)
      .run(per_column, their_uses, hottest);
  const auto* top = their_uses.span().as<std::uint32_t>();
  // A column's first use in the sample may be chance.
  const auto repeats = [=] __host__ __device__(std::size_t i)
      -> std::uint64_t { return top[i] == 0 ? 0 : top[i] - 1; };
  if (CudaLoops::sum(queue, count, repeats) < samples / 4) return std::nullopt;

  const auto* chosen = hottest.span().as<std::uint32_t>();
  std::uint32_t* numbers = uses;
  CudaLoops::for_each(queue, matrix.columns,
                      [=] __device__(std::size_t column) { numbers[column] = column + count; });
  CudaLoops::for_each(queue, count, [=] __device__(std::size_t i) { numbers[chosen[i]] = i; });
  Windows made{.shared_bytes = bytes,
               .bytes = hottest.span().bytes(),
               .list_array = std::move(hottest),
               .renumbered = device.allocate(Type::u32, matrix.entries)};
  auto* renumbered = made.renumbered.span().as<std::uint32_t>();
  CudaLoops::for_each(queue, matrix.entries, [=] __device__(std::size_t entry) {
    renumbered[entry] = numbers[columns[entry]];
  });

  made.view = {.hot_columns = chosen, .hot = static_cast<unsigned>(count)};
  return made;
}

}  // namespace upsweep::detail::tiles
