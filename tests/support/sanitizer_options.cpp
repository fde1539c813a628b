// The sanitizers look for these functions. Some tests ask for more memory than there is.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
[[gnu::visibility("default")]] const char* __asan_default_options() {
  return "allocator_may_return_null=1";
}
[[gnu::visibility("default")]] const char* __tsan_default_options() {
  return __asan_default_options();
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
