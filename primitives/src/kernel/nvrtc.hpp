// NVIDIA's run-time compiler, which is loaded by the first call that needs it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "upsweep/kernel.hpp"

namespace upsweep::detail {

/// The oldest GPUs that the library and NVRTC 13 support.
inline constexpr int kOldestArchitecture = 75;

/// Editors on Windows begin a file with one, which NVRTC and the driver take for code.
inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

struct Header {
  std::string name;
  std::string text;
};

/// All that goes into one compilation.
struct Source {
  std::string text;
  /// Names the text in the log. `#include "..."` looks in its folder.
  std::string file_name;
  std::vector<Header> headers;
  std::vector<std::string> options;
  /// Kernels and variables, as C++ writes them, to instantiate and find the symbols of.
  std::vector<std::string> names;
};

struct Compiled {
  std::string ptx;
  /// Empty unless the options name a real architecture.
  std::string cubin;
  std::string log;
  /// One for each of the source's names.
  std::vector<std::string> symbols;

  /// What the driver loads.
  [[nodiscard]] const std::string& image() const { return cubin.empty() ? ptx : cubin; }
};

struct NvrtcFailure : CompileError {
  NvrtcFailure(int nvrtc_result, const std::string& log) : CompileError(log), code(nvrtc_result) {}

  int code;
};

class Nvrtc {
 public:
  /// Throws DeviceUnavailable, saying how to get it. Once loaded, it stays.
  static const Nvrtc& get();

  /// Makes `get` look in this CUDA toolkit first.
  static void prefer_toolkit(const std::filesystem::path& root);

  /// The toolkit's headers are on the include path, if they lie beside the library.
  [[nodiscard]] Compiled compile(const Source& source) const;

  /// The option for machine code of this architecture, or for PTX if the GPU is newer than NVRTC.
  [[nodiscard]] std::string option_for(int architecture) const;

  /// 13000 for 13.0.
  [[nodiscard]] int version() const { return version_; }
  /// Differs between any two builds of NVRTC.
  [[nodiscard]] const std::string& identity() const { return identity_; }

 private:
  explicit Nvrtc(void* library);

  void start() const;
  [[nodiscard]] Compiled compile_on_this_thread(const Source& source) const;

  void* library_;
  int version_ = 0;
  std::string identity_;
  std::vector<int> architectures_;
  std::vector<std::string> own_options_;
};

}  // namespace upsweep::detail
