#include <thrust/iterator/reverse_iterator.h>

#include <cub/device/device_scan.cuh>

#include "harness/cub_peer.hpp"
#include "runtime/dispatch.hpp"
#include "scan/peer.hpp"

namespace upsweep::bench {
namespace {

template <class T, class Plus>
Peer scan_peer(ConstSpan input, Span output, bool backward) {
  const int length = static_cast<int>(input.length);
  const auto over = [=](auto from, auto to) {
    return cub_peer("CUB scan", [=](void* storage, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveScan(storage, bytes, from, to, Plus{}, length, stream());
    });
  };
  if (!backward) return over(input.as<T>(), output.as<T>());
  return over(thrust::make_reverse_iterator(input.as<T>() + length),
              thrust::make_reverse_iterator(output.as<T>() + length));
}

}  // namespace

std::vector<Peer> cub_scan(ConstSpan input, Span output, bool backward) {
  return detail::with_type(input.type, [&]<class Element>() {
    using T =
        std::conditional_t<std::is_integral_v<Element>, detail::Bits<sizeof(Element)>, Element>;
    std::vector peers{scan_peer<T, cuda::std::plus<>>(input, output, backward)};
    if constexpr (sizeof(T) < 4) {
      peers.push_back(scan_peer<T, cuda::std::plus<T>>(input, output, backward));
    }
    return peers;
  });
}

}  // namespace upsweep::bench
