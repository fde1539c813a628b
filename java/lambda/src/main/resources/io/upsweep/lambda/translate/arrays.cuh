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

  /// The first value that no good index of this type has, when both are taken as unsigned.
  DEVICE Bits end(jlong) const { return length; }
  DEVICE unsigned end(int) const { return min(length, 1LL << 31); }

  template <class I>
  DEVICE bool has(I index) const {
    return java::bits(index) < end(index);
  }

  template <class I>
  DEVICE T load(I index) const {
    return data[java::bits(index)];
  }

  /// A batch goes on after a bad index, so that its loads need not wait for each other. It runs
  /// only if the array has an element.
  template <class I>
  DEVICE T load_nearest(I index) const {
    return data[min(java::bits(index), end(index) - 1)];
  }

  template <class I>
  DEVICE void store(I index, T value) const {
    data[java::bits(index)] = value;
    if (is_marked) marks[index] = 1;
  }

  /// Returns false unless all of the elements exist.
  template <class I>
  DEVICE bool fetch(I first, Pack<T>& pack) const {
    if (!has(first) || !has(first + (WIDTH - 1))) return false;
    const T* elements = data + java::bits(first);
    if (Pack<T>::can_start_at(elements)) {
      pack = *reinterpret_cast<const Pack<T>*>(elements);
    } else {
#pragma unroll
      for (int lane = 0; lane < WIDTH; ++lane) pack.values[lane] = elements[lane];
    }
    return true;
  }
};

/// An array of arrays, whose rows lie end to end.
template <class T>
struct Rows {
  T* data;
  jlong length;
  const jlong* starts;
  jbyte* marks;
  bool is_marked;

  DEVICE bool has(int index) const { return unsigned(index) < unsigned(length); }

  DEVICE Array<T> row(int index) const {
    const jlong start = __ldg(starts + index);
    const int row_length = __ldg(starts + index + 1) - start;
    return {data + start, row_length, is_marked ? marks + start : nullptr, is_marked};
  }
};

/// What one statement of a batch's iterations will store, once all have succeeded.
template <class T, class I>
struct Deferred {
  Pack<T> pack;
  I indices[WIDTH];
  bool is_due[WIDTH];

  DEVICE void put(I index, T value, int lane) {
    pack.values[lane] = value;
    indices[lane] = index;
    is_due[lane] = true;
  }

  DEVICE void flush(const Array<T>& array) const {
    T* first = array.data + java::bits(indices[0]);
    bool is_whole = !IS_GRID && Pack<T>::can_start_at(first);
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) {
      is_whole &= is_due[lane] && indices[lane] == java::add(indices[0], I(lane));
    }
    if (is_whole) {
      *reinterpret_cast<Pack<T>*>(first) = pack;
      return;
    }
#pragma unroll
    for (int lane = 0; lane < WIDTH; ++lane) {
      if (is_due[lane]) array.data[java::bits(indices[lane])] = pack.values[lane];
    }
  }
};
