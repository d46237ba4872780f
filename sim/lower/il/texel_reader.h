// What a fetch makes of a texel, for a tool that looks at a resource from the host.
#pragma once

#include "grammar/il/tree.h"
#include "sim/chip/texel_format.h"
#include "sim/ir/formula.h"

namespace brooksim::il {

class TexelReader {
public:
  explicit TexelReader(TexelFormat format);

  /// `cells` are the texel's components: a small integer widened, a double as two words.
  Places<std::uint32_t> operator()(const Places<std::uint32_t>& cells);

private:
  core::Kernel decoder(TexelFormat format);

  Places<core::Value> words_{};
  core::Formula formula_;
};

} // namespace brooksim::il
