#include "kernel/compiler.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "runtime/message.hpp"
#include "runtime/portable.hpp"

namespace upsweep::detail {
namespace {

/// Appends a field so that no two sequences of fields give the same text.
void put_field(std::string& text, std::string_view field) {
  text += message(field.size(), ":", field);
}

std::string take_field(std::string_view& text) {
  std::size_t length = 0;
  std::from_chars(text.begin(), text.end(), length);
  text.remove_prefix(text.find(':') + 1);
  std::string field(text.substr(0, length));
  text.remove_prefix(field.size());
  return field;
}

std::string key_of(const Source& source) {
  std::string key = "format 1\n";
  put_field(key, Nvrtc::get().identity());
  put_field(key, source.file_name);
  put_field(key, source.text);
  for (const Header& header : source.headers) {
    put_field(key += 'h', header.name);
    put_field(key, header.text);
  }
  for (const std::string& option : source.options) put_field(key += 'o', option);
  for (const std::string& name : source.names) put_field(key += 'n', name);
  return key;
}

std::string encode(const Compiled& code) {
  std::string text;
  for (const std::string* field : {&code.ptx, &code.cubin, &code.log}) put_field(text, *field);
  for (const std::string& symbol : code.symbols) put_field(text, symbol);
  return text;
}

Compiled decode(std::string_view text) {
  Compiled code{take_field(text), take_field(text), take_field(text), {}};
  while (!text.empty()) code.symbols.push_back(take_field(text));
  return code;
}

/// Errs towards true. `#include <name>` alone is safe: it finds only what came with NVRTC.
bool may_include_a_file(std::string_view text) {
  constexpr std::string_view kWord = "include";
  for (std::size_t at = text.find(kWord); at != std::string_view::npos;
       at = text.find(kWord, at + 1)) {
    const std::size_t line = text.rfind('\n', at) + 1;
    if (text.substr(line, at - line).find('#') == std::string_view::npos) continue;
    std::string_view name = text.substr(at + kWord.size());
    name = name.substr(0, name.find('\n'));
    name.remove_prefix(std::min(name.find_first_not_of(" \t"), name.size()));
    if (!name.starts_with('<') || name.starts_with("</") || name.find("..") != name.npos)
      return true;
  }
  return false;
}

bool may_read_files(const Source& source) {
  const auto names_files = [](const std::string& option) {
    return option.starts_with("-I") || option.find("include") != std::string::npos;
  };
  const auto includes = [](const Header& header) { return may_include_a_file(header.text); };
  return may_include_a_file(source.text) || std::ranges::any_of(source.headers, includes) ||
         std::ranges::any_of(source.options, names_files);
}

std::size_t bytes_of(const std::string& key, const Compiled& code) {
  return key.size() + code.ptx.size() + code.cubin.size() + code.log.size();
}

}  // namespace

Compiler& Compiler::shared() {
  static auto& compiler = *new Compiler(DiskCache::default_folder(), 64 * kMiB, 256 * kMiB);
  return compiler;
}

Compiler::Compiler(const std::filesystem::path& folder, std::size_t memory_bytes,
                   std::size_t disk_bytes)
    : disk_(folder, disk_bytes), max_bytes_(memory_bytes) {}

std::shared_ptr<const Compiled> Compiler::compile(const Source& source) {
  if (may_read_files(source)) return run_nvrtc(source);
  std::string key = key_of(source);
  if (auto known = recall(key)) return known;

  std::shared_ptr<const Compiled> code;
  if (const std::optional<std::string> stored = disk_.get(key)) {
    code = std::make_shared<const Compiled>(decode(*stored));
  } else {
    code = run_nvrtc(source);
    disk_.put(key, encode(*code));
  }
  remember({std::move(key), code});
  return code;
}

std::size_t Compiler::compilations() {
  const std::scoped_lock lock(mutex_);
  return compilations_;
}

std::shared_ptr<const Compiled> Compiler::run_nvrtc(const Source& source) {
  auto code = std::make_shared<const Compiled>(Nvrtc::get().compile(source));
  const std::scoped_lock lock(mutex_);
  ++compilations_;
  return code;
}

std::shared_ptr<const Compiled> Compiler::recall(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->code;
}

void Compiler::remember(Entry entry) {
  const std::scoped_lock lock(mutex_);
  if (index_.contains(entry.key)) return;  // another thread compiled it meanwhile
  bytes_ += bytes_of(entry.key, *entry.code);
  entries_.push_front(std::move(entry));
  index_.emplace(entries_.front().key, entries_.begin());
  while (bytes_ > max_bytes_) {
    const Entry& oldest = entries_.back();
    bytes_ -= bytes_of(oldest.key, *oldest.code);
    index_.erase(oldest.key);
    entries_.pop_back();
  }
}

bool names_architecture(const std::string& option) {
  return option.starts_with("-arch") || option.starts_with("--gpu-architecture");
}

void aim_at(Source& source, int architecture) {
  if (std::ranges::none_of(source.options, names_architecture)) {
    source.options.push_back(Nvrtc::get().option_for(architecture));
  }
}

}  // namespace upsweep::detail
