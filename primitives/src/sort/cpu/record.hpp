// A key's code with its value: the form in which the CPU sort moves elements.
#pragma once

#include <cstddef>
#include <type_traits>

#include "sort/cpu/key_codec.hpp"

namespace upsweep::detail {

/// `Value` is void for keys alone.
template <class Key, class Value>
struct [[gnu::packed]] Record {
  Key code;
  Value value;

  static Record of(Key key_code, const Value* values, std::size_t i) {
    return {key_code, values[i]};
  }
};

template <class Key>
struct Record<Key, void> {
  Key code;

  static Record of(Key key_code, const void* /*values*/, std::size_t /*i*/) { return {key_code}; }
};

template <class Key, class Value>
void load_records(KeyCodec<Key> codec, const Key* keys, const Value* values, std::size_t length,
                  Record<Key, Value>* records) {
  if constexpr (std::is_void_v<Value>) {
    codec.encode(keys, length, &records->code);
  } else {
    for (std::size_t i = 0; i < length; ++i) records[i] = {codec.order.encode(keys[i]), values[i]};
  }
}

template <class Key, class Value>
void store_records(KeyCodec<Key> codec, const Record<Key, Value>* records, std::size_t length,
                   Key* keys, Value* values) {
  if constexpr (std::is_void_v<Value>) {
    codec.decode(&records->code, length, keys);
  } else {
    for (std::size_t i = 0; i < length; ++i) {
      keys[i] = codec.order.decode(records[i].code);
      values[i] = records[i].value;
    }
  }
}

}  // namespace upsweep::detail
