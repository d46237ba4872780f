// Any file is refused or translated. brcc prints its refusals: run this with -close_fd_mask=2.
#include "base/files.h"
#include "sdk/translation/translate.h"
#include "tests/fuzz/fuzzer.h"

namespace brooksim {

void fuzz(std::string_view input) {
  const std::filesystem::path path = "fuzzed.br";
  write_file_atomically(path, input);
  if (const auto translation = translate(path, {}, {.name = "fuzzed", .extern_c = true}))
    require(is_generated(translation->header), "brcc knows its own output");
}

} // namespace brooksim
