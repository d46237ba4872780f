#include "sim/ir/passes/assume_values.h"

#include "sim/ir/builder.h"
#include "sim/ir/walk.h"

namespace brooksim::core {

Kernel assume_values(Kernel kernel, std::span<const Assumption> assumptions) {
  std::vector<std::optional<Let::Definition>> definitions(kernel.values.size());
  Builder builder(kernel);
  const Block offsets = builder.block([&] {
    for (const auto& [value, bits, base] : assumptions)
      if (base)
        definitions[index(value)] =
            Apply{Op::Add, {*base, builder.define(Kind::Int, Literal{bits})}};
      else
        definitions[index(value)] = Literal{bits};
  });
  for_each_statement(kernel.body, [&](Stmt& stmt) {
    if (auto* let = std::get_if<Let>(&stmt.node))
      let->definition = definitions[index(let->result)].value_or(let->definition);
  });
  kernel.body.insert(kernel.body.begin(), offsets.begin(), offsets.end());
  return kernel;
}

} // namespace brooksim::core
