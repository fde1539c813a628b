#include "kernel/image.hpp"

#include <elf.h>

#include <cstdint>

namespace upsweep::detail {
namespace {

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t body_bytes;
};

template <class Header>
bool read_header(std::string_view image, Header& header) {
  return image.copy(reinterpret_cast<char*>(&header), sizeof header) == sizeof header;
}

}  // namespace

bool is_cut_short(std::string_view image) {
  const auto has = [&](std::uint64_t start, std::uint64_t bytes) {
    return start <= image.size() && bytes <= image.size() - start;
  };
  if (Elf64_Ehdr elf{}; image.starts_with(ELFMAG)) {
    return !read_header(image, elf) || !has(elf.e_shoff, elf.e_shnum * sizeof(Elf64_Shdr)) ||
           !has(elf.e_phoff, elf.e_phnum * sizeof(Elf64_Phdr));
  }
  if (FatbinHeader fatbin{}; image.starts_with("\x50\xed\x55\xba")) {
    return !read_header(image, fatbin) || !has(fatbin.header_bytes, fatbin.body_bytes);
  }
  return false;
}

}  // namespace upsweep::detail
