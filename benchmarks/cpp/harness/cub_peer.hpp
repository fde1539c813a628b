// A device-wide CUB algorithm as a peer.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "harness/bench.hpp"
#include "runtime/cuda/status.hpp"

namespace upsweep::bench {

/// `call(storage, bytes)` passes both on to CUB, with `stream()`. The storage is reserved here.
template <class Call>
Peer cub_peer(const std::string& name, const Call& call) {
  std::size_t bytes = 0;
  detail::check(call(nullptr, bytes), "sizing CUB's storage");
  const auto storage = std::make_shared<Array>(gpu().allocate(Type::u8, bytes + 1));
  return Peer{.name = name, .run = [=]() mutable {
                detail::check(call(storage->span().data, bytes), "calling CUB");
              }};
}

}  // namespace upsweep::bench
