// Any text is refused with diagnostics, or lowers to a tree that keeps the rules through the
// passes, and is scheduled.
#include "sim/cost/compile.h"
#include "sim/ir/passes/simplify.h"
#include "sim/ir/verify.h"
#include "sim/lower/il/lower.h"
#include "tests/fuzz/fuzzer.h"

namespace brooksim {

void fuzz(std::string_view input) {
  using enum TexelFormat::Encoding;
  constexpr TexelFormat formats[] = {{{Scalar::Float, 4}},
                                     {{Scalar::Double, 1}},
                                     {{Scalar::Short, 2}},
                                     {{Scalar::Char, 4}, Normalized},
                                     {{Scalar::UShort, 1}, Rgb565},
                                     {{Scalar::UShort, 2}, Half},
                                     {{Scalar::UInt, 1}}};
  const Chip& chip = all_chips()[input.size() % 5 % all_chips().size()];
  const il::Shader shader =
      il::compile_shader({"input.il", std::string(input)}, il::features_of(chip));
  for (const Diagnostic& diagnostic : shader.diagnostics)
    require(!diagnostic.message.empty() && render(diagnostic).ends_with('\n'),
            "a diagnostic says something");
  if (has_errors(shader.diagnostics))
    return;

  il::RunState state{.mark_hazards = input.size() % 2 == 0};
  for (const Binding binding : il::declared_bindings(shader))
    state.formats[binding] = formats[(input.size() + state.formats.size()) % std::size(formats)];
  il::LoweredShader lowered;
  try {
    lowered = il::lower(shader, chip, state);
    require(cost::compile(shader, chip).registers > 0, "registers are allocated");
  } catch (const Error&) { // past a limit
    return;
  }
  require(lowered.constants.size() == lowered.kernel.constants.size(),
          "each constant has a source");
  core::verify(lowered.kernel, "lower", {});
  core::verify(core::simplify(lowered.kernel), "simplify", {});
}

} // namespace brooksim
