// Arrays as generated code sees them. WIDTH is the number of iterations in a batch.

/// Neighbouring elements, which move in as few accesses as can be.
template <class T>
struct alignas(sizeof(T) * WIDTH < 16 ? sizeof(T) * WIDTH : 16) Pack {
  T values[WIDTH];

  static DEVICE bool can_start_at(const T* element) { return Bits(element) % alignof(Pack) == 0; }
};

template <class T>
struct Array {
  T* data;
  jlong length;
  /// For a copy of a heap array: which elements were written, and so must go back.
  jbyte* marks;
  bool is_marked;

  DEVICE bool has(jlong index) const { return Bits(index) < Bits(length); }

  /// A batch goes on after a bad index, so that its loads need not wait for each other.
  DEVICE T load(jlong index) const { return has(index) ? data[index] : T(); }

  DEVICE void store(jlong index, T value) const {
    data[index] = value;
    if (is_marked) marks[index] = 1;
  }

  /// Returns false unless all of the elements exist.
  DEVICE bool fetch(jlong first, Pack<T>& pack) const {
    if (first < 0 || first > length - WIDTH) return false;
    if (Pack<T>::can_start_at(data + first)) {
      pack = *reinterpret_cast<const Pack<T>*>(data + first);
    } else {
#pragma unroll
      for (int lane = 0; lane < WIDTH; ++lane) pack.values[lane] = data[first + lane];
    }
    return true;
  }
};

/// What one statement of a batch's iterations will store, once all have succeeded.
template <class T>
struct Deferred {
  Pack<T> pack;
  jlong indices[WIDTH];
  bool is_due[WIDTH];

  DEVICE void put(jlong index, T value, int lane) {
    pack.values[lane] = value;
    indices[lane] = index;
    is_due[lane] = true;
  }

  DEVICE void flush(const Array<T>& array) const {
    bool is_whole = Pack<T>::can_start_at(array.data + indices[0]);
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) {
      is_whole &= is_due[lane] && indices[lane] == indices[0] + lane;
    }
    if (is_whole) {
      *reinterpret_cast<Pack<T>*>(array.data + indices[0]) = pack;
      return;
    }
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) {
      if (is_due[lane]) array.data[indices[lane]] = pack.values[lane];
    }
  }
};
