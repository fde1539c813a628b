#include "sort/peer.cuh"

namespace upsweep::bench {

template Peer cub_radix_sort<std::int8_t, void>(const SortData&);
template Peer cub_radix_sort<std::int16_t, void>(const SortData&);
template Peer cub_radix_sort<std::int32_t, void>(const SortData&);
template Peer cub_radix_sort<std::uint32_t, void>(const SortData&);
template Peer cub_radix_sort<std::int64_t, void>(const SortData&);
template Peer cub_radix_sort<float, void>(const SortData&);
template Peer cub_radix_sort<double, void>(const SortData&);

}  // namespace upsweep::bench
