#include "sort/peer.cuh"

namespace upsweep::bench {

template Peer cub_radix_sort<std::int32_t, std::uint32_t>(const SortData&);
template Peer cub_radix_sort<std::int64_t, std::uint32_t>(const SortData&);
template Peer cub_radix_sort<float, std::uint32_t>(const SortData&);
template Peer cub_radix_sort<double, std::uint32_t>(const SortData&);
template Peer cub_radix_sort<std::int32_t, std::uint64_t>(const SortData&);
template Peer cub_radix_sort<std::int64_t, std::uint64_t>(const SortData&);

}  // namespace upsweep::bench
