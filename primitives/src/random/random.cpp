#include "upsweep/random.hpp"

#include <algorithm>

#include "random/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

void random_md5(const Device& device, std::uint32_t seed, Span output) {
  const Call call(device, [=] { random_md5(device, seed, output); });
  call.writes("output", output);
  check_type("output", output.type, Type::u32);
  if (output.length == 0) return;
  const std::size_t blocks = ceil_div(output.length, Md5Stream::kBlockWords);
  const Md5Stream stream{seed,
                         static_cast<std::uint32_t>(std::min(blocks, Md5Stream::kMaxColumns))};
  on_backend<RandomBackend>(device.queue(), stream, output.as<std::uint32_t>(), output.length);
}

}  // namespace upsweep
