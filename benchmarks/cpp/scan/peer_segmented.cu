#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstdint>
#include <cub/device/device_scan.cuh>

#include "harness/cub_peer.hpp"
#include "scan/peer.hpp"

namespace upsweep::bench {
namespace {

struct RowOf {
  unsigned length;
  __host__ __device__ unsigned operator()(unsigned i) const { return i / length; }
};

struct IndexOf {
  unsigned length;
  unsigned gap;
  __host__ __device__ unsigned operator()(unsigned i) const { return i + (i / length * gap); }
};

template <class Function>
auto computed(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0), function);
}

template <class Keys, class From, class To>
Peer by_key(Keys keys, From from, To to, std::size_t length) {
  return cub_peer("CUB scan by key", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(storage, bytes, keys, from, to,
                                              static_cast<int>(length), cuda::std::equal_to<>{},
                                              stream());
  });
}

template <class Keys>
Peer by_key(Keys keys, ConstSpan input, Span output) {
  if (is_float(input.type)) {
    return by_key(keys, input.as<double>(), output.as<double>(), input.length);
  }
  return by_key(keys, input.as<unsigned>(), output.as<unsigned>(), input.length);
}

}  // namespace

Peer cub_scan_by_key(ConstSpan keys, ConstSpan input, Span output) {
  return size_of(keys.type) == 1 ? by_key(keys.as<std::uint8_t>(), input, output)
                                 : by_key(keys.as<unsigned>(), input, output);
}

Peer cub_scan_rows(ConstSpan input, const Rows& rows, Span output) {
  const auto length = static_cast<unsigned>(rows.length);
  const auto keys = computed(RowOf{length});
  if (rows.pitch == length) return by_key(keys, input, output);
  const auto indices = computed(IndexOf{length, static_cast<unsigned>(rows.pitch - length)});
  return by_key(keys, thrust::make_permutation_iterator(input.as<unsigned>(), indices),
                thrust::make_permutation_iterator(output.as<unsigned>(), indices),
                rows.count * length);
}

}  // namespace upsweep::bench
