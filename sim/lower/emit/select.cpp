// IL can leave only the innermost loop or function. So a region that is left early, as by a
// `return`, becomes a function. That fails for a loop's body that has both `continue` and another
// way out. There, as in brcc's IL, each `continue` comes after a copy of the loop's step.

#include "sim/lower/emit/select.h"

#include "base/match.h"
#include "sim/ir/walk.h"
#include "sim/lower/emit/operations.h"

#include <fmt/format.h>

#include <map>
#include <span>
#include <stdexcept>

namespace brooksim::emit {
namespace {

constexpr unsigned max_open_blocks = 256, max_open_calls = 32;

/// "pos" for "pos.x".
std::string_view vector_name(std::string_view name) {
  const bool is_component = name.size() > 2 && name[name.size() - 2] == '.' &&
                            std::string_view("xyzw").find(name.back()) != name.npos;
  return is_component ? name.substr(0, name.size() - 2) : name;
}

unsigned words_in(core::Kind kind) { return kind == core::Kind::Double ? 2 : 1; }

class Selector {
public:
  explicit Selector(const ShaderTree& tree)
      : tree_(tree), kernel_(tree.kernel), operations_(kernel_, code_),
        variables_(kernel_.variables.size()) {}

  Code select() && {
    statements(kernel_.body);
    return std::move(code_);
  }

private:
  using Statements = std::span<const core::Stmt>;

  /// How to leave an open region.
  struct Exit {
    std::string_view opcode;
    Statements step; ///< What must run first.
  };

  /// The register of the last variable, which the next component of its vector may share.
  struct OpenVector {
    Register holder{};
    const core::VariableInfo* last = nullptr;
    unsigned used = 0;
  };

  void statements(Statements block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      operations_.location = block[i].location;
      match(
          block[i].node, [&](const core::Let& let) { operations_.define(let.result, value(let)); },
          [&](const core::Declare& node) { declare(node.variable); },
          [&](const core::Write& write) {
            operations_.move(variables_[index(write.variable)], operations_[write.value]);
          },
          [&](const core::Load& node) { load(node); },
          [&](const core::Store& node) { store(node); },
          [&](const core::If& node) { branch(node); },
          [&](const core::Region& node) { region(node, block.subspan(i + 1)); },
          [&](const core::Leave& node) { leave(node.label); },
          [&](const core::Barrier&) { operations_.append(Form::Control, "fence_threads"); },
          [](const core::Hazard&) {}, [](const core::BoundsCheck&) {});
    }
  }

  Source words_at(Storage storage, Register holder, unsigned first, core::Kind kind) {
    Source words;
    for (unsigned i = 0; i < words_in(kind); ++i)
      words.places[i] = {code_.add(WordInfo{storage, holder, first + i})};
    return words;
  }

  Register named(const std::string& name, const std::string& meaning = {}) {
    if (!named_.contains(name))
      named_[name] = code_.add(RegisterInfo{name, meaning});
    return named_[name];
  }

  Source given(const std::string& name, unsigned place, core::Kind kind = core::Kind::Int) {
    return words_at(Storage::Given, named(name), place, kind);
  }

  Source constant(Binding buffer, std::uint32_t slot, unsigned place, core::Kind kind) {
    return given(fmt::format("{}[{}]", to_string(buffer), slot), place, kind);
  }

  Source value(const core::Let& let) {
    const core::Kind kind = kernel_.kind(let.result);
    return match(
        let.definition,
        [&](const core::Literal& literal) { return operations_.literal(kind, literal.bits); },
        [&](const core::Apply& operation) { return operations_.apply(let.result, operation); },
        [&](const core::Read& read) {
          Source copy = operations_.temporary(kind);
          operations_.move(copy, variables_[index(read.variable)]);
          return copy;
        },
        [&](const core::Constant& scalar) {
          const auto [buffer, slot, place] = tree_.constants[scalar.slot];
          return constant(buffer, slot, place, kind);
        },
        [&](const core::Position& position) {
          if (kernel_.group_size > 0)
            return given("vAbsTidFlat", 0);
          return operations_.per_place(
              "ftoi", {operations_.per_place("sub", {given("vWinCoord0", position.axis),
                                                     operations_.float_literal(0.5)})});
        },
        [&](const core::PositionInGroup&) { return given("vTidInGrpFlat", 0); },
        [](const core::Size&) -> Source {
          throw std::logic_error("a shader has no sizes but those in its constants");
        });
  }

  void declare(core::Variable variable) {
    const core::VariableInfo& info = kernel_.variables[index(variable)];
    const core::Kind kind = kernel_.kind(variable);
    const std::string_view name = vector_name(info.name);
    const core::VariableInfo* last = vector_.last;
    if (!last || last->location != info.location || last->scalar != info.scalar ||
        vector_name(last->name) != name || last->name == info.name || vector_.used == place_count)
      vector_ = {code_.add(RegisterInfo{"", std::string(name)})};
    variables_[index(variable)] = words_at(Storage::Variable, vector_.holder, vector_.used, kind);
    vector_.last = &info;
    vector_.used += words_in(kind);
    operations_.move(variables_[index(variable)], operations_.literal(kind, 0));
  }

  /// The components of an element, each in its own places of a register.
  template <class Values>
  Source element(const Values& components) const {
    Source all;
    for (std::size_t i = 0; i < components.size(); ++i)
      if (const std::optional<core::Value> component = components[i]) {
        const unsigned count = words_in(kernel_.kind(*component));
        std::copy_n(operations_[*component].places.begin(), count, &all.places[i * count]);
      }
    return all;
  }

  Source indexed(std::string array, core::Value index) const {
    return {operations_[index].places, std::move(array)};
  }

  const WordInfo& word_of(core::Value value) const {
    return code_[operations_[value].places[0]->word];
  }

  void load(const core::Load& load) {
    const core::Kind kind = kernel_.kind(load.results[0]);
    for (const core::Value result : load.results)
      operations_.define(result, operations_.temporary(kind));
    const auto fetch = [&](std::string opcode, Source address) {
      operations_.append(Form::Fetch, std::move(opcode), element(load.results),
                         {std::move(address)});
    };
    if (kernel_.memories[index(load.memory)].access == core::Access::Shared)
      return fetch("lds_read_vec", element(load.coordinates));

    const Binding binding = tree_.memories[index(load.memory)];
    if (binding.kind == Binding::Kind::Input) {
      Source texel;
      for (const unsigned axis : {0U, 1U})
        texel.places[axis] = load.coordinates.empty()
                                 ? given("vWinCoord0", axis).places[0]
                                 : operations_.coordinate(load.coordinates[axis]);
      fetch(fmt::format("sample_resource({})_sampler(0)", binding.number), texel);
    } else if (binding.kind == Binding::Kind::Global) {
      fetch("mov", indexed("g", load.coordinates[0]));
    } else if (const WordInfo slot = word_of(load.coordinates[0]);
               slot.storage == Storage::Literal) {
      for (unsigned i = 0; i < load.results.size(); ++i)
        operations_.define(load.results[i], constant(binding, slot.bits, i * words_in(kind), kind));
    } else {
      fetch("mov", indexed(to_string(binding), load.coordinates[0]));
    }
  }

  void store(const core::Store& store) {
    const core::MemoryInfo& memory = kernel_.memories[index(store.memory)];
    const Source words = element(store.values);
    if (memory.access == core::Access::Scatter)
      return operations_.append(Form::Store, "mov", {},
                                {indexed("g", store.coordinates[0]), words});
    if (memory.access == core::Access::Shared)
      return operations_.append(
          Form::Store, fmt::format("lds_write_vec_lOffset({})", word_of(store.coordinates[0]).bits),
          {}, {{.array = "mem"}, words});
    const Register output = named(to_string(tree_.memories[index(store.memory)]), memory.name);
    Source places;
    for (unsigned place = 0; place < place_count && words.places[place]; ++place)
      places.places[place] = {code_.add(WordInfo{Storage::Variable, output, place})};
    operations_.move(places, words);
  }

  /// Runs `body` one level further in, and then is back at the present location.
  void nested(unsigned& depth, unsigned limit, std::string_view what, Statements body) {
    const Location location = operations_.location;
    if (++depth > limit)
      throw Error(location, fmt::format("once its sub-kernels are inlined, kernel '{}' nests {} "
                                        "more than {} deep, which is the limit in IL",
                                        kernel_.name, what, limit));
    statements(body);
    --depth;
    operations_.location = location;
  }

  void block(Statements body) { nested(blocks_, max_open_blocks, "branches and loops", body); }

  void branch(const core::If& branch) {
    const bool is_inverted = branch.then_block.empty();
    const core::Block& first = is_inverted ? branch.else_block : branch.then_block;
    const bool has_else = !is_inverted && !branch.else_block.empty();
    const auto [word, if_nonzero] = operations_.test(branch.condition);
    const char* test = if_nonzero != is_inverted ? "logicalnz" : "logicalz";

    const auto* jump = first.size() == 1 ? std::get_if<core::Leave>(&first[0].node) : nullptr;
    if (jump && !has_else && exits_.at(jump->label).opcode == "break")
      return operations_.append(Form::Control, fmt::format("break_{}", test), {}, {word});
    operations_.append(Form::If, fmt::format("if_{}", test), {}, {word});
    block(first);
    if (has_else) {
      operations_.append(Form::Else, "else");
      block(branch.else_block);
    }
    operations_.append(Form::EndIf, "endif");
  }

  /// Whether the region holds a jump out of one that is around it.
  bool is_escaped(const core::Region& region) const {
    bool escapes = false;
    for_each_statement(region.body, [&](const core::Stmt& stmt) {
      const auto* jump = std::get_if<core::Leave>(&stmt.node);
      escapes = escapes || (jump && exits_.contains(jump->label) && jump->label != tree_.discard);
    });
    return escapes;
  }

  /// `rest` is what follows the region in its block.
  void region(const core::Region& region, Statements rest) {
    if (region.label == tree_.discard) {
      exits_[region.label] = {"discard_logicalnz"};
      statements(region.body);
    } else if (region.repeats) {
      exits_[region.label] = {"break"};
      operations_.append(Form::Loop, "whileloop");
      block(region.body);
      operations_.append(Form::EndLoop, "endloop");
    } else if (is_escaped(region)) {
      exits_[region.label] = {"continue", rest};
      statements(region.body);
    } else {
      exits_[region.label] = {"ret_dyn"};
      operations_.append(Form::Call, "call");
      nested(calls_, max_open_calls, "functions", region.body);
      operations_.append(Form::EndCall, "ret");
    }
    exits_.erase(region.label);
  }

  void leave(core::Label label) {
    const Location location = operations_.location;
    const auto [opcode, step] = exits_.at(label);
    if (label == tree_.discard)
      return operations_.append(Form::Control, std::string(opcode), {},
                                {operations_.literal(core::Kind::Int, 1)});
    statements(step);
    operations_.location = location;
    operations_.append(Form::Control, std::string(opcode));
  }

  const ShaderTree& tree_;
  const core::Kernel& kernel_;
  Code code_;
  Operations operations_;
  std::vector<Source> variables_;
  OpenVector vector_;
  std::map<std::string, Register> named_;
  std::map<core::Label, Exit> exits_;
  unsigned blocks_ = 0, calls_ = 0;
};

} // namespace

Code select_instructions(const ShaderTree& tree) { return Selector(tree).select(); }

} // namespace brooksim::emit
