// Puts a whole program together: types, sub-kernels, parameters and a body. What the body leaves in
// its variables is then stored, so that little of it is dead code.
#include "tests/random/generator.h"

#include "tests/random/idioms.h"
#include "tests/random/statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

namespace brooksim::fuzz {
namespace {

enum class Form { Map, Scatter, Group, Reduction };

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

/// What will compile the kernel.
enum class Compiler { Lowering, Brcc, Emitter };

class Generator {
public:
  Generator(std::uint64_t seed, Order order, Compiler compiler) : dice_(seed), case_{.seed = seed} {
    using enum Form;
    form_ = dice_.percent(45)
                ? Map
                : dice_.pick({Scatter, Scatter, Scatter, Group, Group, Reduction, Reduction});
    rules_.may_race = order == Order::Lockstep && dice_.percent(50);
    if (compiler == Compiler::Brcc)
      follow_brcc();
    else
      choose_profile();
    scope_.manner.is_for_card = compiler != Compiler::Lowering;
  }

  Case generate() && {
    for (int count = dice_.pick({0, 1, 1, 2}); count > 0; --count)
      add_struct();
    scope_.names.push_back({.text = "n", .type = int_type, .uniform = true});
    Phrase kernel;
    if (dice_.percent(is_for_brcc() ? 0 : 33)) {
      Idiom idiom = random_idiom(dice_, scope_);
      kernel = std::move(idiom.kernel);
      case_.domain = idiom.domain;
      case_.is_regular = true;
    } else {
      kernel = free_kernel();
    }
    case_.program = {"@@", {sequence(definitions_), std::move(kernel)}};
    return std::move(case_);
  }

private:
  bool is_for_brcc() const { return scope_.manner.is_for_brcc; }

  /// Whether to use, so many times in a hundred, a construct of Stanford's that brcc refuses.
  bool sometimes_beyond_brcc(unsigned percent) { return !is_for_brcc() && dice_.percent(percent); }

  /// For a parameter. The kernel sees floats either way.
  std::string stored_name(const Type& type) {
    const auto* numeric = std::get_if<Numeric>(&type);
    if (!numeric || numeric->scalar != Scalar::Float || scope_.manner.is_for_card ||
        !sometimes_beyond_brcc(20))
      return to_string(type);
    return to_string(Numeric{dice_.pick({Scalar::UChar, Scalar::UShort}), numeric->width, true});
  }

  /// For where brcc takes no struct.
  Type plain_type(unsigned percent_struct = 25) {
    return scope_.random_type(dice_, is_for_brcc() ? 0 : percent_struct);
  }

  void follow_brcc() {
    scope_.manner = {.has_quirks = true, .is_for_brcc = true};
    case_.profile.sdk = *std::ranges::find(all_sdks(), "1.4", &Sdk::name);
    case_.profile.weak_types = true;
  }

  void choose_profile() {
    const unsigned choice = dice_.below(100);
    scope_.manner = {.is_old = choice < 12, .has_quirks = choice >= 80};
    case_.dialect.declarations_first = scope_.manner.is_old;
    if (dice_.percent(15))
      case_.profile.sdk = *std::ranges::find(all_sdks(), "stanford", &Sdk::name);
    if (scope_.manner.has_quirks)
      for (const QuirkInfo& known : all_quirks())
        case_.profile.switch_quirk(known.quirk, dice_.percent(60));
    if (dice_.percent(40))
      case_.profile.chip.wavefront = 32;
  }

  Phrase free_kernel() {
    case_.domain = random_domain(dice_);
    if (is_for_brcc() && volume(case_.domain.extent) > 4000) // Only folding needs so many.
      case_.domain.extent = {form_ == Form::Map ? 8200U : 70U, 1, 1};
    if (form_ == Form::Group || form_ == Form::Reduction)
      case_.domain.origin = {};
    add_constants();
    if (form_ == Form::Reduction) {
      add_reduction();
      if (sometimes_beyond_brcc(30))
        add_gathers();
    } else {
      add_inputs();
      add_gathers();
      if (form_ == Form::Map || (form_ == Form::Scatter && dice_.percent(30)))
        add_outputs();
      if (form_ != Form::Map)
        add_scatter();
      else if (!scope_.manner.is_for_card && dice_.percent(15))
        add_vouts();
      rules_.discards =
          (!scope_.manner.is_for_card || form_ != Form::Group) && sometimes_beyond_brcc(15);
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
    return {fmt::format("{} void test(int n@) {{\n@@@}}\n", heading_),
            {sequence(parameters_), shared, body, ending}};
  }

  void add_struct() {
    Struct& type = structs_.emplace_back(Struct{fmt::format("S{}", structs_.size())});
    std::string fields;
    for (int i = dice_.between(1, 3); i-- > 0;) {
      type.fields.push_back({fmt::format("m{}", i), plain_type()});
      fields += fmt::format(" {} m{};", to_string(type.fields.back().type), i);
    }
    definitions_.push_back(
        removable(fmt::format("typedef struct {}{{{} }} {};\n",
                              is_for_brcc() ? type.name + "Tag " : "", fields, type.name)));
    scope_.structs.push_back(&type);
  }

  void add_parameter(const std::string& text) { parameters_.push_back(removable(", " + text)); }

  void add_stream(std::string_view role, const std::string& name, const Type& type,
                  const std::string& spelling = {}) {
    add_parameter(
        fmt::format("{}{} {}<>", role, spelling.empty() ? stored_name(type) : spelling, name));
    scope_.declare({.text = name, .type = type, .assignable = !role.empty()});
  }

  void add_constants() {
    for (int i = dice_.between(1, 3); i-- > 0;) {
      const Named<Type> constant{.text = fmt::format("c{}", i),
                                 .type = i == 0 ? float_type : plain_type(),
                                 .uniform = true};
      add_parameter(stored_name(constant.type) + ' ' + constant.text);
      scope_.declare(constant);
    }
  }

  void add_inputs() {
    for (int i = dice_.between(1, 3); i-- > 0;)
      add_stream("", fmt::format("i{}", i), scope_.random_type(dice_));
    scope_.positions.push_back({"(indexof i0)", {Scalar::Float, 4}});
  }

  void add_gathers() {
    for (int i = dice_.between(0, 2); i-- > 0;) {
      Array array{fmt::format("g{}", i), scope_.random_type(dice_),
                  dice_.pick({1U, 1U, 2U, 2U, 3U})};
      if (sometimes_beyond_brcc(12))
        array.rank = 4;
      const bool is_sized = dice_.percent(20);
      // The card checks no index of a constant array. No two constant buffers have the same size,
      // for ShaderKernel::has_shuffled_buffers().
      if (is_sized && is_for_brcc()) {
        array.type = plain_type();
        if (array.type == Type(Numeric{Scalar::Double, 2})) // brcc gives it two slots.
          array.type = Numeric{Scalar::Double};
        array.bound = std::array{31, 6, 4}[array.rank - 1] + i;
      }
      const unsigned length = array.rank == 4 ? 3 : 5; // Structs must fit a constant buffer too.
      const std::string size = is_sized ? std::to_string(is_for_brcc() ? array.bound : length) : "";
      const std::string declaration =
          fmt::format("{} {}{}", stored_name(array.type), array.name, brackets(array.rank, size));
      add_parameter(declaration);
      scope_.arrays.push_back(array);
      if (array.bound == 0)
        passable_ = {array, declaration};
    }
  }

  void add_outputs() {
    add_stream("out ", "o", scope_.random_type(dice_));
    scope_.positions.push_back({"indexof(o)", {Scalar::Float, 4}});
  }

  void add_vouts() {
    for (int i = dice_.between(1, 2); i-- > 0;) {
      const Name output{fmt::format("k{}", i), {Scalar::Float, 1 + dice_.below(4)}};
      add_stream(dice_.pick({"vout[1] ", "vout[2] ", "vout[] "}), output.text, output.type,
                 to_string(output.type));
      rules_.vouts.push_back(output);
    }
  }

  void add_scatter() {
    Array array{"s", plain_type(scope_.manner.is_for_card ? 0 : 45), dice_.pick({1U, 2U, 2U, 3U})};
    // Read back from brcc's g[], these are not what a stream of them would hold.
    const auto* element = std::get_if<Numeric>(&array.type);
    const bool is_unreadable =
        is_for_brcc() && (element->scalar < Scalar::Int || *element == Numeric{Scalar::Double, 2});
    if (form_ == Form::Scatter && !is_unreadable && dice_.percent(20)) {
      array.rank = 3;
      array.only_subscript = "[instance().z][instance().y][instance().x]";
    }
    if (scope_.manner.is_for_card && array.rank > 1 && array.only_subscript.empty())
      array.bound = 80; // It may miss the array, but its flat index must not overflow.
    rules_.reads_scatter = !array.only_subscript.empty() || (rules_.may_race && dice_.percent(70));
    if (rules_.reads_scatter)
      scope_.arrays.push_back(array);
    add_parameter(fmt::format("out {} s{}", stored_name(array.type), brackets(array.rank)));
    rules_.scatter = array;
  }

  /// Returns the declaration of the shared array.
  std::string add_group() {
    const unsigned size = dice_.pick({1U, 7U, 16U, 32U, 64U, 64U, 96U, 128U, 256U, 1024U});
    const Numeric type{dice_.pick({Scalar::Float, Scalar::Int, Scalar::UInt}), 4};
    SharedArray shared{{"lds", type}, std::min(dice_.pick({1U, 1U, 2U, 4U}), 1024 / size)};
    if (is_for_brcc())
      shared.array.bound = size * shared.slots;
    heading_ = fmt::format("Attribute[GroupSize({}, 1, 1)]\nkernel", size);
    rules_.shared = shared;
    scope_.arrays.push_back(shared.array);
    // On the card only its x has a meaning.
    scope_.positions.push_back(
        {is_for_brcc() ? "int4(instanceInGroup().x, 0, 0, 0)" : "instanceInGroup()",
         {Scalar::Int, 4}});
    // brcc declares shared memory only to a kernel that asks for its place in the group.
    return fmt::format("shared {} lds[{}];\n{}", to_string(type), size * shared.slots,
                       is_for_brcc() ? "int member = instanceInGroup().x;\n" : "");
  }

  void add_reduction() {
    heading_ = "reduce";
    reduced_ = scope_.random_type(dice_, 40);
    const std::string spelling = stored_name(*reduced_);
    add_stream("", "i", *reduced_, spelling);
    add_stream("reduce ", "r", *reduced_, spelling);
  }

  /// Each takes `n` first, as the main kernel does.
  void add_sub_kernel() {
    SubKernel callee{fmt::format("f{}", scope_.sub_kernels.size()), plain_type(35)};
    Scope inner{.manner = scope_.manner, .structs = scope_.structs};
    inner.names.push_back({.text = "n", .type = int_type});
    std::string parameters = "int n";
    const bool has_result = dice_.percent(65); // Otherwise it could be launched, on constants.
    for (int i = dice_.between(1, 3); i-- > 0;) {
      callee.parameters.push_back(plain_type());
      parameters += fmt::format(", {} p{}", to_string(callee.parameters.back()), i);
      inner.declare({fmt::format("p{}", i), callee.parameters.back(),
                     /*assignable=*/has_result && !is_for_brcc()});
    }
    if (passable_ && dice_.percent(40)) {
      callee.gather = passable_->array;
      inner.arrays.push_back(passable_->array);
      parameters += ", " + passable_->declaration;
    }
    if (form_ != Form::Reduction && !is_for_brcc() && dice_.percent(25)) {
      callee.is_uniform = false;
      inner.positions.push_back({"instance()", {Scalar::Int, 4}});
    }
    for (const SubKernel& earlier : scope_.sub_kernels)
      if ((!earlier.gather || callee.gather) && (earlier.is_uniform || !callee.is_uniform))
        inner.sub_kernels.push_back(earlier);
    Rules rules{.result = callee.result, .discards = rules_.discards && !callee.is_uniform};
    if (!has_result) {
      callee.output = std::exchange(rules.result, std::nullopt);
      if (!is_for_brcc()) // brcc does not copy it in.
        inner.declare({"q", callee.result, /*assignable=*/true});
      parameters +=
          fmt::format(", out {} q{}", to_string(callee.result), is_for_brcc() ? "<>" : "");
    }
    const char* ending = !callee.output ? "return"
                         : std::holds_alternative<Numeric>(callee.result) && !is_for_brcc() ? "q +="
                                                                                            : "q =";
    definitions_.push_back(
        removable(fmt::format("kernel {} {}({}) {{\n@{} @;\n}}\n",
                              callee.output ? "void" : to_string(callee.result), callee.name,
                              parameters, ending),
                  {Statements(dice_, inner, rules, dice_.between(0, 3)).body(),
                   has_result ? Expressions(dice_, inner).storable(callee.result, 2)
                              : Expressions(dice_, inner).any(callee.result, 2)}));
    scope_.sub_kernels.push_back(callee);
  }

  /// Statements that store the variables where the comparison sees them.
  Phrase show(const std::vector<Name>& locals) {
    Expressions expressions(dice_, scope_);
    std::vector<Phrase> lines;
    for (const Name& local : locals) {
      const auto into_field_of = [&](const std::string& place, const Type& type, const char* op) {
        const Leaf field = dice_.pick(leaves(type));
        return removable(fmt::format("{}{} {} @;\n", place, field.path, op),
                         {expressions.convert({.text = local.text}, local.type, field.type)});
      };
      if (reduced_) {
        if (dice_.percent(40))
          lines.push_back(into_field_of("r", *reduced_, "+="));
      } else if (form_ == Form::Map) {
        add_parameter(fmt::format("out {} o{}<>", to_string(local.type), lines.size()));
        lines.push_back(removable(fmt::format("o{} = {};\n", lines.size(), local.text)));
      } else if (const Array& s = *rules_.scatter; !s.only_subscript.empty()) {
        lines.push_back(into_field_of('s' + s.only_subscript, s.type, "+="));
      } else {
        const char* rows[] = {"", "[instance().y]", "[instance().z][instance().y]"};
        const std::string element = fmt::format("s{}[{} * instance().x + {}]", rows[s.rank - 1],
                                                locals.size(), lines.size());
        lines.push_back(into_field_of(element, s.type, "="));
      }
    }
    if (reduced_) // Mostly a step that does not commute, so that the order of the fold shows.
      for (const Leaf& field : leaves(*reduced_))
        lines.push_back(removable(
            fmt::format(fmt::runtime(dice_.pick({"r{0} += i{0};\n", "r{0} = i{0} - r{0};\n",
                                                 "r{0} = r{0} * 3 + i{0};\n"})),
                        field.path)));
    return sequence(std::move(lines));
  }

  /// A gather array that a sub-kernel can be given.
  struct Passable {
    Array array;
    std::string declaration;
  };

  Dice dice_;
  Case case_;
  Form form_;
  std::deque<Struct> structs_;
  Scope scope_;
  Rules rules_;
  std::string heading_ = "kernel";
  std::vector<Phrase> definitions_, parameters_;
  std::optional<Passable> passable_;
  std::optional<Type> reduced_;
};

} // namespace

Case generate(std::uint64_t seed, Order order) {
  return Generator(seed, order, Compiler::Lowering).generate();
}

Case generate_for_brcc(std::uint64_t seed) {
  return Generator(seed, Order::Any, Compiler::Brcc).generate();
}

Case generate_for_il(std::uint64_t seed) {
  Case trial = Generator(seed, Order::Any, Compiler::Emitter).generate();
  trial.profile.switch_quirk(Quirk::PaddingInstances, false); // It needs the runtime.
  return trial;
}

} // namespace brooksim::fuzz
