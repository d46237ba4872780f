// A file is a magic string, a version, the length of a header, and then that header: a Python dict
// with the keys 'descr', 'fortran_order' and 'shape'. The numbers follow.

#include "tools/formats/npy.h"

#include "base/diagnostic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace brooksim {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_axes = 64; // NumPy's own limit

/// NumPy's code for a type without its byte order: 'f' and 4 for "<f4".
struct NumberType {
  char kind;
  std::size_t size;

  bool operator==(const NumberType&) const = default;
};

NumberType type_of(Scalar scalar) {
  return {!is_integer(scalar) ? 'f' : is_unsigned(scalar) ? 'u' : 'i', size_of(scalar)};
}

double half_to_double(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double magnitude = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

double decode(NumberType type, std::uint64_t bits) {
  const std::size_t unused = 64 - 8 * type.size;
  if (type.kind == 'i')
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  if (type.kind != 'f')
    return static_cast<double>(bits);
  return type.size == 2   ? half_to_double(bits)
         : type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                          : std::bit_cast<double>(bits);
}

class Reader {
public:
  Reader(std::string_view contents, std::string_view file) : rest_(contents), file_(file) {}

  NumberArray read(Scalar scalar) {
    read_header();
    read_type();
    NumberArray array(scalar, read_shape());
    const bool column_major = entry("fortran_order").starts_with("True");
    for (std::size_t stored = 0; stored < array.count(); ++stored) {
      const std::size_t i = column_major ? transposed(stored, array.axes) : stored;
      const std::uint64_t bits = take_number(type_.size, big_endian_);
      if (type_ == type_of(scalar)) { // keeps even the bits of a NaN
        std::memcpy(&array.bytes[i * type_.size], &bits, type_.size);
      } else if (const double value = decode(type_, bits); can_hold(scalar, value)) {
        array.set(i, value);
      } else {
        refuse(fmt::format("its number {} is {}, which {} cannot hold", i, value,
                           to_string(Numeric{scalar})),
               "round or clip the array before saving it");
      }
    }
    return array;
  }

private:
  [[noreturn]] void refuse(const std::string& cause, std::string hint = {}) const {
    throw Error(fmt::format("cannot load '{}': {}", file_, cause), std::move(hint));
  }

  std::string_view take(std::size_t size) {
    if (size > rest_.size())
      refuse("it ends in the middle of its header");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t take_number(std::size_t size, bool big_endian = false) {
    const std::string_view bytes = take(size);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < size; ++i)
      bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian ? i : size - 1 - i]);
    return bits;
  }

  void read_header() {
    if (rest_.starts_with("PK"))
      refuse("it is an .npz archive", "unzip it, or save each array with numpy.save");
    if (!rest_.starts_with(magic))
      refuse("it is not an .npy file", "write it with numpy.save");
    take(magic.size());
    const std::uint64_t version = take_number(2) & 0xFF;
    if (version < 1 || version > 3)
      refuse(fmt::format("it is of version {} of the format, and 1 to 3 are known", version));
    header_ = take(take_number(version == 1 ? 2 : 4));
  }

  /// The header from the start of a key's value on.
  std::string_view entry(std::string_view key) const {
    const std::size_t colon = header_.find(':', header_.find(key));
    const std::size_t value = header_.find_first_not_of(": ", colon);
    if (value == std::string_view::npos)
      refuse(fmt::format("its header has no '{}'", key));
    return header_.substr(value);
  }

  void read_type() {
    std::string_view text = entry("descr");
    if (text.starts_with('['))
      refuse("it holds a structured array",
             "save a plain array, with the fields along its last axis");
    text = text.substr(1, text.find(text[0], 1) - 1);
    big_endian_ = text.starts_with('>');
    const std::string_view code = text.substr(std::min<std::size_t>(text.size(), 1));
    static constexpr std::array known{"b1", "i1", "i2", "i4", "i8", "u1",
                                      "u2", "u4", "u8", "f2", "f4", "f8"};
    if (std::ranges::find(known, code) == known.end()) {
      const char* what = code.starts_with('c')   ? "complex numbers"
                         : code.starts_with('O') ? "Python objects"
                         : code.starts_with('f') ? "long doubles"
                                                 : "something other than numbers";
      refuse(fmt::format("it holds {} ('{:.20}')", what, text),
             code.starts_with('c') ? "save numpy.stack([a.real, a.imag], -1), for a float2"
                                   : "convert the array with astype('float32')");
    }
    type_ = {code[0], static_cast<std::size_t>(code[1] - '0')};
  }

  std::vector<std::size_t> read_shape() const {
    std::string_view text = entry("shape");
    if (!text.starts_with('(') || text.find(')') == std::string_view::npos)
      refuse("the shape in its header is damaged");
    text = text.substr(1, text.find(')') - 1);
    std::vector<std::size_t> axes;
    double bytes = static_cast<double>(type_.size);
    // Python 2 wrote "3L".
    for (std::size_t at = 0; (at = text.find_first_not_of(", L", at)) != std::string_view::npos;) {
      const auto [end, error] =
          std::from_chars(text.data() + at, text.data() + text.size(), axes.emplace_back());
      if (error != std::errc{} || axes.size() > max_axes)
        refuse("the shape in its header is damaged");
      if (axes.back() == 0)
        refuse("its array is empty");
      at = end - text.data();
      bytes *= static_cast<double>(axes.back());
    }
    if (bytes > static_cast<double>(rest_.size()))
      refuse(fmt::format("it is cut short: its shape needs {} bytes of numbers, and it has {}",
                         bytes, rest_.size()));
    return axes;
  }

  /// The row-major index of the number that a column-major file holds at `stored`.
  static std::size_t transposed(std::size_t stored, const std::vector<std::size_t>& axes) {
    std::size_t i = 0;
    for (const std::size_t size : axes) {
      i = i * size + stored % size;
      stored /= size;
    }
    return i;
  }

  std::string_view rest_, header_, file_;
  NumberType type_{};
  bool big_endian_ = false;
};

} // namespace

NumberArray parse_npy(std::string_view contents, Scalar scalar, std::string_view file) {
  return Reader(contents, file).read(scalar);
}

std::string format_npy(const NumberArray& array) {
  const NumberType type = type_of(array.scalar);
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  type.size == 1 ? '|' : '<', type.kind, type.size, fmt::join(array.axes, ", "),
                  array.axes.size() == 1 ? "," : "");
  const std::size_t preamble = magic.size() + 4;
  header.resize(round_up(preamble + header.size() + 1, 64) - preamble, ' ');
  header.back() = '\n';

  std::string file(magic);
  file += {1, 0, static_cast<char>(header.size() & 0xFF), static_cast<char>(header.size() >> 8)};
  file += header;
  file.append(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
  return file;
}

} // namespace brooksim
