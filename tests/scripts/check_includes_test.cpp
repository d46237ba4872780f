#include "tests/support/project.h"

namespace brooksim {
namespace {

TEST_CASE_METHOD(Project, "an include is allowed only where the architecture page says so") {
  const auto [file, header, is_allowed] = GENERATE(table<std::string, std::string, bool>({
      {"sim/jit/a.cpp", "\"sim/device/engine.h\"", true},
      {"sim/jit/a.cpp", "\"base/files.h\"", true}, // Through the folders that it may use.
      {"sim/jit/a.cpp", "<llvm-c/Core.h>", true},
      {"sim/jit/a.cpp", "\"sim/runtime/stream.h\"", false},
      {"sim/device/a.h", "\"grammar/brook/type.h\"", false},
      {"sim/device/a.h", "\"../runtime/stream.h\"", false},
      {"gpu/a.cpp", "<llvm-c/Core.h>", false},
      {"cli/a.cpp", "\"tests/support/project.h\"", false},
      {"sim/unlisted/a.cpp", "<vector>", false},
  }));
  CAPTURE(file, header);
  write("docs/architecture.md", read_file("docs/architecture.md"));
  write(file, "#include " + header + "\n");
  const Outcome outcome =
      run_process({.arguments = {"scripts/check-includes", folder}, .capture_err = true});
  CHECK((outcome.status == 0) == is_allowed);
  CHECK(outcome.err.starts_with(file) == !is_allowed);
}

} // namespace
} // namespace brooksim
