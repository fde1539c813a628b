// Thrust at its best: on the benchmarks' stream, with no needless wait, and with cached
// temporaries.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <map>

#include "harness/bench.hpp"

namespace upsweep::bench {

class CachingAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    const auto fit = idle_.lower_bound(bytes);
    Array block = fit == idle_.end() ? gpu().allocate(Type::i8, bytes)
                                     : std::move(idle_.extract(fit).mapped());
    char* address = block.span().as<char>();
    busy_.emplace(address, std::move(block));
    return address;
  }

  void deallocate(char* address, std::size_t /*bytes*/) {
    Array block = std::move(busy_.extract(address).mapped());
    const std::size_t bytes = block.length();
    idle_.emplace(bytes, std::move(block));
  }

  auto policy() { return thrust::cuda::par_nosync(*this).on(stream()); }

 private:
  std::multimap<std::size_t, Array> idle_;
  std::map<char*, Array> busy_;
};

inline auto policy() { return thrust::cuda::par_nosync.on(stream()); }

inline auto from_zero() { return thrust::make_counting_iterator(0); }

}  // namespace upsweep::bench
