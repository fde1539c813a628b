#include "kernel/parameters.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <utility>

#include "runtime/checks.hpp"

namespace upsweep::detail {
namespace {

using std::string_view;

/// The words and brackets of PTX, without its comments and strings.
class Tokens {
 public:
  explicit Tokens(string_view text) : rest_(text) {}

  /// Empty at the end.
  string_view next() {
    skip_blanks();
    const std::size_t end = rest_.find_first_of(" \t\r\n()[]{},;/\".", 1);
    const bool is_mark = !rest_.empty() && string_view("()[]{},;/").find(rest_[0]) != rest_.npos;
    const string_view token = rest_.substr(0, is_mark ? 1 : end);
    rest_.remove_prefix(token.size());
    return token;
  }

 private:
  void skip_blanks() {
    do {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    } while (skip("//", "\n") || skip("/*", "*/") || skip("\"", "\""));
  }

  bool skip(string_view opening, string_view closing) {
    if (!rest_.starts_with(opening)) return false;
    const std::size_t end = rest_.find(closing, opening.size());
    rest_.remove_prefix(end == string_view::npos ? rest_.size() : end + closing.size());
    return true;
  }

  string_view rest_;
};

/// 0 unless `digits` is a number.
std::size_t number_in(string_view digits) {
  std::size_t value = 0;
  return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
}

/// Reads, for example, `.param .align 8 .b8 name[16]`, and returns the token after it.
string_view read_parameter(Tokens& tokens, Parameter& parameter) {
  string_view token = tokens.next();
  for (; !token.empty() && token != "," && token != ")"; token = tokens.next()) {
    if (token == "[") {
      const std::size_t length = number_in(tokens.next());
      parameter.takes_array = parameter.takes_integer = parameter.takes_float = false;
      parameter.bytes *= length;
      parameter.text += message("[", length, "]");
    } else if (token.size() > 2 && token[0] == '.' && number_in(token.substr(2)) > 0) {
      parameter.bytes = number_in(token.substr(2)) / 8;
      parameter.takes_integer = token[1] != 'f';
      parameter.takes_float = token[1] == 'f' || token[1] == 'b';
      parameter.takes_array = parameter.takes_integer && parameter.bytes == sizeof(void*);
      if (token[1] == 'f' && parameter.bytes == sizeof(double)) parameter.type = Type::f64;
      parameter.text = token;
    }
  }
  return token;
}

/// The parameter types in "void probe<void (float, Pair<int, int>*)>()".
std::vector<string_view> parameter_types(string_view function) {
  std::vector<string_view> types;
  std::size_t end = function.rfind(")>");
  if (end == string_view::npos) return types;
  int depth = 0;
  for (std::size_t at = end; depth >= 0 && at-- > 0;) {
    const char letter = function[at];
    depth += (letter == ')' || letter == '>' ? 1 : 0) - (letter == '(' || letter == '<' ? 1 : 0);
    if (depth < 0 || (depth == 0 && letter == ',')) {
      const std::size_t start = at + (letter == ',' ? 2 : 1);
      if (start < end) types.insert(types.begin(), function.substr(start, end - start));
      end = at;
    }
  }
  return types;
}

std::optional<Type> number_type(string_view name) {
  using enum Type;
  // With the stems of CUDA's vector types.
  static constexpr std::array<std::pair<string_view, Type>, 20> kTypes{{
      {"bool", u8},      {"char", i8},          {"uchar", u8},   {"signed char", i8},
      {"short", i16},    {"unsigned char", u8}, {"ushort", u16}, {"unsigned short", u16},
      {"int", i32},      {"unsigned int", u32}, {"uint", u32},   {"unsigned long", u64},
      {"long", i64},     {"long long", i64},    {"ulong", u64},  {"unsigned long long", u64},
      {"longlong", i64}, {"ulonglong", u64},    {"float", f32},  {"double", f64},
  }};
  const auto* found = std::ranges::find(kTypes, name, &std::pair<string_view, Type>::first);
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

bool remove_suffix(string_view& text, string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

void refine_pointer(Parameter& parameter, string_view element) {
  parameter.takes_integer = parameter.takes_float = false;
  remove_suffix(element, " volatile");
  parameter.points_to_const = remove_suffix(element, " const");
  std::size_t lanes = 1;
  if (remove_suffix(element, "2")) {
    lanes = 2;
  } else if (remove_suffix(element, "4")) {
    lanes = 4;
  } else {
    remove_suffix(element, "3");
  }
  parameter.type = number_type(element);
  if (parameter.type) parameter.alignment = std::min(lanes * size_of(*parameter.type), 16UL);
}

}  // namespace

std::vector<Parameter> parameters_in_ptx(string_view ptx, string_view symbol) {
  Tokens tokens(ptx);
  std::string others;
  for (string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token != ".entry") continue;
    if (const string_view name = tokens.next(); name != symbol) {
      others += message(others.empty() ? "" : ", ", name);
      continue;
    }
    std::vector<Parameter> parameters;
    for (string_view mark = tokens.next(); mark == "(" || mark == ",";) {
      Parameter parameter;
      mark = read_parameter(tokens, parameter);
      if (parameter.bytes > 0) parameters.push_back(std::move(parameter));
    }
    return parameters;
  }
  throw InvalidArgument(message("name: there is no kernel ", symbol, "; the PTX has ",
                                others.empty() ? "none" : others));
}

void refine_parameters(std::vector<Parameter>& parameters, const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> function(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::vector<string_view> types = parameter_types(function ? function.get() : "");
  if (types.size() != parameters.size()) return;
  for (std::size_t i = 0; i < types.size(); ++i) {
    Parameter& parameter = parameters[i];
    string_view type = types[i];
    parameter.text = type;
    if (remove_suffix(type, "*")) {
      refine_pointer(parameter, type);
    } else if (const std::optional<Type> number = number_type(type)) {
      parameter.type = number;
      parameter.takes_array = false;
      parameter.takes_float = is_float(*number);
      parameter.takes_integer = !is_float(*number);
    }
  }
}

}  // namespace upsweep::detail
