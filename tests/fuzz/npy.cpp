// Any bytes are refused, or give an array that survives being written and read again.
#include "tools/formats/npy.h"
#include "base/diagnostic.h"
#include "tests/fuzz/fuzzer.h"

namespace brooksim {

void fuzz(std::string_view input) {
  for (const Scalar scalar : {Scalar::UChar, Scalar::Int, Scalar::Float, Scalar::Double}) {
    std::string written;
    try {
      written = format_npy(parse_npy(input, scalar, "input.npy"));
    } catch (const Error&) {
      continue;
    }
    const std::string again = format_npy(parse_npy(written, scalar, "written.npy"));
    require(again.size() == written.size() && (again == written || !is_integer(scalar)),
            "an array is the same when it is read again"); // A NaN may change its bits.
  }
}

} // namespace brooksim
