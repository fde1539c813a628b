// The one way from source to code: through the caches, else NVRTC.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "kernel/disk_cache.hpp"
#include "kernel/nvrtc.hpp"

namespace upsweep::detail {

class Compiler {
 public:
  /// The process's one, over the user's cache folder.
  static Compiler& shared();

  Compiler(const std::filesystem::path& folder, std::size_t memory_bytes, std::size_t disk_bytes);

  /// Source that may include the user's files is compiled each time, since they may have changed.
  [[nodiscard]] std::shared_ptr<const Compiled> compile(const Source& source);

  /// How often NVRTC has had to run.
  [[nodiscard]] std::size_t compilations();

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const Compiled> code;
  };

  std::shared_ptr<const Compiled> run_nvrtc(const Source& source);
  std::shared_ptr<const Compiled> recall(const std::string& key);
  void remember(Entry entry);

  const DiskCache disk_;
  const std::size_t max_bytes_;

  std::mutex mutex_;
  /// The most recently used comes first.
  std::list<Entry> entries_;
  std::unordered_map<std::string_view, std::list<Entry>::iterator> index_;
  std::size_t bytes_ = 0;
  std::size_t compilations_ = 0;
};

/// Lets source that was written for nvcc include the usual C and CUDA headers, which NVRTC lacks.
void add_standard_headers(Source& source);

bool names_architecture(const std::string& option);

/// Adds the option for this architecture, unless the source's options name one.
void aim_at(Source& source, int architecture);

}  // namespace upsweep::detail
