// The library has a private libstdc++, so that it loads on older systems. Its exceptions are caught
// by the program's, and the two must keep one count of the exceptions in flight: otherwise
// std::uncaught_exceptions is wrong from the first one on. These replace the private copy's
// getters.
#include <dlfcn.h>

namespace {

void* shared_state() {
  static const auto get = reinterpret_cast<void* (*)()>(
      dlsym(dlopen("libstdc++.so.6", RTLD_LAZY), "__cxa_get_globals"));
  return get();
}

}  // namespace

extern "C" void* __cxa_get_globals() noexcept { return shared_state(); }

extern "C" void* __cxa_get_globals_fast() noexcept { return shared_state(); }
