#include "kernel/disk_cache.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <isa-l/crc.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <random>
#include <tuple>
#include <vector>

#include "runtime/message.hpp"

namespace upsweep::detail {
namespace {

namespace fs = std::filesystem;

/// Only files that begin with this are ever removed, whatever else the folder holds.
constexpr std::string_view kPrefix = "upsweep-kernel-";

/// Keys whose hashes collide only displace each other, because an entry holds its whole key.
std::string file_name(std::string_view key) {
  return message(kPrefix, std::hash<std::string_view>()(key));
}

/// The first line of an entry. The key and the value follow it.
std::string heading(std::string_view key, std::string_view value) {
  const auto checksum =
      crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(value.data()), value.size());
  return message(key.size(), " ", value.size(), " ", checksum, "\n");
}

bool only_we_can_write(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Empty unless it is a plain file of ours, of at most `max_bytes`.
std::string read_entry(int folder, const std::string& name, std::size_t max_bytes) {
  const int file = openat(folder, name.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return {};
  const std::unique_ptr<const int, void (*)(const int*)> closer(&file, [](auto* f) { close(*f); });
  struct stat status{};
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !only_we_can_write(status) ||
      static_cast<std::size_t>(status.st_size) > max_bytes) {
    return {};
  }
  std::string content(status.st_size, '\0');
  if (read(file, content.data(), content.size()) != status.st_size) return {};
  futimens(file, nullptr);  // marks it as used
  return content;
}

}  // namespace

fs::path DiskCache::default_folder() {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value == nullptr ? "" : value);
  };
  if (const fs::path own = setting("UPSWEEP_CACHE"); !own.empty()) return own == "off" ? "" : own;
  if (const fs::path all = setting("XDG_CACHE_HOME"); all.is_absolute()) return all / "upsweep";
  const fs::path home = setting("HOME");
  return home.is_absolute() ? home / ".cache" / "upsweep" : "";
}

DiskCache::DiskCache(const fs::path& folder, std::size_t max_bytes) : max_bytes_(max_bytes) {
  if (folder.empty()) return;
  fs::path made;
  for (const fs::path& part : folder) mkdir((made /= part).c_str(), S_IRWXU);
  folder_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY);
  if (struct stat status{};
      folder_ >= 0 && (fstat(folder_, &status) != 0 || !only_we_can_write(status))) {
    close(folder_);
    folder_ = -1;
  }
}

DiskCache::~DiskCache() {
  if (folder_ >= 0) close(folder_);
}

std::optional<std::string> DiskCache::get(std::string_view key) const {
  if (folder_ < 0) return std::nullopt;
  const std::string entry = read_entry(folder_, file_name(key), max_bytes_);
  const std::size_t body = entry.find('\n') + 1;
  if (!std::string_view(entry).substr(body).starts_with(key)) return std::nullopt;
  std::string value = entry.substr(body + key.size());
  if (!entry.starts_with(heading(key, value))) return std::nullopt;
  return value;
}

void DiskCache::put(std::string_view key, std::string_view value) const {
  if (folder_ < 0) return;
  const std::string entry = message(heading(key, value), key, value);
  if (entry.size() > max_bytes_) return;
  // Readers see the old entry or the whole new one.
  const std::string name = file_name(key);
  const std::string draft = message(name, ".", std::random_device()());
  const int file =
      openat(folder_, draft.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  const bool written = write(file, entry.data(), entry.size()) == std::ssize(entry);
  if (close(file) != 0 || !written ||
      renameat(folder_, draft.c_str(), folder_, name.c_str()) != 0) {
    unlinkat(folder_, draft.c_str(), 0);
  }
  trim();
}

void DiskCache::trim() const {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(
      fdopendir(openat(folder_, ".", O_RDONLY | O_CLOEXEC | O_DIRECTORY)), closedir);
  if (!listing) return;
  std::vector<std::tuple<time_t, long, std::size_t, std::string>> entries;
  while (const dirent* file = readdir(listing.get())) {
    struct stat status{};
    if (std::string_view(file->d_name).starts_with(kPrefix) &&
        fstatat(folder_, file->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      entries.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size,
                           file->d_name);
    }
  }
  std::ranges::sort(entries, std::greater());
  std::size_t total = 0;
  for (const auto& [seconds, nanoseconds, bytes, name] : entries) {
    total += bytes;
    if (total > max_bytes_) unlinkat(folder_, name.c_str(), 0);
  }
}

}  // namespace upsweep::detail
