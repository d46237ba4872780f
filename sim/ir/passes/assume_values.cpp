#include "sim/ir/passes/assume_values.h"

#include "sim/ir/walk.h"

namespace brooksim::core {

Kernel assume_values(Kernel kernel, std::span<const Assumption> assumptions) {
  std::vector<std::optional<Bits>> assumed(kernel.values.size());
  for (const auto& [value, bits] : assumptions)
    assumed[index(value)] = bits;
  for_each_statement(kernel.body, [&](Stmt& stmt) {
    if (auto* let = std::get_if<Let>(&stmt.node))
      if (const std::optional<Bits> bits = assumed[index(let->result)])
        let->definition = Literal{*bits};
  });
  return kernel;
}

} // namespace brooksim::core
