// Puts a whole program together: types, sub-kernels, parameters and a body. What the body leaves in
// its variables is then stored, so that little of it is dead code.
#include "tests/random/generator.h"

#include "tests/random/statements.h"

#include <fmt/core.h>

#include <utility>

namespace brooksim::fuzz {
namespace {

enum class Form { Map, Scatter, Group, Reduction };

std::string brackets(unsigned rank, const std::string& size = "") {
  std::string text;
  for (unsigned axis = 0; axis < rank; ++axis)
    text += '[' + size + ']';
  return text;
}

/// Widths lie around the vector and wavefront sizes. A few domains are large enough for threads.
Box random_domain(Dice& dice) {
  Box box;
  box.extent = {dice.pick({1U, 2U, 3U, 7U, 8U, 9U, 15U, 16U, 17U, 31U, 33U, 64U, 67U, 130U}),
                dice.pick({1U, 1U, 2U, 3U, 5U, 9U}), dice.pick({1U, 1U, 1U, 1U, 2U, 3U})};
  if (dice.percent(4))
    box.extent = dice.pick<Extent>({{301, 67, 1}, {20011, 1, 1}, {3, 4099, 1}, {128, 128, 1}});
  if (dice.percent(20))
    box.origin = {dice.below(20), dice.below(3), 0};
  return box;
}

class Generator {
public:
  Generator(std::uint64_t seed, Order order) : dice_(seed), case_{.seed = seed} {
    using enum Form;
    form_ = dice_.percent(55)
                ? Map
                : dice_.pick({Scatter, Scatter, Scatter, Group, Group, Reduction, Reduction});
    rules_.may_race = order == Order::Lockstep && dice_.percent(50);
  }

  Case generate() && {
    case_.domain = random_domain(dice_);
    if (form_ == Form::Group || form_ == Form::Reduction)
      case_.domain.origin = {};
    add_constants();
    if (form_ == Form::Reduction) {
      add_reduction();
    } else {
      add_inputs();
      add_gathers();
      if (form_ == Form::Map || (form_ == Form::Scatter && dice_.percent(30)))
        add_outputs();
      if (form_ != Form::Map)
        add_scatter();
      scope_.positions.push_back({"instance()", {Scalar::Int, 4}});
    }
    for (int count = dice_.pick({0, 0, 1, 2}); count > 0; --count)
      add_sub_kernel();
    const Phrase shared = removable(form_ == Form::Group ? add_group() : "");

    const std::size_t first_local = scope_.names.size();
    const Phrase body = Statements(dice_, scope_, rules_, dice_.between(2, 14)).body();
    const Phrase ending =
        show({scope_.names.begin() + std::ptrdiff_t(first_local), scope_.names.end()});
    // `n` comes first and stays, so that any other parameter can go with its comma.
    case_.program = {fmt::format("@{} void test(int n@) {{\n@@@}}\n", heading_),
                     {sequence(definitions_), sequence(parameters_), shared, body, ending}};
    return std::move(case_);
  }

private:
  void add_parameter(const std::string& text) { parameters_.push_back(removable(", " + text)); }

  /// Declares a parameter of a numeric type or, sometimes, of a new struct.
  void add_stream(std::string_view role, const std::string& name, bool assignable) {
    const Numeric first = random_type(dice_);
    if (dice_.percent(88)) {
      add_parameter(fmt::format("{}{} {}<>", role, to_string(first), name));
      scope_.names.push_back({name, first, assignable});
      return;
    }
    const Numeric second = random_type(dice_);
    definitions_.push_back(removable(fmt::format("typedef struct {{ {} a; {} b; }} Type_{};\n",
                                                 to_string(first), to_string(second), name)));
    add_parameter(fmt::format("{}Type_{} {}<>", role, name, name));
    scope_.names.push_back({name + ".a", first, assignable});
    scope_.names.push_back({name + ".b", second, assignable});
  }

  void add_constants() {
    scope_.names.push_back({.text = "n", .type = int_type, .uniform = true});
    for (int i = dice_.between(1, 3); i-- > 0;) {
      const Name name{.text = fmt::format("c{}", i),
                      .type = i == 0 ? float_type : random_type(dice_),
                      .uniform = true};
      add_parameter(to_string(name.type) + ' ' + name.text);
      scope_.names.push_back(name);
    }
  }

  void add_inputs() {
    for (int i = dice_.between(1, 3); i-- > 0;)
      add_stream("", fmt::format("i{}", i), false);
  }

  void add_gathers() {
    for (int i = dice_.between(0, 2); i-- > 0;) {
      const Array array{fmt::format("g{}", i), random_type(dice_),
                        dice_.pick({1U, 1U, 2U, 2U, 3U})};
      const bool is_constant = dice_.percent(15);
      add_parameter(fmt::format("{} {}{}", to_string(array.type), array.name,
                                brackets(array.rank, is_constant ? "5" : "")));
      scope_.arrays.push_back(array);
      if (!is_constant)
        passable_ = array;
    }
  }

  void add_outputs() {
    add_stream("out ", "o", true);
    scope_.positions.push_back({"indexof(o)", {Scalar::Float, 4}});
  }

  void add_scatter() {
    Array array{"s", random_type(dice_), dice_.pick({1U, 2U, 2U, 3U})};
    if (form_ == Form::Scatter && dice_.percent(20)) {
      array.rank = 3;
      array.only_subscript = "[instance().z][instance().y][instance().x]";
    }
    if (!array.only_subscript.empty() || (form_ == Form::Scatter && rules_.may_race))
      scope_.arrays.push_back(array);
    add_parameter(fmt::format("out {} s{}", to_string(array.type), brackets(array.rank)));
    rules_.scatter = array;
  }

  /// Returns the declaration of the shared array.
  std::string add_group() {
    const unsigned size = dice_.pick({1U, 7U, 16U, 32U, 64U, 64U, 96U, 128U, 256U, 1024U});
    const SharedArray shared{{"lds", {dice_.pick({Scalar::Float, Scalar::Int, Scalar::UInt}), 4}},
                             std::min(dice_.pick({1U, 1U, 2U, 4U}), 1024 / size)};
    heading_ = fmt::format("Attribute[GroupSize({}, 1, 1)]\nkernel", size);
    rules_.shared = shared;
    scope_.arrays.push_back(shared.array);
    scope_.positions.push_back({"instanceInGroup()", {Scalar::Int, 4}});
    return fmt::format("shared {} lds[{}];\n", to_string(shared.array.type), size * shared.slots);
  }

  void add_reduction() {
    const Numeric type = random_type(dice_);
    heading_ = "reduce";
    add_parameter(fmt::format("{0} i<>, reduce {0} r<>", to_string(type)));
    scope_.names.push_back({"i", type});
    scope_.names.push_back({"r", type, true});
    reduced_ = type;
  }

  void add_sub_kernel() {
    SubKernel callee{fmt::format("f{}", scope_.sub_kernels.size()), random_type(dice_)};
    Scope inner;
    std::string parameters;
    for (int i = dice_.between(1, 3); i-- > 0;) {
      const Name name{fmt::format("p{}", i), random_type(dice_)};
      parameters +=
          fmt::format("{}{} {}", parameters.empty() ? "" : ", ", to_string(name.type), name.text);
      callee.parameters.push_back(name.type);
      inner.names.push_back(name);
    }
    if (passable_ && dice_.percent(40)) {
      callee.gather = passable_;
      inner.arrays.push_back(*passable_);
      parameters += fmt::format(", {} {}{}", to_string(passable_->type), passable_->name,
                                brackets(passable_->rank));
    }
    for (const SubKernel& earlier : scope_.sub_kernels)
      if (!earlier.gather || callee.gather)
        inner.sub_kernels.push_back(earlier);
    Rules rules{.result = callee.result};
    if (dice_.percent(35)) {
      callee.output = std::exchange(rules.result, std::nullopt);
      inner.names.push_back({"q", callee.result, true});
      parameters += fmt::format(", out {} q", to_string(callee.result));
    }
    definitions_.push_back(
        removable(fmt::format("kernel {} {}({}) {{\n@{} @;\n}}\n",
                              callee.output ? "void" : to_string(callee.result), callee.name,
                              parameters, callee.output ? "q +=" : "return"),
                  {Statements(dice_, inner, rules, dice_.between(0, 3)).body(),
                   Expressions(dice_, inner).any(callee.result, 2)}));
    scope_.sub_kernels.push_back(callee);
  }

  /// Statements that store the variables where the comparison sees them.
  Phrase show(const std::vector<Name>& locals) {
    Expressions expressions(dice_, scope_);
    std::vector<Phrase> lines;
    for (const Name& local : locals) {
      const auto as = [&](Numeric type) {
        return expressions.convert({.text = local.text}, local.type, type);
      };
      if (reduced_) {
        if (dice_.percent(40))
          lines.push_back(removable("r += @;\n", {as(*reduced_)}));
      } else if (form_ == Form::Map) {
        add_parameter(fmt::format("out {} o_{}<>", to_string(local.type), local.text));
        lines.push_back(removable(fmt::format("o_{0} = {0};\n", local.text)));
      } else if (const Array& s = *rules_.scatter; !s.only_subscript.empty()) {
        lines.push_back(removable(fmt::format("s{} += @;\n", s.only_subscript), {as(s.type)}));
      } else {
        const char* rows[] = {"", "[instance().y]", "[instance().z][instance().y]"};
        lines.push_back(removable(fmt::format("s{}[{} * instance().x + {}] = @;\n",
                                              rows[s.rank - 1], locals.size(), lines.size()),
                                  {as(s.type)}));
      }
    }
    if (reduced_) // Mostly a step that does not commute, so that the order of the fold shows.
      lines.push_back(removable(dice_.pick({"r += i;\n", "r = i - r;\n", "r = r * 3 + i;\n"})));
    return sequence(std::move(lines));
  }

  Dice dice_;
  Case case_;
  Form form_;
  Scope scope_;
  Rules rules_;
  std::string heading_ = "kernel";
  std::vector<Phrase> definitions_, parameters_;
  std::optional<Array> passable_; ///< A gather array that a sub-kernel can be given.
  std::optional<Numeric> reduced_;
};

} // namespace

Case generate(std::uint64_t seed, Order order) { return Generator(seed, order).generate(); }

} // namespace brooksim::fuzz
