// The one invertible map from keys to unsigned integers that ascend in the wanted order.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/portable.hpp"
#include "upsweep/types.hpp"

namespace upsweep::detail {

/// Its fields are run-time values, so that one sort per key width serves every type and direction.
template <class Bits>
struct KeyOrder {
  /// Toggled in every key.
  Bits flip;
  /// Also toggled in keys with the sign bit, because a float's magnitude counts downwards there.
  Bits negative_flip;
  /// Added last, with wrap-around, which carries the NaNs with a sign bit to the other NaNs.
  Bits rotation;

  static constexpr KeyOrder of(Type type, bool descending) {
    constexpr Bits kAll = static_cast<Bits>(~Bits{0});
    constexpr Bits kMagnitude = kAll >> 1;
    const Bits sign = is_unsigned(type) ? 0 : kAll ^ kMagnitude;
    const Bits nans = is_float(type) ? kAll >> (sizeof(Bits) == 4 ? 9 : 12) : 0;
    return {.flip = static_cast<Bits>(descending ? ~sign : sign),
            .negative_flip = is_float(type) ? kMagnitude : Bits{0},
            .rotation = static_cast<Bits>(descending ? nans : -nans)};
  }

  [[nodiscard]] UPSWEEP_HOST_DEVICE constexpr Bits encode(Bits key) const {
    return static_cast<Bits>((key ^ flip ^ (spread_sign(key) & negative_flip)) + rotation);
  }

  [[nodiscard]] UPSWEEP_HOST_DEVICE constexpr Bits decode(Bits code) const {
    const auto key = static_cast<Bits>(static_cast<Bits>(code - rotation) ^ flip);
    return static_cast<Bits>(key ^ (spread_sign(key) & negative_flip));
  }

  [[nodiscard]] UPSWEEP_HOST_DEVICE constexpr bool is_identity() const {
    return (flip | negative_flip | rotation) == 0;
  }

 private:
  UPSWEEP_HOST_DEVICE static constexpr Bits spread_sign(Bits key) {
    return static_cast<Bits>(static_cast<std::make_signed_t<Bits>>(key) >> (8 * sizeof(Bits) - 1));
  }
};

}  // namespace upsweep::detail
