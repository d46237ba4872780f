// The formats of printf and scanf. Each conversion is checked against its argument's type, and then
// handed on its own to the system's function.
#include "interp/host/library/library.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <optional>

namespace brooksim::host {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

/// Reads a format from left to right, and the arguments beside it.
class FormatReader {
public:
  FormatReader(const Arguments& call, std::string_view format, std::span<const Value> values)
      : call_(call), rest_(format), values_(values) {}

  bool done() const { return rest_.empty(); }
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_any_of(std::string_view set) { return take(rest_.find_first_not_of(set)); }
  std::string_view take_digits() { return take_any_of("0123456789"); }
  std::string_view take_until(char end) { return take(rest_.find(end)); }
  bool skip(std::string_view prefix) {
    return rest_.starts_with(prefix) && !take(prefix.size()).empty();
  }

  /// Steps over the `%`.
  void begin_conversion() { conversion_ = take(1).data(); }
  std::string_view conversion() const { return {conversion_, std::to_address(rest_.begin())}; }
  /// The number in POSIX's `2$`, if one comes next.
  std::optional<std::size_t> take_position() {
    std::size_t position = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), position);
    const std::size_t digits = end - rest_.data();
    if (error != std::errc() || !rest_.substr(digits).starts_with('$'))
      return std::nullopt;
    take(digits + 1);
    return position;
  }
  char take_letter() { return done() ? '\0' : take(1).front(); }

  /// The bytes of the integer that a length modifier asks for. `I64` is Microsoft's.
  std::size_t take_length() {
    if (skip("hh"))
      return 1;
    if (skip("h"))
      return 2;
    if (skip("I32"))
      return 4;
    return skip("I64") || !take_any_of("lLqjzZtI").empty() ? 8 : 4;
  }

  bool has_argument() const { return used_ < values_.size(); }

  /// The one at `position`, counted from 1, or else the next.
  const Value& argument(std::optional<std::size_t> position) {
    if (position && (*position == 0 || *position > values_.size()))
      call_.fail(fmt::format("has no argument {} for '{}'", *position, conversion()));
    if (position)
      return values_[*position - 1];
    if (used_ == values_.size())
      call_.fail(fmt::format("has no argument left for '{}'", conversion()));
    return values_[used_++];
  }

  void refuse_wide_string() const {
    if (conversion().ends_with("ls"))
      call_.fail(fmt::format("has no wide strings for '{}' in the interpreter", conversion()),
                 "use --host native");
  }

  [[noreturn]] void refuse(const Value& value, std::string_view wanted) const {
    call_.fail(fmt::format("needs {} for '{}', but is given {}", wanted, conversion(),
                           quoted(value.type)));
  }

  Word integer(std::optional<std::size_t> position) {
    const Value& value = argument(position);
    if (!value.type->is_scalar() || value.type->is_floating())
      refuse(value, "an integer");
    return value.word;
  }

private:
  const Arguments& call_;
  std::string_view rest_;
  std::span<const Value> values_;
  std::size_t used_ = 0;
  const char* conversion_ = nullptr;
};

/// `specifier` takes its width and its precision as arguments.
template <class T>
void append(std::string& out, const std::string& specifier, int width, int precision, T value) {
  char* text = nullptr;
  const int length = asprintf(&text, specifier.c_str(), width, precision, value);
  if (length < 0)
    throw std::bad_alloc();
  out.append(text, length);
  std::free(text);
}

void print_conversion(const Arguments& call, FormatReader& reader, std::string& out) {
  constexpr int max_width = 1 << 24;
  const auto number = [&] {
    const long given = reader.skip("*")
                           ? from_word<int>(reader.integer(reader.take_position()))
                           : std::strtol(std::string(reader.take_digits()).c_str(), nullptr, 10);
    if (given > max_width || given < -max_width)
      call.fail(
          fmt::format("is given a width or precision of {}; the limit is {}", given, max_width));
    return static_cast<int>(given);
  };
  reader.begin_conversion();
  const std::optional<std::size_t> position = reader.take_position();
  const std::string start = "%" + std::string(reader.take_any_of("-+ #0'")) + "*.*";
  const int width = number();
  const int precision = reader.skip(".") ? number() : -1;
  const std::size_t size = reader.take_length();
  const std::size_t spare_bits = 64 - 8 * size;
  const char letter = reader.take_letter();
  reader.refuse_wide_string();

  if (is_one_of(letter, "di")) {
    append(out, start + "ld", width, precision,
           from_word<long>(reader.integer(position) << spare_bits) >> spare_bits);
  } else if (is_one_of(letter, "uoxX") || (is_one_of(letter, "bB") && reader.has_argument())) {
    append(out, start + 'l' + letter, width, precision,
           reader.integer(position) << spare_bits >> spare_bits);
  } else if (letter == 'c') {
    append(out, start + 'c', width, -1, from_word<int>(reader.integer(position)));
  } else if (letter == 'p') {
    const Word pointer = reader.integer(position);
    append(out, start + 'p', width, precision, std::bit_cast<void*>(pointer));
  } else if (is_one_of(letter, "eEfFgGaA")) {
    const Value& value = reader.argument(position);
    if (!value.type->is(Kind::Double))
      reader.refuse(value, "a float or a double");
    append(out, start + letter, width, precision, from_word<double>(value.word));
  } else if (letter == 's') {
    const Value& value = reader.argument(position);
    if (!value.type->is(Kind::Pointer))
      reader.refuse(value, "a string");
    const std::string text(
        call.machine.memory.string(value.word, call.site, call.name, to_word(precision)));
    append(out, start + 's', width, -1, text.c_str());
  } else if (letter == 'n') {
    const std::size_t count = out.size();
    std::memcpy(call.writable(reader.integer(position), size), &count, size);
  } else if (letter == 'm') {
    append(out, start + 's', width, precision, std::strerror(errno));
  } else {
    // A stray percent sign, as in "100%\n", is printed as it stands.
    out += letter == '%' ? "%" : reader.conversion();
  }
}

/// A run of fscanf, one directive at a time.
struct ScanfInput {
  const Arguments& call;
  FormatReader reader;
  std::FILE* file;
  int consumed = 0;
  int assigned = 0;
  bool met_end = false;
  std::optional<std::size_t> position; ///< Of the argument of this conversion.
  bool allocates = false;              ///< It has POSIX's `m`, which asks for a block from malloc.

  /// Whether the directive matched. `into` takes its value, if it has one.
  template <class... Into>
  bool scan(const std::string& directive, Into*... into) {
    int length = -1;
    met_end = std::fscanf(file, (directive + "%n").c_str(), into..., &length) == EOF;
    consumed += std::max(length, 0);
    return length >= 0;
  }

  /// A `void*` or a `char*` may point to anything.
  void assign(std::string_view bytes, bool floating, std::string_view wanted) {
    const Value& value = reader.argument(position);
    if (!value.type->is(Kind::Pointer))
      reader.refuse(value, wanted);
    const Type* target = value.type->base;
    if (wanted != "a 'char*'" && target->is_arithmetic() && size_of(target) > 1 &&
        (target->is_floating() != floating || (floating && size_of(target) != bytes.size())))
      reader.refuse(value, wanted);
    std::ranges::copy(bytes, call.writable(value.word, bytes.size()));
  }

  template <class T>
  bool number(const std::string& directive, std::size_t size, bool discard,
              std::string_view wanted) {
    T value{};
    if (!scan(directive, &value))
      return false;
    if (!discard)
      assign({reinterpret_cast<const char*>(&value), size}, std::is_floating_point_v<T>, wanted);
    return true;
  }

  bool characters(const std::string& width, const std::string& kind, bool discard) {
    char* raw = nullptr;
    const int before = consumed;
    const bool matched = scan("%" + width + "m" + kind, &raw);
    const std::unique_ptr<char, void (*)(void*)> text(raw, std::free);
    if (!matched || discard)
      return matched;
    const std::string_view bytes(raw, kind == "c" ? static_cast<std::size_t>(consumed - before)
                                                  : std::strlen(raw) + 1);
    if (allocates) {
      const Word block =
          call.machine.memory.allocate(bytes.size(), {BlockKind::Heap, "", &call.site});
      std::ranges::copy(bytes, call.writable(block, bytes.size()));
      assign({reinterpret_cast<const char*>(&block), sizeof block}, false, "a 'char**'");
    } else {
      assign(bytes, false, "a 'char*'");
    }
    return true;
  }

  bool conversion() {
    reader.begin_conversion();
    position = reader.take_position();
    const bool discard = reader.take_any_of("*'").find('*') != std::string_view::npos;
    const std::string width(reader.take_digits());
    allocates = reader.skip("m");
    const std::size_t size = reader.take_length();
    const char letter = reader.take_letter();
    reader.refuse_wide_string();
    if (letter == '%')
      return scan("%%");
    if (letter == 'n') {
      const long count = consumed;
      if (!discard)
        assign({reinterpret_cast<const char*>(&count), size}, false, "a pointer to an integer");
      return true;
    }

    bool matched = false;
    if (is_one_of(letter, "diuoxX")) {
      matched = number<long>("%" + width + "l" + letter, size, discard, "a pointer to an integer");
    } else if (letter == 'p') {
      matched = number<void*>("%" + width + "p", sizeof(Word), discard, "a 'void**'");
    } else if (is_one_of(letter, "eEfFgGaA")) {
      matched = size == sizeof(double)
                    ? number<double>("%" + width + "lf", size, discard, "a 'double*'")
                    : number<float>("%" + width + "f", sizeof(float), discard, "a 'float*'");
    } else if (letter == 's' || letter == 'c') {
      matched = characters(width, {letter}, discard);
    } else if (letter == '[') {
      std::string set = reader.skip("^") ? "[^" : "[";
      set += reader.take(1); // Which may be `]`.
      set += reader.take_until(']');
      if (!reader.skip("]"))
        call.fail(fmt::format("finds no ']' to end '{}'", reader.conversion()));
      matched = characters(width, set + "]", discard);
    } else {
      call.fail(fmt::format("has no conversion '{}'", reader.conversion()));
    }
    assigned += matched && !discard ? 1 : 0;
    return matched;
  }
};

} // namespace

std::string print_format(const Arguments& call, std::string_view format,
                         std::span<const Value> values) {
  FormatReader reader(call, format, values);
  std::string out;
  for (;;) {
    out += reader.take_until('%');
    if (reader.done())
      return out;
    print_conversion(call, reader, out);
  }
}

int scan_format(const Arguments& call, std::FILE* file, std::string_view format,
                std::span<const Value> values) {
  const std::string own_format(format); // The program may scan into its format.
  ScanfInput input{call, FormatReader(call, own_format, values), file};
  while (!input.reader.done()) {
    const std::string literal(input.reader.take_until('%'));
    if (!(literal.empty() ? input.conversion() : input.scan(literal)))
      return input.met_end && input.assigned == 0 ? EOF : input.assigned;
  }
  return input.assigned;
}

} // namespace brooksim::host
