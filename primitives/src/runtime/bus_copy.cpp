// The bus is up to four times slower on lines that a core still has in its own cache, and a plain
// store first reads the line that it overwrites. So these copies push each line of the buffer out
// to the shared cache, and store past the caches where nothing will read the data soon. Pushing
// halves a core's speed, so where cores are scarce the lines are left to fall out by themselves.
#include "runtime/bus_copy.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "runtime/stretches.hpp"
#include "runtime/threads.hpp"
#include "runtime/window.hpp"

namespace upsweep::detail {
namespace {

constexpr std::size_t kLine = 64;

/// Each copies whole lines, to a destination that starts at one.
using CopyLines = void (*)(const std::byte* from, std::byte* to, std::size_t bytes);

void store_lines(const std::byte* from, std::byte* to, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

#ifdef __x86_64__

/// Processors without this instruction take it for a no-op.
void demote(const std::byte* line) { asm volatile("cldemote %0" : : "m"(*line)); }

bool can_demote() {
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid_count(7, 0, &unused, &unused, &features, &unused) != 0 &&
         (features & bit_CLDEMOTE) != 0;
}

template <bool kDemote>
void stream_lines(const std::byte* from, std::byte* to, std::size_t bytes) {
  for (std::size_t line = 0; line < bytes; line += kLine) {
    for (std::size_t at = line; at < line + kLine; at += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
    }
    if constexpr (kDemote) demote(from + line);
  }
  _mm_sfence();
}

void store_and_demote_lines(const std::byte* from, std::byte* to, std::size_t bytes) {
  constexpr std::size_t kAhead = 32 * kLine;
  // A line whose store is still under way would stay where it is.
  constexpr std::size_t kBehind = 16 * kLine;
  for (std::size_t line = 0; line < bytes + kBehind; line += kLine) {
    if (line < bytes) {
      __builtin_prefetch(from + line + kAhead, 0, 2);
      std::memcpy(to + line, from + line, kLine);
    }
    if (line >= kBehind) demote(to + line - kBehind);
  }
}

CopyLines way_to_bus(Scarce scarce) {
  static const bool demotes = can_demote();
  return demotes && scarce == Scarce::bus ? store_and_demote_lines : stream_lines<false>;
}

CopyLines way_from_bus(Scarce scarce) {
  return scarce == Scarce::bus ? stream_lines<true> : stream_lines<false>;
}

#else

CopyLines way_to_bus(Scarce /*scarce*/) { return store_lines; }
CopyLines way_from_bus(Scarce /*scarce*/) { return store_lines; }

#endif

void copy(const std::byte* from, std::byte* to, std::size_t bytes, CopyLines copy_lines) {
  const std::size_t begin = std::min(-reinterpret_cast<std::uintptr_t>(to) % kLine, bytes);
  const std::size_t end = bytes - ((bytes - begin) % kLine);
  std::memcpy(to, from, begin);
  std::memcpy(to + end, from + end, bytes - end);
  copy_lines(from + begin, to + begin, end - begin);
}

/// The one loop serves all parts of `array`, however short they are.
void copy_parts(const HostArray& array, Access access, std::size_t offset, std::size_t bytes,
                std::byte* buffer, CopyLines copy_lines) {
  constexpr std::size_t kGrain = 64 * kKiB;
  // Less is done before another thread wakes, and more threads would only wait for memory.
  constexpr std::size_t kMinSharedBytes = 256 * kKiB;
  constexpr int kMaxThreads = 16;
  const bool shared = bytes >= kMinSharedBytes;
  const CopyLines way = shared ? copy_lines : store_lines;
  const Window window(HostStretches::whole_of(array), access);
  parallel_for(
      ceil_div(bytes, kGrain), shared ? kMaxThreads : 1, [&](std::size_t task, int /*thread*/) {
        const std::size_t at = task * kGrain;
        HostStretches::for_each_part(array, offset + at, std::min(kGrain, bytes - at),
                                     [&](std::size_t first, std::size_t done, std::size_t size) {
                                       std::byte* from = window.data() + first;
                                       std::byte* to = buffer + at + done;
                                       if (access == Access::write) std::swap(from, to);
                                       copy(from, to, size, way);
                                     });
      });
}

}  // namespace

void copy_for_bus(const HostArray& source, std::size_t offset, std::size_t bytes, std::byte* buffer,
                  Scarce scarce) {
  copy_parts(source, Access::read, offset, bytes, buffer, way_to_bus(scarce));
}

void copy_from_bus(const std::byte* buffer, const HostArray& destination, std::size_t offset,
                   std::size_t bytes, Scarce scarce) {
  copy_parts(destination, Access::write, offset, bytes, const_cast<std::byte*>(buffer),
             way_from_bus(scarce));
}

}  // namespace upsweep::detail
