#include "upsweep/mapped_array.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/checks.hpp"

namespace upsweep {

using namespace detail;

namespace {

class File {
 public:
  File(const std::filesystem::path& path, int flags)
      // Without O_NONBLOCK, opening a pipe would wait for its writer.
      : path_(path), descriptor_(::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666)) {
    if (descriptor_ < 0) fail(errno);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  [[noreturn]] void fail(int code) const {
    throw FileError(message(path_.string(), ": ", std::generic_category().message(code)));
  }

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace

MappedArray::MappedArray(const std::filesystem::path& path, Type type, Mode mode)
    : MappedArray(type, open(path, type, mode)) {}

MappedArray::MappedArray(const std::filesystem::path& path, Type type, std::size_t length)
    : MappedArray(type, create(path, type, length)) {}

MappedArray::~MappedArray() {
  if (address_ != nullptr) munmap(address_, bytes());
}

MappedArray::Mapping MappedArray::open(const std::filesystem::path& path, Type type, Mode mode) {
  check_valid(type);
  const File file(path, mode == Mode::read ? O_RDONLY : O_RDWR);
  struct stat status{};
  if (fstat(file.descriptor(), &status) != 0) file.fail(errno);
  if (!S_ISREG(status.st_mode)) throw FileError(message(path.string(), ": is not a regular file"));
  const auto bytes = static_cast<std::size_t>(status.st_size);
  if (bytes % size_of(type) != 0) {
    throw FileError(message(path.string(), ": its ", bytes, " bytes are not a whole number of ",
                            size_of(type), "-byte elements"));
  }
  if (bytes == 0) return {nullptr, 0};
  const int access = mode == Mode::read ? PROT_READ : PROT_READ | PROT_WRITE;
  void* address = mmap(nullptr, bytes, access, MAP_SHARED, file.descriptor(), 0);
  if (address == MAP_FAILED) file.fail(errno);
  return {address, bytes / size_of(type)};
}

MappedArray::Mapping MappedArray::create(const std::filesystem::path& path, Type type,
                                         std::size_t length) {
  check_valid(type);
  require(length <= kMaxLength, "length: no file has ", length, " elements");
  const File file(path, O_RDWR | O_CREAT | O_EXCL);
  try {
    const auto bytes = static_cast<off_t>(length * size_of(type));
    if (const int code = bytes == 0 ? 0 : posix_fallocate(file.descriptor(), 0, bytes)) {
      file.fail(code);
    }
    return open(path, type, Mode::read_write);
  } catch (const FileError&) {
    unlink(path.c_str());
    throw;
  }
}

}  // namespace upsweep
