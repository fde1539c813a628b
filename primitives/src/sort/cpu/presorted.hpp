// The linear-time way for input that already ascends or descends.
#pragma once

#include "sort/cpu/columns.hpp"
#include "sort/cpu/key_codec.hpp"

namespace upsweep::detail {

/// If the keys of `source` are in order, or reversing them gives the stable order, completes the
/// sort into `target`. Else it returns false, having written nothing and usually read little.
template <class Key>
bool finish_if_presorted(const KeyCodec<Key>& codec, const Columns& source, const Columns& target);

}  // namespace upsweep::detail
