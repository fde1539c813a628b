#include "jobs/primitive_peers.hpp"

#include <thrust/binary_search.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/random.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <memory>

#include "harness/cub_peer.hpp"
#include "harness/tabulate.cuh"
#include "jobs/thrust.cuh"

namespace upsweep::bench::peer {
namespace {

template <class T, class Void>
auto* end(BasicSpan<Void> span) {
  return span.template as<T>() + span.length;
}

int count(ConstSpan span) { return static_cast<int>(span.length); }

struct Axpby {
  float a;
  float b;
  __device__ float operator()(float x, float y) const { return (a * x) + (b * y); }
};

/// An engine seeded with a hash of the index is much faster than one that discards up to it.
template <class Distribution>
struct Draw {
  __device__ auto operator()(int i) const {
    thrust::default_random_engine engine(static_cast<unsigned>(mix(i)));
    return Distribution()(engine);
  }
};

template <class T>
struct Product {
  const T* x;
  const T* y;
  __device__ T operator()(int i) const { return x[i] * y[i]; }
};

struct Square {
  __device__ double operator()(double x) const { return x * x; }
};

struct FindOwner {
  const int* ends;
  int length;
  int* owners;
  int* ranks;

  __device__ void operator()(int i) const {
    const auto owner =
        static_cast<int>(thrust::upper_bound(thrust::seq, ends, ends + length, i) - ends);
    owners[i] = owner;
    ranks[i] = i - (owner == 0 ? 0 : ends[owner - 1]);
  }
};

template <class T>
Peer histogram_of(ConstSpan values, T low, T high, Span counts) {
  return cub_peer("CUB histogram", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(storage, bytes, values.as<T>(), counts.as<int>(),
                                               count(counts) + 1, low, high, count(values),
                                               stream());
  });
}

}  // namespace

Peer fill(float value, Span floats) {
  return {"Thrust fill",
          [=] { thrust::fill(policy(), floats.as<float>(), end<float>(floats), value); }};
}

Peer iota(Span ints) {
  return {"Thrust sequence", [=] { thrust::sequence(policy(), ints.as<int>(), end<int>(ints)); }};
}

Peer cast(ConstSpan ints, Span doubles) {
  return {"Thrust copy",
          [=] { thrust::copy(policy(), ints.as<int>(), end<int>(ints), doubles.as<double>()); }};
}

Peer axpby(float a, ConstSpan x, float b, ConstSpan y, Span floats) {
  return {"Thrust transform", [=] {
            thrust::transform(policy(), x.as<float>(), end<float>(x), y.as<float>(),
                              floats.as<float>(), Axpby{a, b});
          }};
}

Peer less(ConstSpan x, ConstSpan y, Span bytes) {
  return {"Thrust transform", [=] {
            thrust::transform(policy(), x.as<float>(), end<float>(x), y.as<float>(),
                              bytes.as<std::int8_t>(), cuda::std::less<float>());
          }};
}

Peer uniform(Span floats) {
  return {"Thrust random", [=] {
            thrust::tabulate(policy(), floats.as<float>(), end<float>(floats),
                             Draw<thrust::uniform_real_distribution<float>>());
          }};
}

Peer normal(Span doubles) {
  return {"Thrust random", [=] {
            thrust::tabulate(policy(), doubles.as<double>(), end<double>(doubles),
                             Draw<thrust::normal_distribution<double>>());
          }};
}

Peer gather(ConstSpan floats, ConstSpan ints, Span output) {
  return {"Thrust gather", [=] {
            thrust::gather(policy(), ints.as<int>(), end<int>(ints), floats.as<float>(),
                           output.as<float>());
          }};
}

Peer scatter(ConstSpan floats, ConstSpan ints, Span output) {
  return {"Thrust scatter", [=] {
            thrust::scatter(policy(), floats.as<float>(), end<float>(floats), ints.as<int>(),
                            output.as<float>());
          }};
}

Peer dot(ConstSpan x, ConstSpan y, Span result) {
  const auto products =
      thrust::make_transform_iterator(from_zero(), Product<float>{x.as<float>(), y.as<float>()});
  return cub_peer("CUB reduce", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(storage, bytes, products, result.as<float>(), count(x), stream());
  });
}

Peer squared_norm(ConstSpan doubles, Span result) {
  return cub_peer("CUB reduce", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(storage, bytes, doubles.as<double>(),
                                              result.as<double>(), count(doubles),
                                              cuda::std::plus<>(), Square(), 0.0, stream());
  });
}

Peer argmax(ConstSpan floats, Span index) {
  const auto largest = std::make_shared<Array>(gpu().allocate(Type::f32, 1));
  return cub_peer("CUB argmax", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::ArgMax(storage, bytes, floats.as<float>(),
                                     largest->span().as<float>(), index.as<std::int64_t>(),
                                     count(floats), stream());
  });
}

Peer histogram(ConstSpan values, int low, int high, Span counts) {
  if (values.type == Type::i32) return histogram_of(values, low, high, counts);
  return histogram_of(values, static_cast<float>(low), static_cast<float>(high), counts);
}

Peer lower_bound(ConstSpan sorted, ConstSpan keys, Span indices) {
  return {"Thrust lower_bound", [=] {
            thrust::lower_bound(policy(), sorted.as<int>(), end<int>(sorted), keys.as<int>(),
                                end<int>(keys), indices.as<int>());
          }};
}

Peer upper_bound(ConstSpan sorted, ConstSpan keys, Span indices) {
  return {"Thrust upper_bound", [=] {
            thrust::upper_bound(policy(), sorted.as<int>(), end<int>(sorted), keys.as<int>(),
                                end<int>(keys), indices.as<int>());
          }};
}

Peer merge(ConstSpan first, ConstSpan second, Span merged) {
  return cub_peer("CUB merge", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceMerge::MergeKeys(storage, bytes, first.as<int>(), count(first),
                                       second.as<int>(), count(second), merged.as<int>(),
                                       cuda::std::less<>(), stream());
  });
}

Peer merge_pairs(ConstSpan first, ConstSpan second, Span keys, Span values) {
  const auto copy = [](ConstSpan input) {
    auto array = std::make_shared<Array>(gpu().allocate(input.type, input.length));
    gpu().copy(input, *array);
    return array;
  };
  return cub_peer(
      "CUB merge", [=, a = copy(first), b = copy(second)](void* storage, std::size_t& bytes) {
        return cub::DeviceMerge::MergePairs(storage, bytes, first.as<int>(), a->span().as<int>(),
                                            count(first), second.as<int>(), b->span().as<int>(),
                                            count(second), keys.as<int>(), values.as<int>(),
                                            cuda::std::less<>(), stream());
      });
}

Peer expand(ConstSpan counts, Span owners, Span ranks) {
  const auto ends = std::make_shared<Array>(gpu().allocate(Type::i32, counts.length));
  const Peer scan = cub_peer("", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, counts.as<int>(), ends->span().as<int>(),
                                         count(counts), stream());
  });
  const FindOwner find{ends->span().as<int>(), count(counts), owners.as<int>(), ranks.as<int>()};
  return {"CUB scan, Thrust search", [=] {
            scan.run();
            thrust::for_each_n(policy(), from_zero(), count(owners), find);
          }};
}

}  // namespace upsweep::bench::peer
