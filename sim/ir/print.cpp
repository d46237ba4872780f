#include "sim/ir/print.h"

#include "base/match.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"

#include <fmt/format.h>

#include <map>
#include <span>
#include <utility>

namespace brooksim::core {
namespace {

constexpr std::array kind_names{"bool", "int", "float", "double"};
constexpr std::array access_names{"input", "output", "gather", "scatter", "shared"};

/// The shortest text that gives these bits again.
template <class Real>
std::string real_text(Bits bits, std::string_view suffix) {
  const Real number = from_bits<Real>(bits);
  if (std::isnan(number))
    return fmt::format("nan{}({:#x})", suffix, bits);
  const std::string digits = fmt::format("{}", number);
  const bool looks_whole = digits.find_first_of(".ei") == std::string::npos;
  return fmt::format("{}{}{}", digits, looks_whole ? ".0" : "", suffix);
}

/// Its form tells its kind: true, 2, 2.0f, 2.0.
std::string literal_text(Kind kind, Bits bits) {
  switch (kind) {
  case Kind::Bool: return bits != 0 ? "true" : "false";
  case Kind::Float: return real_text<float>(bits, "f");
  case Kind::Double: return real_text<double>(bits, "");
  case Kind::Int: break;
  }
  const auto number = static_cast<std::int32_t>(bits);
  return number >= INT16_MIN && number <= INT16_MAX ? std::to_string(number)
                                                    : fmt::format("{:#x}", bits);
}

std::string axis_text(unsigned axis) {
  return axis < 3 ? std::string(1, "xyz"[axis]) : std::to_string(axis);
}

/// For each of `list`: its name; its number if it has none; both if another has the same name.
template <class Info>
std::vector<std::string> unique_names(char sigil, const std::vector<Info>& list) {
  std::map<std::string_view, unsigned> uses;
  for (const Info& info : list)
    ++uses[info.name];
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const Info& info : list)
    names.push_back(sigil + (info.name.empty() ? std::to_string(names.size())
                             : uses[info.name] == 1
                                 ? info.name
                                 : fmt::format("{}.{}", info.name, names.size())));
  return names;
}

class Printer {
public:
  explicit Printer(const Kernel& kernel)
      : kernel_(kernel), memories_(unique_names('@', kernel.memories)),
        variables_(unique_names('$', kernel.variables)) {}

  std::string whole() && {
    line(0, fmt::format("{} {} {{", kernel_.is_reduction ? "reduce" : "kernel", kernel_.name));
    if (kernel_.group_size != 0)
      line(1, fmt::format("groups of {}, in wavefronts of {}", kernel_.group_size,
                          kernel_.wavefront_size));
    for (std::size_t i = 0; i < kernel_.memories.size(); ++i) {
      const MemoryInfo& memory = kernel_.memories[i];
      line(1,
           fmt::format("{} {} {}{}", access_names[index(memory.access)],
                       brooksim::to_string(memory.format), memories_[i],
                       memory.access == Access::Shared ? fmt::format("[{}]", memory.shared_length)
                                                       : ""));
    }
    for (std::size_t slot = 0; slot < kernel_.constants.size(); ++slot)
      line(1, fmt::format("constant {} c{}", kind_names[index(kernel_.constants[slot])], slot));
    line(0, "");
    statements(kernel_.body, 1);
    line(0, "}");
    return std::move(out_);
  }

  std::string heading(const Stmt& stmt) const {
    return match(
        stmt.node,
        [&](const Let& let) {
          return fmt::format("{} {} = {}", kind_text(let.result), text(let.result),
                             definition(let));
        },
        [&](const Declare& declare) {
          const bool is_known = index(declare.variable) < variables_.size();
          return fmt::format("declare {} {}",
                             is_known ? kind_names[index(kernel_.kind(declare.variable))] : "?",
                             text(declare.variable));
        },
        [&](const Write& write) {
          return fmt::format("{} = {}", text(write.variable), text(write.value));
        },
        [&](const Load& load) {
          return fmt::format("{} {} = load {}",
                             load.results.empty() ? "?" : kind_text(load.results[0]),
                             list(load.results), element(load));
        },
        [&](const Store& store) {
          return fmt::format("store {} = {}", element(store), list(store.values));
        },
        [&](const If& branch) {
          return (branch.then_block.empty() ? "unless " : "if ") + text(branch.condition);
        },
        [](const Region& region) {
          return fmt::format("{} #{}", region.repeats ? "loop" : "region", index(region.label));
        },
        [](const Leave& leave) { return fmt::format("leave #{}", index(leave.label)); },
        [](const Barrier& it) { return std::string(it.is_fence ? "fence" : "barrier"); },
        [&](const Hazard& hazard) {
          const bool is_known = hazard.number < kernel_.hazards.size();
          return fmt::format("hazard {} if {}",
                             is_known ? kernel_.hazards[hazard.number].name : "?",
                             text(hazard.condition));
        },
        [&](const BoundsCheck& check) { return "check_bounds " + element(check); });
  }

private:
  void line(std::size_t depth, std::string_view content) {
    out_.append(2 * depth, ' ').append(content).append("\n");
  }

  void statements(const Block& block, std::size_t depth) {
    for (const Stmt& stmt : block) {
      if (const auto* literal = definition_in<Literal>(stmt)) {
        const Value result = std::get<Let>(stmt.node).result;
        literals_.emplace(result, literal_text(kernel_.kind(result), literal->bits));
        continue;
      }
      const bool has_blocks =
          std::holds_alternative<If>(stmt.node) || std::holds_alternative<Region>(stmt.node);
      line(depth, heading(stmt) + (has_blocks ? " {" : ""));
      bool is_else = false;
      for_each_block(stmt, [&](const Block& inner) {
        if (!inner.empty() && std::exchange(is_else, true))
          line(depth, "} else {");
        statements(inner, depth + 1);
      });
      if (has_blocks)
        line(depth, "}");
    }
  }

  std::string definition(const Let& let) const {
    return match(
        let.definition,
        [&](const Literal& literal) {
          return literal_text(exists(let.result) ? kernel_.kind(let.result) : Kind::Int,
                              literal.bits);
        },
        [&](const Apply& apply) {
          return fmt::format("{} {}", name(apply.op),
                             list(std::span(apply.operands).first(arity(apply.op))));
        },
        [&](const Read& read) { return text(read.variable); },
        [](const Constant& constant) { return fmt::format("c{}", constant.slot); },
        [](const Position& position) { return "position." + axis_text(position.axis); },
        [](const PositionInGroup&) { return std::string("position_in_group"); },
        [&](const Size& size) {
          return fmt::format("size.{} {}", axis_text(size.axis), text(size.memory));
        });
  }

  template <class Node>
  std::string element(const Node& access) const {
    return access.coordinates.empty()
               ? text(access.memory)
               : fmt::format("{}[{}]", text(access.memory), list(access.coordinates));
  }

  template <class Values>
  std::string list(const Values& values) const {
    std::string result;
    for (const auto& value : values)
      result += (result.empty() ? "" : ", ") + text(value);
    return result;
  }

  bool exists(Value value) const { return index(value) < kernel_.values.size(); }
  const char* kind_text(Value value) const {
    return exists(value) ? kind_names[index(kernel_.kind(value))] : "?";
  }

  std::string text(Value value) const {
    const auto literal = literals_.find(value);
    return literal != literals_.end() ? literal->second : fmt::format("%{}", index(value));
  }
  std::string text(std::optional<Value> value) const { return value ? text(*value) : "_"; }
  std::string text(Variable variable) const {
    return index(variable) < variables_.size() ? variables_[index(variable)] : "$?";
  }
  std::string text(Memory memory) const {
    return index(memory) < memories_.size() ? memories_[index(memory)] : "@?";
  }

  const Kernel& kernel_;
  const std::vector<std::string> memories_, variables_;
  std::map<Value, std::string> literals_; ///< Those met so far. They show where they are used.
  std::string out_;
};

} // namespace

std::string to_string(const Kernel& kernel) { return Printer(kernel).whole(); }

std::string to_string(const Stmt& stmt, const Kernel& kernel) {
  return Printer(kernel).heading(stmt);
}

} // namespace brooksim::core
