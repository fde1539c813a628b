// Each piece is scanned with the total of all earlier ones put before it, as one more element. An
// exclusive scan also takes in one element after the piece, where it leaves the next total.
#include "scan/round_trip.hpp"

#include "runtime/call.hpp"
#include "runtime/cuda/context.hpp"
#include "runtime/cuda/cuda_queue.hpp"

namespace upsweep::detail {

bool scan_on_round_trip(CudaQueue& queue, ScanBackend& backend, const ScanConfig& config,
                        const HostArray& data) {
  const std::size_t piece_bytes = Staging::piece_bytes(data.bytes());
  const std::size_t pitch = piece_bytes + (2 * Queue::kAlignment);
  const bool rounds = is_float(config.type) && (config.op == Op::sum || config.op == Op::product);
  if (rounds || data.bytes() < StagingLane::kBuffers * pitch) return false;

  refuse_while_recording("a scan of host data");
  const std::size_t size = size_of(config.type);
  Array places(queue, Type::u8, StagingLane::kBuffers * pitch);
  queue.synchronize();  // an earlier call's fault must come before the first write
  const std::byte* total = nullptr;
  const auto scan_piece = [&](std::byte* piece, std::size_t bytes) {
    const std::size_t head = total != nullptr ? size : 0;
    const std::size_t tail = config.exclusive ? size : 0;
    std::byte* first = piece - (config.backward ? tail : head);
    std::byte* last = first + head + bytes + tail - size;
    if (total != nullptr) queue.copy(total, config.backward ? last : first, size);
    const Span span(first, (head + bytes + tail) / size, config.type);
    backend.scan(span, span);
    total = config.backward ? first : last;
  };
  queue.context().staging().round_trip(
      data,
      {.backward = config.backward,
       .first_place = places.span().as<std::byte>() + Queue::kAlignment,
       .place_pitch = pitch,
       .work = scan_piece},
      queue.stream());
  queue.count_round_trip(data.bytes());
  return true;
}

}  // namespace upsweep::detail
