#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "harness/cub_peer.hpp"
#include "scan/peer.hpp"

namespace upsweep::bench {

template <class T, class Flag>
Peer cub_select(ConstSpan input, ConstSpan flags, Span output, Span count) {
  return cub_peer("CUB select", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(storage, bytes, input.as<T>(), flags.as<Flag>(),
                                      output.as<T>(), count.as<std::int64_t>(),
                                      static_cast<int>(input.length), stream());
  });
}

template <class T, Op kOp>
Peer cub_reduce(ConstSpan input, Span result) {
  return cub_peer("CUB reduce", [=](void* storage, std::size_t& bytes) {
    const int length = static_cast<int>(input.length);
    if constexpr (kOp == Op::sum) {
      return cub::DeviceReduce::Sum(storage, bytes, input.as<T>(), result.as<T>(), length,
                                    stream());
    } else {
      return cub::DeviceReduce::Max(storage, bytes, input.as<T>(), result.as<T>(), length,
                                    stream());
    }
  });
}

template Peer cub_select<std::int8_t, std::int8_t>(ConstSpan, ConstSpan, Span, Span);
template Peer cub_select<std::int32_t, std::int8_t>(ConstSpan, ConstSpan, Span, Span);
template Peer cub_select<std::int32_t, std::int32_t>(ConstSpan, ConstSpan, Span, Span);
template Peer cub_select<std::int64_t, std::int8_t>(ConstSpan, ConstSpan, Span, Span);

template Peer cub_reduce<std::int8_t, Op::sum>(ConstSpan, Span);
template Peer cub_reduce<std::int32_t, Op::sum>(ConstSpan, Span);
template Peer cub_reduce<double, Op::sum>(ConstSpan, Span);
template Peer cub_reduce<float, Op::max>(ConstSpan, Span);

}  // namespace upsweep::bench
