#include <thrust/iterator/counting_iterator.h>

#include <cstdint>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "harness/cub_peer.hpp"
#include "scan/peer.hpp"

namespace upsweep::bench {
namespace {

struct Less {
  float bound;
  __host__ __device__ bool operator()(float x) const { return x < bound; }
};

int length_of(ConstSpan span) { return static_cast<int>(span.length); }

}  // namespace

template <class T, Op kOp>
Peer cub_reduce_segments(ConstSpan input, ConstSpan offsets, Span results) {
  return cub_peer("CUB segmented reduce", [=](void* storage, std::size_t& bytes) {
    const int* const starts = offsets.as<int>();
    if constexpr (kOp == Op::sum) {
      return cub::DeviceSegmentedReduce::Sum(storage, bytes, input.as<T>(), results.as<T>(),
                                             length_of(results), starts, starts + 1, stream());
    } else {
      return cub::DeviceSegmentedReduce::Max(storage, bytes, input.as<T>(), results.as<T>(),
                                             length_of(results), starts, starts + 1, stream());
    }
  });
}

Peer cub_widening_scan(ConstSpan input, Span output) {
  return cub_peer("CUB scan", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, input.as<int>(),
                                          output.as<std::int64_t>(), cuda::std::plus<>{},
                                          std::int64_t{0}, length_of(input), stream());
  });
}

Peer cub_select_less(ConstSpan floats, float bound, Span output, Span count) {
  return cub_peer("CUB select", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::If(storage, bytes, floats.as<float>(), output.as<float>(),
                                 count.as<std::int64_t>(), length_of(floats), Less{bound},
                                 stream());
  });
}

Peer cub_indices(ConstSpan flags, Span ints, Span count) {
  return cub_peer("CUB select", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<int>(0),
                                      flags.as<std::int8_t>(), ints.as<int>(),
                                      count.as<std::int64_t>(), length_of(flags), stream());
  });
}

template <class T>
Peer cub_partition(ConstSpan input, ConstSpan flags, Span output, Span count) {
  return cub_peer("CUB partition", [=](void* storage, std::size_t& bytes) {
    return cub::DevicePartition::Flagged(storage, bytes, input.as<T>(), flags.as<std::int8_t>(),
                                         output.as<T>(), count.as<std::int64_t>(), length_of(input),
                                         stream());
  });
}

template <class T>
Peer cub_unique(ConstSpan input, Span output, Span count) {
  return cub_peer("CUB unique", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::Unique(storage, bytes, input.as<T>(), output.as<T>(),
                                     count.as<std::int64_t>(), length_of(input), stream());
  });
}

template <class T>
Peer cub_encode(ConstSpan input, Span values, Span lengths, Span count) {
  return cub_peer("CUB run-length encode", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(storage, bytes, input.as<T>(), values.as<T>(),
                                              lengths.as<int>(), count.as<std::int64_t>(),
                                              length_of(input), stream());
  });
}

template <class Key, class T>
Peer cub_reduce_by_key(ConstSpan keys, ConstSpan input, Span unique_keys, Span sums, Span count) {
  return cub_peer("CUB reduce by key", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(storage, bytes, keys.as<Key>(), unique_keys.as<Key>(),
                                          input.as<T>(), sums.as<T>(), count.as<std::int64_t>(),
                                          cuda::std::plus<>{}, length_of(input), stream());
  });
}

template Peer cub_reduce_segments<std::int32_t, Op::sum>(ConstSpan, ConstSpan, Span);
template Peer cub_reduce_segments<float, Op::max>(ConstSpan, ConstSpan, Span);
template Peer cub_reduce_segments<double, Op::sum>(ConstSpan, ConstSpan, Span);
template Peer cub_partition<std::int32_t>(ConstSpan, ConstSpan, Span, Span);
template Peer cub_partition<std::int64_t>(ConstSpan, ConstSpan, Span, Span);
template Peer cub_unique<std::int32_t>(ConstSpan, Span, Span);
template Peer cub_unique<std::int64_t>(ConstSpan, Span, Span);
template Peer cub_encode<std::int32_t>(ConstSpan, Span, Span, Span);
template Peer cub_encode<std::int64_t>(ConstSpan, Span, Span, Span);
template Peer cub_reduce_by_key<std::int32_t, std::int32_t>(ConstSpan, ConstSpan, Span, Span, Span);
template Peer cub_reduce_by_key<std::int32_t, double>(ConstSpan, ConstSpan, Span, Span, Span);
template Peer cub_reduce_by_key<std::int64_t, float>(ConstSpan, ConstSpan, Span, Span, Span);

}  // namespace upsweep::bench
