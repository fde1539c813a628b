/// One run of a lambda. Alone, it stops at its first fault, as on the JVM. In a batch it has no
/// effect until the batch is flushed, so it runs to its end without a branch for any check.
struct Iteration {
  const Inputs& in;
  Batch* batch;
  int lane;

  bool has_failed;
  int site;
  jlong index;
  jlong length;

  /// Notes a fault if `is_bad`, and returns whether to stop.
  DEVICE bool fails(bool is_bad, int at_site, jlong bad_index = 0, jlong array_length = 0) {
    has_failed |= is_bad;
    if (!is_bad || batch) return false;
    site = at_site;
    index = bad_index;
    length = array_length;
    return true;
  }

  DEVICE bool has_stopped() const { return has_failed && !batch; }
};
