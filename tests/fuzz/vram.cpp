// Any bytes are refused, or give a memory that survives being written and read again.
#include "base/diagnostic.h"
#include "base/files.h"
#include "sim/device/vram_file.h"
#include "tests/fuzz/fuzzer.h"

namespace brooksim {

void fuzz(std::string_view input) {
  std::string written;
  try { // The fuzzer would never hit upon the checksum.
    written = encode_vram(decode_vram(std::string(input) + content_hash(input), "input.vram"));
  } catch (const Error&) {
    return;
  }
  require(encode_vram(decode_vram(written, "written.vram")) == written,
          "a memory is the same when it is read again");
}

} // namespace brooksim
