// Prints the core tree, for reading after any pass and for keying caches.

#include "grammar/match.h"
#include "sim/model/core.h"
#include "sim/model/walk.h"

#include <fmt/core.h>

namespace brooksim::core {
namespace {

constexpr std::array kind_names{"bool", "int", "float", "double"};
constexpr std::array access_names{"input", "output", "gather", "scatter", "shared"};

std::string text(Value value) { return fmt::format("%{}", index(value)); }
std::string text(std::optional<Value> value) { return value ? text(*value) : "_"; }

template <class Values>
std::string list(const Values& values) {
  std::string result;
  for (const auto& value : values)
    result += (result.empty() ? "" : ", ") + text(value);
  return result;
}

std::string text(const Let::Definition& definition) {
  return match(
      definition, [](const Literal& literal) { return fmt::format("{:#x}", literal.bits); },
      [](const Apply& apply) {
        return fmt::format("{} {}", name(apply.op),
                           list(std::span(apply.operands).first(arity(apply.op))));
      },
      [](const Read& read) { return fmt::format("${}", index(read.variable)); },
      [](const Constant& constant) { return fmt::format("constant {}", constant.slot); },
      [](const Position& position) { return fmt::format("position {}", position.axis); },
      [](const PositionInGroup&) { return std::string("position in group"); },
      [](const Size& size) { return fmt::format("size @{} {}", index(size.memory), size.axis); });
}

/// A statement without its blocks.
std::string heading(const Kernel& kernel, const Stmt& stmt) {
  return match(
      stmt.node,
      [&](const Let& let) {
        return fmt::format("{} {} = {}", kind_names[index(kernel.kind(let.result))],
                           text(let.result), text(let.definition));
      },
      [&](const Declare& declare) {
        return fmt::format("declare {} ${} {}", kind_names[index(kernel.kind(declare.variable))],
                           index(declare.variable), kernel.variables[index(declare.variable)].name);
      },
      [](const Write& write) {
        return fmt::format("${} = {}", index(write.variable), text(write.value));
      },
      [](const Load& load) {
        return fmt::format("{} = @{}[{}]", list(load.results), index(load.memory),
                           list(load.coordinates));
      },
      [](const Store& store) {
        return fmt::format("@{}[{}] = {}", index(store.memory), list(store.coordinates),
                           list(store.values));
      },
      [](const If& branch) { return "if " + text(branch.condition); },
      [](const Region& region) {
        return fmt::format("{} #{}", region.repeats ? "loop" : "region", index(region.label));
      },
      [](const Leave& leave) { return fmt::format("leave #{}", index(leave.label)); },
      [](const Barrier&) { return std::string("barrier"); },
      [](const Hazard& hazard) {
        return fmt::format("hazard {} if {}",
                           hazard.quirk ? describe(*hazard.quirk).name : "cut-to-float",
                           text(hazard.condition));
      });
}

void print(const Kernel& kernel, const Block& block, std::size_t indent, std::string& out) {
  for (const Stmt& stmt : block) {
    out.append(indent, ' ').append(heading(kernel, stmt));
    for_each_block(stmt, [&](const Block& inner) {
      out += " {\n";
      print(kernel, inner, indent + 2, out);
      out.append(indent, ' ').append("}");
    });
    out += '\n';
  }
}

} // namespace

std::string to_string(const Kernel& kernel) {
  std::string out = fmt::format("{} {}\n", kernel.is_reduction ? "reduce" : "kernel", kernel.name);
  if (kernel.group_size != 0)
    out += fmt::format("  group size {}\n", kernel.group_size);
  for (std::size_t i = 0; i < kernel.memories.size(); ++i) {
    const MemoryInfo& memory = kernel.memories[i];
    out += fmt::format("  @{} is {} {} {}", i, access_names[index(memory.access)],
                       brooksim::to_string(memory.format), memory.name);
    out += memory.access == Access::Shared ? fmt::format("[{}]\n", memory.shared_length) : "\n";
  }
  for (std::size_t slot = 0; slot < kernel.constants.size(); ++slot)
    out += fmt::format("  constant {} is {}\n", slot, kind_names[index(kernel.constants[slot])]);
  print(kernel, kernel.body, 2, out);
  return out;
}

} // namespace brooksim::core
