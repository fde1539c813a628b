// Values that outlive the process, in a folder that only its user can write.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace upsweep::detail {

/// What comes out is run on the GPU, so it is exactly what this user put in under the same key, or
/// nothing. Any trouble is a miss. Threads and processes may share the folder.
class DiskCache {
 public:
  /// UPSWEEP_CACHE, else upsweep/ in the user's cache folder. Empty if the setting is "off".
  static std::filesystem::path default_folder();

  /// Makes the folder if need be. An empty path, or a folder that others can write, stores nothing.
  DiskCache(const std::filesystem::path& folder, std::size_t max_bytes);
  DiskCache(const DiskCache&) = delete;
  DiskCache& operator=(const DiskCache&) = delete;
  ~DiskCache();

  [[nodiscard]] std::optional<std::string> get(std::string_view key) const;
  /// Makes room by removing the entries that were used longest ago.
  void put(std::string_view key, std::string_view value) const;

 private:
  void trim() const;

  /// Files are reached through the descriptor that was checked, since a path can be redirected.
  int folder_ = -1;
  std::size_t max_bytes_;
};

}  // namespace upsweep::detail
