// The files here are built byte by byte, from NumPy's description of the format.

#include "base/diagnostic.h"
#include "tests/support/catch.h"
#include "tools/formats/npy.h"

namespace brooksim {
namespace {

using namespace std::string_literals;
using Catch::Contains;

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran_order = "False", char version = 1) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + fortran_order + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

std::vector<double> numbers(const std::string& file, Scalar scalar = Scalar::Double) {
  const NumberArray array = parse_npy(file, scalar, "a.npy");
  std::vector<double> result(array.count());
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = array.at(i);
  return result;
}

TEST_CASE("npy: every plain number type loads, in either byte order") {
  using Numbers = std::vector<double>;
  CHECK(numbers(npy("'|b1'", "(2,)", "\1\0"s)) == Numbers{1, 0});
  CHECK(numbers(npy("'|i1'", "(1,)", "\xFE")) == Numbers{-2});
  CHECK(numbers(npy("'<u2'", "(1,)", "\1\xFF")) == Numbers{0xFF01});
  CHECK(numbers(npy("'>i2'", "(1,)", "\xFF\1")) == Numbers{-255});
  CHECK(numbers(npy("'<i8'", "(1,)", "\xFD\xFF\xFF\xFF\xFF\xFF\xFF\xFF"), Scalar::Int) ==
        Numbers{-3});
  CHECK(numbers(npy("'<f2'", "(2,)", "\0\xC1\1\0"s)) == Numbers{-2.5, 0x1p-24});
  CHECK(numbers(npy("'>f4'", "()", "\x3F\xC0\0\0"s), Scalar::Float) == Numbers{1.5});
  CHECK(numbers(npy("'<f8'", "(1L,)", "\0\0\0\0\0\0\xD0\x3F"s, "False", 2)) == Numbers{0.25});
}

TEST_CASE("npy: a column-major array is put in row-major order") {
  const std::string file = npy("'|u1'", "(2, 3)", "\1\4\2\5\3\6", "True");
  CHECK(numbers(file) == std::vector<double>{1, 2, 3, 4, 5, 6});
  CHECK(parse_npy(file, Scalar::Int, "a.npy").axes == std::vector<std::size_t>{2, 3});
}

TEST_CASE("npy: what cannot load is refused by cause") {
  CHECK_THROWS_WITH(numbers("1,2,3\n"), Contains("'a.npy': it is not an .npy file"));
  CHECK_THROWS_WITH(numbers("PK\3\4"), Contains(".npz archive"));
  CHECK_THROWS_WITH(numbers(npy("'<c8'", "(1,)", "12345678")), Contains("complex numbers"));
  CHECK_THROWS_WITH(numbers(npy("'|O'", "(1,)", "x")), Contains("Python objects"));
  CHECK_THROWS_WITH(numbers(npy("[('a', '<f4')]", "(1,)", "1234")), Contains("structured array"));
  CHECK_THROWS_WITH(numbers(npy("'|u1'", "(0, 3)", "")), Contains("empty"));
  CHECK_THROWS_WITH(numbers(npy("'|u1'", "(99999999999, 99999999999)", "x")),
                    Contains("cut short"));
  CHECK_THROWS_WITH(numbers(npy("'|u1'", "(1,)", "x", "False", 4)), Contains("version 4"));
  CHECK_THROWS_WITH(numbers(npy("'|i1'", "(1,)", "\xFF"), Scalar::UInt), Contains("cannot hold"));

  const std::string whole = npy("'<u2'", "(2,)", "abcd");
  for (std::size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_AS(numbers(whole.substr(0, size)), Error);
}

TEST_CASE("npy: a file is written as numpy.save writes it") {
  NumberArray array(Scalar::Short, {2});
  array.set(0, 1);
  array.set(1, -2);
  CHECK(format_npy(array) ==
        "\x93NUMPY\1\0\x76\0{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }"s +
            std::string(60, ' ') + "\n\1\0\xFE\xFF"s);
}

} // namespace
} // namespace brooksim
