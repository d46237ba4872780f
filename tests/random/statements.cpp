// A statement is chosen by weight, among those that its place allows.
#include "tests/random/statements.h"

#include <fmt/format.h>

namespace brooksim::fuzz {
namespace {

constexpr const char* statement_sort = "statement";

Phrase line(const std::string& text, std::vector<Phrase> parts = {}) {
  return removable(text + '\n', std::move(parts), statement_sort);
}

} // namespace

std::string Statements::new_name() { return fmt::format("v{}", variables_++); }

Phrase Statements::body() {
  std::vector<Phrase> parts;
  // Each variable of a launched kernel becomes an output, and nine of those need a second pass.
  const int declarations = scope_.manner.is_for_card ? dice_.pick({2, 3, 3, 4, 8})
                           : scope_.manner.is_old    ? 4
                                                     : 2;
  for (int count = declarations; count > 0; --count)
    parts.push_back(declaration());
  while (budget_ > 0)
    parts.push_back(statement({}));
  return sequence(std::move(parts));
}

Phrase Statements::block(Place place) {
  ++place.depth;
  const std::size_t outer_names = scope_.names.size(), outer_records = scope_.records.size();
  std::vector<Phrase> parts;
  if (dice_.percent(15))
    parts.push_back(declaration());
  for (int count = dice_.between(1, 3); count > 0; --count)
    parts.push_back(statement(place));
  scope_.names.resize(outer_names);
  scope_.records.resize(outer_records);
  return sequence(std::move(parts), statement_sort);
}

Phrase Statements::statement(Place place) {
  const bool may_nest = --budget_ > 0 && place.depth < 3;
  if (rules_.shared && (place.converged || rules_.may_race) && dice_.percent(20))
    return shared_store();
  if (rules_.shared && place.converged && may_nest && dice_.percent(35))
    return exchange(place);
  if (rules_.scatter && dice_.percent(15))
    return store(*rules_.scatter, rules_.reads_scatter);
  if (!rules_.vouts.empty() && dice_.percent(30))
    return push();
  if (rules_.discards && dice_.percent(12))
    return line("if (@ && @) discard;", {expressions_.condition(1), expressions_.condition(1)});
  if (dice_.percent(place.in_loop ? 18 : 3))
    return jump(place);

  const unsigned choice = dice_.below(100);
  if (choice < 18 && may_nest)
    return branch(place);
  if (choice < 34 && may_nest)
    return loop(place);
  if (choice >= 34 && choice < 44)
    if (std::optional<Phrase> phrase = call())
      return *phrase;
  return choice >= 80 && !scope_.manner.declares_first() ? declaration() : assignment();
}

Phrase Statements::declaration() {
  const std::string name = new_name();
  const Numeric index_type = dice_.pick({int_type, float_type});
  const bool is_index = dice_.percent(30);
  const Type type =
      is_index ? index_type : scope_.random_type(dice_, scope_.manner.is_for_brcc ? 0 : 25);
  Phrase result = line(fmt::format("{} {};", to_string(type), name));
  if (dice_.percent(95) || scope_.manner.is_for_brcc) {
    Expressions from = dice_.percent(15) ? expressions_.uniform() : expressions_;
    result = line(fmt::format("{} {} = @;", to_string(type), name),
                  {is_index ? from.index(index_type, 2) : from.initializer(type, 2)});
  }
  scope_.declare({.text = name, .type = type, .assignable = true});
  return result;
}

Phrase Statements::assignment() {
  for (const Record& whole : scope_.records)
    if (whole.assignable && dice_.percent(12))
      return line(whole.text + " = @;", {expressions_.any(whole.type, 2)});

  const Name target = expressions_.target();
  if (target.type.width > 1 && !scope_.manner.is_for_brcc && dice_.percent(10)) {
    const std::string op = expressions_.assignment_operator(target.type.scalar);
    return line(
        fmt::format("{}[@] {} @;", target.text, op),
        {expressions_.computed_component(), expressions_.any(Numeric{target.type.scalar}, 2)});
  }
  if (target.type.scalar == Scalar::Float && !scope_.manner.is_for_brcc && dice_.percent(4))
    return line(fmt::format("sincos(@, {0}, {0});", target.text),
                {expressions_.any(target.type, 2)});
  if (dice_.percent(8))
    return line(target.text + dice_.pick({"++;", "--;"}));
  const std::string op = expressions_.assignment_operator(target.type.scalar);
  const std::string text = fmt::format("{} {} @;", target.text, op);
  const int depth = dice_.between(1, 3);
  Expressions from = dice_.percent(15) ? expressions_.uniform() : expressions_;
  if ((target.type == int_type || target.type == float_type) && dice_.percent(25))
    return line(text, {from.index(target.type, 1)});
  if (op == "=")
    return line(text, {from.storable(target.type, depth)});
  const bool is_choosy = scope_.manner.is_for_brcc && target.type.scalar < Scalar::Int;
  const bool may_mix = op.find_first_of("+-*/") == 0 && !is_choosy && dice_.percent(20);
  return line(text,
              {from.any(may_mix ? Numeric{random_numeric(dice_).scalar} : target.type, depth)});
}

Phrase Statements::branch(Place place) {
  place.converged = false;
  const unsigned choice = dice_.below(100);
  if (choice < 50)
    return line("if @ {\n@}", {expressions_.condition(2), block(place)});
  if (choice < 90)
    return line("if @ {\n@} else {\n@}", {expressions_.condition(2), block(place), block(place)});
  // In brcc 1.4, `continue` after `else if` skips the step of a `for`, which may then never end.
  place.may_continue = place.may_continue && !scope_.manner.is_for_brcc;
  return line("if @ {\n@} else if @ {\n@} else {\n@}",
              {expressions_.condition(2), block(place), expressions_.condition(1), block(place),
               block(place)});
}

Phrase Statements::loop(Place place) {
  const bool uniform = dice_.percent(50);
  const bool is_float = dice_.percent(25);
  const std::string counter = new_name();
  const int start = dice_.pick({0, 0, 0, 1, -2});
  const Phrase bound = dice_.percent(20)   ? Phrase{.text = "3"}
                       : uniform           ? expressions_.uniform().any(int_type, 1)
                       : dice_.percent(50) ? expressions_.index(int_type, 1)
                                           : expressions_.any(int_type, 2);
  const std::string test = fmt::format("{} < (@ & 3) + {}", counter, dice_.below(3));
  const std::string step =
      counter +
      " += " + (is_float ? dice_.pick({"1.0f", "1.0f", "0.75f"}) : dice_.pick({"1", "2"}));

  // A loop that is to hold barriers gives up `break` and `continue`.
  place.converged = place.converged && uniform && rules_.shared;
  place.in_loop = !place.converged;
  scope_.names.push_back(
      {.text = counter, .type = is_float ? float_type : int_type, .uniform = uniform});
  Phrase body = block(place);
  if (!scope_.arrays.empty() && dice_.percent(40))
    body = sequence({body, strided_load(scope_.names.back())}, statement_sort);
  scope_.names.pop_back();

  // The braces around a body let it begin with a declaration in every dialect.
  const std::string declare = fmt::format("{} {} = {}", is_float ? "float" : "int", counter, start);
  const auto with_counter = [&](const std::string& text, std::vector<Phrase> parts) {
    return line("{\n" + declare + ";\n" + text + "\n}", std::move(parts));
  };
  switch (dice_.below(6)) {
  case 0:
    return with_counter(fmt::format("while ({}) {{\n{};\n{{\n@}}\n}}", test, step), {bound, body});
  case 1: // In brcc 1.4, `continue` skips the test of a `do`.
    return with_counter(
        fmt::format("do {{\n{};\nif ({} > 9) break;\n{{\n@}}\n}} while ({});", step, counter, test),
        {body, bound});
  case 2:
    return with_counter(fmt::format("{} {{\nif (!({})) break;\n{};\n{{\n@}}\n}}",
                                    scope_.manner.is_for_brcc ? "while (1)" : "for (;;)", test,
                                    step),
                        {bound, body});
  default:
    if (scope_.manner.declares_first())
      return with_counter(fmt::format("for (; {}; {}) {{\n@}}", test, step), {bound, body});
    return line(fmt::format("for ({}; {}; {}) {{\n@}}", declare, test, step), {bound, body});
  }
}

/// Instances hand each other values, now and then under a branch that they all take together.
Phrase Statements::exchange(Place place) {
  if (dice_.percent(25))
    return line("if @ {\n@} else {\n@}",
                {expressions_.uniform().condition(1), block(place), block(place)});
  const Array& array = rules_.shared->array;
  const Name target = expressions_.target();
  Phrase element{fmt::format("(({})@)", to_string(array.type)), {expressions_.subscript(array, 1)}};
  Phrase load = line(target.text + " += @;",
                     {expressions_.convert(std::move(element), array.type, target.type)});
  return sequence({shared_store(), std::move(load)}, statement_sort);
}

/// Steps through an array, mostly inside it, as the loops do that engines work hardest on.
Phrase Statements::strided_load(const Name& counter) {
  const Array array = dice_.pick(scope_.arrays);
  const Name target = expressions_.target();
  if (array.bound > 0)
    return assignment();
  Phrase element{.text = array.name + array.only_subscript};
  for (unsigned axis = array.only_subscript.empty() ? array.rank : 0; axis-- > 0;) {
    element.text += fmt::format(
        fmt::runtime(axis > 0 ? dice_.pick({"[{}]", "[0]", "[1]"})
                              : dice_.pick({"[{} + @]", "[@ - {}]", "[2 * {} + @]", "[{} * @]"})),
        counter.text);
  }
  if (array.only_subscript.empty())
    element.parts.push_back(expressions_.index(int_type, 0));
  return line(target.text + " += @;", {expressions_.convert(element, array.type, target.type)});
}

Phrase Statements::jump(Place place) {
  if (place.in_loop && dice_.percent(85))
    return line(dice_.pick({"if @ break;", place.may_continue ? "if @ continue;" : "if @ break;"}),
                {expressions_.condition(1)});
  if (rules_.result)
    return line("if @ return @;",
                {expressions_.condition(1), expressions_.storable(*rules_.result, 2)});
  // Few instances leave the kernel early, or little of it would be tested.
  return line("if (@ && @) return;", {expressions_.condition(1), expressions_.condition(1)});
}

/// Of a sub-kernel with an `out` parameter.
std::optional<Phrase> Statements::call() {
  for (const SubKernel& callee : scope_.sub_kernels) {
    if (!callee.output)
      continue;
    const Name target = expressions_.target();
    if (*callee.output == Type(target.type))
      return line(fmt::format("{}(n, @, {});", callee.name, target.text),
                  {expressions_.arguments(callee, 2)});
    const std::string name = new_name();
    return line(fmt::format("{{\n{0} {1};\n{2}(n, @, {1});\n{3} += @;\n}}",
                            to_string(*callee.output), name, callee.name, target.text),
                {expressions_.arguments(callee, 2),
                 expressions_.convert({.text = name}, *callee.output, target.type)});
  }
  return std::nullopt;
}

/// To a whole element, a field, or some components.
Phrase Statements::store(const Array& array, bool may_read) {
  Phrase element = expressions_.subscript(array, 2);
  if (dice_.percent(40))
    return line("@ = @;", {std::move(element), expressions_.storable(array.type, 2)});
  const Leaf field = dice_.pick(leaves(array.type));
  const Name target = expressions_.mask({.text = '@' + field.path, .type = field.type});
  if (may_read && (!scope_.manner.is_for_brcc || field.type.width == 1) && dice_.percent(15))
    return line(target.text + dice_.pick({"++;", "--;"}), {std::move(element)});
  const std::string op = may_read ? expressions_.assignment_operator(field.type.scalar) : "=";
  return line(fmt::format("{} {} @;", target.text, op),
              {std::move(element), expressions_.any(target.type, 2)});
}

Phrase Statements::push() {
  const Name output = dice_.pick(rules_.vouts);
  return line(fmt::format("{{\n{0} = @;\npush({0});\n}}", output.text),
              {expressions_.storable(output.type, 2)});
}

Phrase Statements::shared_store() {
  const auto& [array, slots] = *rules_.shared;
  if (rules_.may_race && dice_.percent(50))
    return dice_.percent(25) || scope_.manner.has_quirks ? line("syncGroup();")
                                                         : store(array, true);
  // Between these barriers each instance writes a slot of its own, and none reads.
  return line(fmt::format("{{\n{} next = @;\nsyncGroup();\n"
                          "{}[{} * instanceInGroup().x + {}] = next;\nsyncGroup();\n}}",
                          to_string(array.type), array.name, slots, dice_.below(slots)),
              {expressions_.any(array.type, 2)});
}

} // namespace brooksim::fuzz
