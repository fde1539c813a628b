// CUDPP's random stream. No library has it, so the peer is CUB's for-each over the same definition.
#include <cub/device/device_for.cuh>

#include "harness/arrays.hpp"
#include "harness/cub_peer.hpp"
#include "random/md5.hpp"
#include "upsweep/random.hpp"

namespace upsweep::bench {
namespace {

using detail::Md5Stream;

constexpr std::uint32_t kSeed = 9999;

struct WriteBlock {
  uint4* blocks;

  __device__ void operator()(unsigned index) const {
    constexpr Md5Stream kStream{kSeed, Md5Stream::kMaxColumns};
    Md5Stream::Block<std::uint32_t> block;
    kStream.compute(index / kStream.columns, index % kStream.columns, block);
    blocks[index] = {block.a, block.b, block.c, block.d};
  }
};

Result run(std::size_t length) {
  Array ours = poisoned(Type::u32, length, 1);
  Array theirs = poisoned(Type::u32, length, 2);
  const auto blocks = static_cast<unsigned>(length / Md5Stream::kBlockWords);
  const WriteBlock write{theirs.span().as<uint4>()};
  return measure({
      .ours = [&] { random_md5(gpu(), kSeed, ours); },
      .peers = {cub_peer("CUB for-each",
                         [=](void* storage, std::size_t& bytes) {
                           return cub::DeviceFor::Bulk(storage, bytes, blocks, write, stream());
                         })},
      .check = [&] { return same_bits(ours, theirs); },
      .bytes_moved = length * sizeof(std::uint32_t),
  });
}

void add_cases() {
  for (const std::size_t length : {two_to(10), two_to(20), two_to(26)}) {
    add("floor", "rand " + size_label(length), [=] { return run(length); });
  }
}

const Suite kSuite(add_cases);

}  // namespace
}  // namespace upsweep::bench
