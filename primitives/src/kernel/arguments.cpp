#include "kernel/arguments.hpp"

#include <bit>

#include "runtime/checks.hpp"

namespace upsweep::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "a narrow value is a word's first bytes");

/// Turns one argument into the word that holds its value.
class Binder {
 public:
  Binder(Call& call, const Parameter& parameter) : call_(call), parameter_(parameter) {}

  std::uint64_t operator()(Argument::Address address) const {
    expect(parameter_.takes_array, address.value == 0 ? "null" : "an address");
    return address.value;
  }

  std::uint64_t operator()(Span array) const {
    const std::uint64_t address = address_of(array);
    if (parameter_.points_to_const) {
      call_.reads(kName, array);
    } else {
      call_.writes(kName, array);
    }
    return address;
  }

  std::uint64_t operator()(ConstSpan array) const {
    const std::uint64_t address = address_of(array);
    expect(parameter_.points_to_const, "a read-only array");
    call_.reads(kName, array);
    return address;
  }

  std::uint64_t operator()(Argument::Integer number) const {
    expect(parameter_.takes_integer, "an integer");
    expect(number.bytes == parameter_.bytes || holds(number.value), number.value);
    return number.value;
  }

  std::uint64_t operator()(float number) const {
    if (parameter_.type == Type::f64) return (*this)(double{number});
    expect(parameter_.takes_float && parameter_.bytes == sizeof(float), "a float");
    return std::bit_cast<std::uint32_t>(number);
  }

  std::uint64_t operator()(double number) const {
    expect(parameter_.takes_float && parameter_.bytes == sizeof(double), "a double");
    return std::bit_cast<std::uint64_t>(number);
  }

  /// The bytes stay where they are.
  std::uint64_t operator()(const Argument::Bytes& bytes) const {
    const bool is_struct =
        !parameter_.takes_array && !parameter_.takes_integer && !parameter_.takes_float;
    expect(is_struct, "bytes of a struct");
    expect(bytes.size() == parameter_.bytes, bytes.size(), " bytes for ", parameter_.bytes);
    return 0;
  }

 private:
  /// The caller puts the argument's position before the colon that follows this.
  static constexpr std::string_view kName{};

  template <class... Parts>
  void expect(bool condition, const Parts&... given) const {
    require(condition, ": ", parameter_.text, " cannot take ", given...);
  }

  [[nodiscard]] std::uint64_t address_of(ConstSpan array) const {
    expect(parameter_.takes_array, "an array");
    expect(same_storage(array.type, parameter_.type.value_or(array.type)), "an array of ",
           array.type);
    const auto address = reinterpret_cast<std::uint64_t>(array.data);
    expect(address % parameter_.alignment == 0, "a slice that is not aligned to ",
           parameter_.alignment, " bytes");
    return address;
  }

  /// PTX calls every integer unsigned, so without a type either range will do.
  [[nodiscard]] bool holds(std::int64_t value) const {
    const bool may_be_signed = !parameter_.type || !is_unsigned(*parameter_.type);
    const bool may_be_unsigned = !parameter_.type || is_unsigned(*parameter_.type);
    const std::size_t bits = std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value));
    if (value < 0) return may_be_signed && bits < 8 * parameter_.bytes;
    return bits < (8 * parameter_.bytes) + (may_be_unsigned ? 1 : 0);
  }

  Call& call_;
  const Parameter& parameter_;
};

}  // namespace

BoundArguments::BoundArguments(Call& call, std::string_view signature,
                               std::span<const Parameter> parameters,
                               std::span<const Argument> arguments)
    : words_(arguments.size()), addresses_(arguments.size()) {
  require(arguments.size() == parameters.size(), "arguments: ", signature, " takes ",
          parameters.size(), ", not ", arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    try {
      words_[i] = std::visit(Binder(call, parameters[i]), arguments[i].value);
    } catch (const InvalidArgument& mismatch) {
      throw InvalidArgument(message("argument ", i + 1, " of ", signature, mismatch.what()));
    }
    const auto* bytes = std::get_if<Argument::Bytes>(&arguments[i].value);
    addresses_[i] =
        bytes != nullptr ? const_cast<std::byte*>(bytes->data()) : static_cast<void*>(&words_[i]);
  }
}

}  // namespace upsweep::detail
