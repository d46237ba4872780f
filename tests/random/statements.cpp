// A statement is chosen by weight, among those that its place allows.
#include "tests/random/statements.h"

#include <fmt/core.h>

namespace brooksim::fuzz {
namespace {

constexpr const char* statement_sort = "statement";

Phrase line(const std::string& text, std::vector<Phrase> parts = {}) {
  return removable(text + '\n', std::move(parts), statement_sort);
}

} // namespace

Phrase Statements::body() {
  std::vector<Phrase> parts{declaration(), declaration()};
  while (budget_ > 0)
    parts.push_back(statement({}));
  return sequence(std::move(parts));
}

Phrase Statements::block(Place place) {
  ++place.depth;
  const std::size_t outer_names = scope_.names.size();
  std::vector<Phrase> parts;
  for (int count = dice_.between(1, 3); count > 0; --count)
    parts.push_back(statement(place));
  scope_.names.resize(outer_names);
  return sequence(std::move(parts), statement_sort);
}

Phrase Statements::statement(Place place) {
  const bool may_nest = --budget_ > 0 && place.depth < 3;
  if (rules_.shared && (place.converged || rules_.may_race) && dice_.percent(20))
    return shared_store();
  if (rules_.scatter && dice_.percent(15))
    return store(*rules_.scatter, expressions_.subscript(*rules_.scatter, 2));
  if (dice_.percent(place.in_loop ? 18 : 3))
    return jump(place);

  const unsigned choice = dice_.below(100);
  if (choice < 18 && may_nest)
    return branch(place);
  if (choice < 34 && may_nest)
    return loop(place);
  if (choice >= 34 && choice < 42)
    if (std::optional<Phrase> phrase = call())
      return *phrase;
  return choice >= 80 ? declaration() : assignment();
}

Phrase Statements::declaration() {
  const bool is_index = dice_.percent(30);
  const Numeric type = is_index ? dice_.pick({int_type, float_type}) : random_type(dice_);
  const std::string name = fmt::format("v{}", variables_++);
  Phrase result = line(fmt::format("{} {};", to_string(type), name));
  if (dice_.percent(95)) {
    Expressions from = dice_.percent(15) ? expressions_.uniform() : expressions_;
    result = line(fmt::format("{} {} = @;", to_string(type), name),
                  {is_index ? from.index(type, 2) : from.any(type, 2)});
  }
  scope_.names.push_back({.text = name, .type = type, .assignable = true});
  return result;
}

std::vector<Name> Statements::assignable() const {
  std::vector<Name> found;
  for (const Name& name : scope_.names)
    if (name.assignable)
      found.push_back(name);
  return found;
}

/// Sometimes narrows the target to some of its components.
Name Statements::mask(Name target) {
  if (target.type.width == 1 || dice_.percent(65))
    return target;
  std::string unused = std::string("xyzw").substr(0, target.type.width);
  target.type.width = dice_.below(target.type.width) + 1;
  target.text += '.';
  for (unsigned i = 0; i < target.type.width; ++i) {
    const unsigned component = dice_.below(unused.size());
    target.text += unused[component];
    unused.erase(component, 1);
  }
  return target;
}

Phrase Statements::assignment() {
  const Name target = mask(dice_.pick(assignable()));
  if (dice_.percent(8))
    return line(target.text + dice_.pick({"++;", "--;"}));
  const char* op = dice_.pick({"=", "=", "=", "+=", "+=", "-=", "*=", "/="});
  if (is_integer(target.type.scalar) && dice_.percent(25))
    op = dice_.pick({"^=", "|=", "&=", "<<=", ">>=", "%="});
  const bool is_index = (target.type == int_type || target.type == float_type) && dice_.percent(25);
  Expressions from = dice_.percent(15) ? expressions_.uniform() : expressions_;
  return line(fmt::format("{} {} @;", target.text, op),
              {is_index ? from.index(target.type, 1) : from.any(target.type, dice_.between(1, 3))});
}

Phrase Statements::branch(Place place) {
  place.converged = false;
  if (dice_.percent(50))
    return line("if @ {\n@}", {expressions_.condition(2), block(place)});
  return line("if @ {\n@} else {\n@}", {expressions_.condition(2), block(place), block(place)});
}

Phrase Statements::loop(Place place) {
  const bool uniform = dice_.percent(50);
  const bool is_float = dice_.percent(25);
  const std::string counter = fmt::format("v{}", variables_++);
  const std::string type = is_float ? "float" : "int";
  const int start = dice_.pick({0, 0, 0, 1, -2});
  const Phrase bound = uniform             ? expressions_.uniform().any(int_type, 1)
                       : dice_.percent(50) ? expressions_.index(int_type, 1)
                                           : expressions_.any(int_type, 2);
  const std::string test = fmt::format("{} < (@ & 3) + {}", counter, dice_.below(3));

  // A loop that is to hold barriers gives up `break` and `continue`.
  place.converged = place.converged && uniform && rules_.shared;
  place.in_loop = !place.converged;
  scope_.names.push_back(
      {.text = counter, .type = is_float ? float_type : int_type, .uniform = uniform});
  Phrase body = block(place);
  if (!scope_.arrays.empty() && dice_.percent(40))
    body = sequence({body, strided_load(scope_.names.back())}, statement_sort);
  scope_.names.pop_back();

  const std::string declare = fmt::format("{} {} = {}", type, counter, start);
  switch (dice_.below(4)) {
  case 0:
    return line(fmt::format("{};\nwhile ({}) {{\n{}++;\n@}}", declare, test, counter),
                {bound, body});
  case 1:
    return line(fmt::format("{};\ndo {{\n{}++;\n@}} while ({});", declare, counter, test),
                {body, bound});
  default:
    return line(
        fmt::format("for ({}; {}; {} += {}) {{\n@}}", declare, test, counter,
                    is_float ? dice_.pick({"1.0f", "1.0f", "0.75f"}) : dice_.pick({"1", "1", "2"})),
        {bound, body});
  }
}

/// Steps through an array, mostly inside it, as the loops do that engines work hardest on.
Phrase Statements::strided_load(const Name& counter) {
  const Array array = dice_.pick(scope_.arrays);
  const Name target = dice_.pick(assignable());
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
    return line(dice_.pick({"if @ break;", "if @ continue;"}), {expressions_.condition(1)});
  if (rules_.result)
    return line("if @ return @;", {expressions_.condition(1), expressions_.any(*rules_.result, 2)});
  // Few instances leave the kernel early, or little of it would be tested.
  return line("if (@ && @) return;", {expressions_.condition(1), expressions_.condition(1)});
}

std::optional<Phrase> Statements::call() {
  for (const SubKernel& callee : scope_.sub_kernels) {
    if (!callee.output)
      continue;
    const std::string name = fmt::format("v{}", variables_++);
    Phrase result =
        line(fmt::format("{} {};\n{}(@, {});", to_string(*callee.output), name, callee.name, name),
             {expressions_.arguments(callee, 2)});
    scope_.names.push_back({.text = name, .type = *callee.output, .assignable = true});
    return result;
  }
  return std::nullopt;
}

Phrase Statements::store(const Array& array, Phrase element) {
  const Name target = mask({.text = "@", .type = array.type});
  return line(target.text + " = @;", {std::move(element), expressions_.any(target.type, 2)});
}

Phrase Statements::shared_store() {
  const auto& [array, slots] = *rules_.shared;
  if (rules_.may_race && dice_.percent(50))
    return dice_.percent(25) ? line("syncGroup();")
                             : store(array, expressions_.subscript(array, 2));
  // Between these barriers each instance writes a slot of its own, and none reads.
  return line(fmt::format("{{\n{} next = @;\nsyncGroup();\n"
                          "{}[{} * instanceInGroup().x + {}] = next;\nsyncGroup();\n}}",
                          to_string(array.type), array.name, slots, dice_.below(slots)),
              {expressions_.any(array.type, 2)});
}

} // namespace brooksim::fuzz
