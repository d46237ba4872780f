// Every operator and intrinsic, on every type that takes it, with awkward literals mixed in.
#include "tests/random/expressions.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::fuzz {
namespace {

Phrase typed(const Type& type, std::string text, std::vector<Phrase> parts = {}) {
  const std::string name = to_string(type);
  const std::string one = type == Type(int_type)                  ? "1"
                          : type == Type(float_type)              ? "1.0f"
                          : std::holds_alternative<Numeric>(type) ? fmt::format("(({})1)", name)
                                                                  : fmt::format("(({}){{}})", name);
  return {std::move(text), std::move(parts), name, one};
}

std::string list_of_holes(std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i)
    text += i == 0 ? "@" : ", @";
  return text;
}

std::string scalar_literal(Dice& dice, Scalar scalar) {
  const bool awkward = dice.percent(20);
  const int small = dice.between(-3, 9);
  if (scalar == Scalar::UInt)
    return awkward ? dice.pick({"0x80000000u", "0xffffffffu", "3000000000u", "0x9e3779b9"})
                   : fmt::format("{}u", small + 3);
  if (is_integer(scalar))
    return awkward ? dice.pick({"0", "31", "32", "33", "127", "0xff", "65535", "16777217", "017",
                                "'a'", "2147483647", "(-2147483648)", "((int)0x9e3779b9u)"})
                   : fmt::format("({})", small);
  if (!awkward)
    return fmt::format("({}.{}{})", small, dice.pick({"0", "0", "5", "25", "1", "7"}),
                       scalar == Scalar::Float ? "f" : "");
  if (scalar == Scalar::Float)
    return dice.pick({"0.0f", "(-0.0f)", "1e-40f", "1.17549435e-38f", "0.99999994f", "1e-20f",
                      "3.4e38f", "16777216.0f", "2147483648.0f", "(1.0f / 0.0f)", "(0.0f / 0.0f)"});
  return dice.pick({"0.0", "(-0.0)", "1e-310", "2.2250738585072014e-308", "0.9999999999999999",
                    "1.1754943e-38", "1e-160", "1.7e308", "(1.0 / 0.0)", "(0.0 / 0.0)"});
}

const char* operator_text(Dice& dice, bool on_integers, bool only_computes) {
  if (on_integers && dice.percent(45))
    return dice.pick({"(@ % @)", "(@ & @)", "(@ | @)", "(@ ^ @)", "(@ << @)", "(@ >> @)", "(~@)"});
  if (!only_computes && dice.percent(15))
    return dice.pick({"(@ < @)", "(@ <= @)", "(@ > @)", "(@ >= @)", "(@ == @)", "(@ != @)",
                      "(@ && @)", "(@ || @)", "(!@)", "(+@)"});
  return dice.pick(
      {"(@ + @)", "(@ + @)", "(@ - @)", "(@ * @)", "(@ * @)", "(@ / @)", "(@ * @ + @)", "(-@)"});
}

} // namespace

/// brcc converts no small integer to another, but by way of int.
Phrase Expressions::cast(Numeric type, Phrase value) const {
  if (const Numeric wide{Scalar::Int, type.width}; for_brcc_ && type.scalar < Scalar::Int)
    value = cast(wide, std::move(value));
  return typed(type, fmt::format("(({})@)", to_string(type)), {std::move(value)});
}

Expressions Expressions::uniform() const {
  Expressions result = *this;
  result.uniform_ = true;
  return result;
}

std::vector<Name> Expressions::names(std::optional<Scalar> scalar) const {
  std::vector<Name> found;
  for (const Name& name : scope_.names)
    if ((name.uniform || !uniform_) && (!scalar || name.type.scalar == scalar))
      found.push_back(name);
  return found;
}

std::vector<SubKernel> Expressions::functions() const {
  std::vector<SubKernel> found;
  for (const SubKernel& callee : scope_.sub_kernels)
    if (!callee.output && (callee.is_uniform || !uniform_))
      found.push_back(callee);
  return found;
}

Phrase Expressions::convert(Phrase value, const Type& type, Numeric to) {
  const Leaf part = dice_.pick(leaves(type));
  Numeric from = part.type;
  if (!part.path.empty())
    value = typed(from, '@' + part.path, {std::move(value)});
  if (dice_.percent(10)) // A cast may broadcast, cut short, or fill with zeros.
    return from == to ? value : cast(to, std::move(value));

  // There is no double4, so a vector is narrowed before its cast and widened after it.
  if (to.width > from.width && from.scalar != to.scalar) {
    from.scalar = to.scalar;
    value = cast(from, std::move(value));
  }
  if (for_brcc_ && from.width == 1)
    return from == to ? value : cast(to, std::move(value));
  if (from.width > 1 ? from.width != to.width || dice_.percent(15) : dice_.percent(3)) {
    std::string text = "(@).";
    for (unsigned i = 0; i < to.width; ++i)
      text += "xyzw"[dice_.below(from.width)];
    const bool widens = to.width > from.width;
    from.width = to.width;
    value = typed(from, text, {std::move(value)});
    if (for_brcc_ && widens) // Or Quirk::NestedSwizzle could read past the end of the vector.
      value = cast(from, std::move(value));
  }
  return from == to ? value : cast(to, std::move(value));
}

Phrase Expressions::literal(Numeric type) {
  if (type.width > 1)
    return construct(type, -1);
  const Numeric written = type.scalar < Scalar::Int ? int_type : type;
  return convert(typed(written, scalar_literal(dice_, type.scalar)), written, type);
}

Phrase Expressions::leaf(Numeric type) {
  std::vector<Name> choices = names(type.scalar);
  if (choices.empty() || dice_.percent(15))
    choices = names(std::nullopt);
  if (!uniform_ && !scope_.positions.empty() && dice_.percent(8))
    choices = scope_.positions;
  if (choices.empty() || dice_.percent(18))
    return literal(type);
  const Name name = dice_.pick(choices);
  return convert(typed(name.type, name.text), name.type, type);
}

/// Fills each hole of `text` with an operand.
Phrase Expressions::apply(Numeric type, std::string text, Numeric operands, int depth) {
  std::vector<Phrase> parts(std::ranges::count(text, '@'));
  std::ranges::generate(parts, [&] { return any(operands, depth - 1); });
  return typed(type, std::move(text), std::move(parts));
}

/// Of scalars, of shorter vectors, or of too few. With a negative depth, of literals.
Phrase Expressions::construct(Numeric type, int depth) {
  const unsigned given =
      type.width > 2 && !for_brcc_ && dice_.percent(8) ? type.width - 1 : type.width;
  std::vector<Phrase> parts;
  for (unsigned filled = 0; filled < given;) {
    const Numeric part{
        type.scalar, given - filled > 1 && given > 2 && !for_brcc_ && dice_.percent(20) ? 2U : 1U};
    parts.push_back(depth < 0 ? literal(part) : any(part, depth - 1));
    filled += part.width;
  }
  const std::string text = fmt::format("{}({})", to_string(type), list_of_holes(parts.size()));
  return typed(type, text, std::move(parts));
}

/// What it leaves out is zero.
Phrase Expressions::list(const Type& type, int depth) {
  std::vector<Phrase> parts;
  if (const auto* vector = std::get_if<Numeric>(&type)) {
    parts.resize(vector->width);
    std::ranges::generate(parts, [&] { return any(Numeric{vector->scalar, 1}, depth - 1); });
  } else {
    for (const Field& field : std::get<const Struct*>(type)->fields)
      parts.push_back(initializer(field.type, depth - 1));
  }
  if (parts.size() > 1 && dice_.percent(15))
    parts.pop_back();
  return {'{' + list_of_holes(parts.size()) + '}', std::move(parts)};
}

Phrase Expressions::operation(Numeric type, int depth) {
  const bool lacks_logic = for_brcc_ && type.scalar == Scalar::Double;
  return apply(type, operator_text(dice_, is_integer(type.scalar), lacks_logic), type, depth);
}

/// Its operands are of any types, and meet by the rules of the language.
Phrase Expressions::mixed_operation(Numeric type, int depth) {
  const Numeric left = random_numeric(dice_);
  Numeric right = random_numeric(dice_);
  if (for_brcc_ && left.scalar < Scalar::Int)
    right.scalar = std::max(right.scalar, Scalar::Int);
  const bool lacks_logic = for_brcc_ && std::max(left.scalar, right.scalar) == Scalar::Double;
  std::string text =
      operator_text(dice_, is_integer(left.scalar) && is_integer(right.scalar), lacks_logic);
  if (!for_brcc_ && dice_.percent(20))
    text = dice_.pick({"min(@, @)", "max(@, @)", "dot(@, @)", "fmod(@, @)", "(n ? @ : @)"});
  Phrase result{.text = text};
  for (int i = 0; i < std::ranges::count(text, '@'); ++i)
    result.parts.push_back(any(i == 0 ? left : right, depth - 1));
  return cast(type, std::move(result));
}

/// Two shifts of one value, whose counts mostly add up to 32.
Phrase Expressions::rotation(Numeric type) {
  const std::string word = flat_text(leaf(Numeric{Scalar::UInt, 1}));
  const unsigned count = dice_.below(33);
  const std::string text =
      fmt::format("({0} << {1} | {0} >> {2})", word, count, (dice_.percent(85) ? 32 : 33) - count);
  return cast(type, {.text = text});
}

/// brcc writes to the register of this operand, so it must not be a literal or in a constant array.
Phrase Expressions::operand_of_abs(Numeric type, int depth) {
  for (const Name& name : names(type.scalar))
    if (name.type == type && name.assignable && dice_.percent(40))
      return {.text = name.text};
  return {.text = "(" + to_string(type) + ")@", .parts = {any(type, depth)}};
}

Phrase Expressions::intrinsic(Numeric type, int depth) {
  if (type.width == 1 && dice_.percent(20)) {
    Numeric vector{type.scalar, 1 + dice_.below(widest(type.scalar))};
    if (for_brcc_)
      vector.width = std::max(vector.width, 2U);
    return cast(type, apply(type, dice_.pick({"dot(@, @)", "dot(@, @)", "any(@)", "all(@)"}),
                            vector, depth));
  }
  const char* text = dice_.pick({"min(@, @)", "max(@, @)", "sign(@)", "abs(@)"});
  if (for_brcc_ && is_integer(type.scalar)) {
    // sign gives a float, on which brcc fails to do what only integers can.
    text = dice_.pick({"min(@, @)", "max(@, @)", "sign(@)", "(sign(@) * @)"});
    if (type.scalar == Scalar::Int && dice_.percent(40))
      return typed(type, "abs(@)", {operand_of_abs(type, depth - 1)});
    return cast(type, apply(type, text, type, depth));
  }
  if (dice_.percent(is_integer(type.scalar) ? 15 : 75))
    text = dice_.pick({"floor(@)",       "floor(@)",       "frac(@)",       "round(@)",
                       "fmod(@, @)",     "clamp(@, @, @)", "lerp(@, @, @)", "sqrt(@)",
                       "sqrt(abs(@))",   "rsqrt(@)",       "exp(@)",        "log(abs(@))",
                       "pow(abs(@), @)", "sin(@)",         "cos(@)",        "asin(frac(@))",
                       "acos(@)",        "isnan(@)",       "isinf(@)",      "isfinite(@)"});
  if (type.width > 1 && dice_.percent(8))
    text = "normalize(@)";
  if (type.width == 3 && dice_.percent(20))
    text = "cross(@, @)";
  Phrase result = apply(type, text, type, depth);
  // Quirk::PastedCast leaves an argument a double, which only some intrinsics of scalars survive.
  const bool survives = type.width == 1 && result.parts.size() == 1 && result.text != "abs(@)";
  if (for_brcc_ && type.scalar == Scalar::Double && (!survives || result.text.ends_with("))")))
    for (Phrase& argument : result.parts)
      argument = {"(" + to_string(type) + ")@", {argument}};
  if (!is_integer(type.scalar))
    return result;
  result.sort.clear(); // It may be a float.
  return cast(type, std::move(result));
}

Phrase Expressions::cg_function(Numeric type, int depth) {
  const Numeric floats{Scalar::Float, type.width};
  if (dice_.percent(12)) {
    const Numeric vector{Scalar::Float, 1 + dice_.below(4)};
    return cast(type,
                apply(float_type, dice_.pick({"length(@)", "distance(@, @)"}), vector, depth));
  }
  if (dice_.percent(5))
    return cast(type, apply({Scalar::Float, 4}, "lit(@, @, @)", float_type, depth));
  const char* text =
      dice_.pick({"atan(@)", "atan2(@, @)", "ceil(@)", "cosh(@)", "degrees(@)", "exp2(@)", "frc(@)",
                  "ldexp(@, @)", "log10(abs(@))", "log2(abs(@))", "radians(@)", "reflect(@, @)",
                  "refract(@, @, 0.75f)", "saturate(@)", "sinh(@)", "smoothstep(@, @, @)",
                  "step(@, @)", "tan(@)", "tanh(@)"});
  return cast(type, apply(floats, text, floats, depth));
}

/// It is never a literal, which would have to be in range.
Phrase Expressions::computed_component() {
  return {"+@", {index(dice_.pick({int_type, float_type}), 1)}};
}

Phrase Expressions::component(Numeric type, int depth) {
  const Numeric vector{type.scalar, 2 + dice_.below(widest(type.scalar) - 1)};
  const Phrase index =
      dice_.percent(30) ? Phrase{std::to_string(dice_.below(vector.width))} : computed_component();
  return cast(type, {"(+@)[@]", {any(vector, depth - 1), index}});
}

Phrase Expressions::choice(const Type& type, int depth) {
  const auto* vector = std::get_if<Numeric>(&type);
  // What brcc makes of a choice between doubles is unfit for any use but a cast, if it is scalar.
  if (for_brcc_ && vector->scalar == Scalar::Double)
    return vector->width > 1
               ? leaf(*vector)
               : cast(*vector,
                      {"(@ ? (double)@ : (double)@)",
                       {condition(depth - 1), any(type, depth - 1), any(type, depth - 1)}});
  const bool by_component = !for_brcc_ && vector && dice_.percent(30);
  return typed(type, "(@ ? @ : @)",
               {by_component ? apply(*vector, "(@ < @)", *vector, depth) : condition(depth - 1),
                any(type, depth - 1), any(type, depth - 1)});
}

Name Expressions::target() {
  std::vector<Name> found;
  for (const Name& name : scope_.names)
    if (name.assignable)
      found.push_back(name);
  return mask(dice_.pick(found));
}

Name Expressions::mask(Name target) {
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

std::string Expressions::assignment_operator(Scalar scalar) {
  if (is_integer(scalar) && dice_.percent(30))
    return dice_.pick({"^=", "|=", "&=", "<<=", ">>=", "%="});
  return dice_.pick({"=", "=", "=", "+=", "+=", "-=", "*=", "/="});
}

/// Brook+ evaluates all operands, left to right, so these have one meaning wherever they stand.
Phrase Expressions::side_effect(Numeric type, int depth) {
  const Name place = target();
  Phrase effect =
      dice_.percent(50)
          ? typed(place.type,
                  fmt::format(fmt::runtime(dice_.pick({"({}++)", "({}--)", "(++{})", "(--{})"})),
                              place.text))
          : apply(place.type,
                  fmt::format("({} {} @)", place.text, assignment_operator(place.type.scalar)),
                  place.type, depth);
  if (for_brcc_)
    effect = place.type.width > 1 ? cast(place.type, std::move(effect)) : effect;
  else if (dice_.percent(30))
    return typed(type, "(@, @)", {std::move(effect), any(type, depth - 1)});
  return convert(std::move(effect), place.type, type);
}

Phrase Expressions::arguments(const SubKernel& callee, int depth) {
  Phrase list{.text = list_of_holes(callee.parameters.size())};
  for (const Type& parameter : callee.parameters)
    list.parts.push_back(for_brcc_ ? any(parameter, depth) : storable(parameter, depth));
  if (callee.gather)
    list.text += ", " + callee.gather->name;
  return list;
}

Phrase Expressions::call(const SubKernel& callee, int depth) {
  return typed(callee.result, callee.name + "(n, @)", {arguments(callee, depth - 1)});
}

Phrase Expressions::numeric(Numeric type, int depth) {
  if (depth <= 0 || dice_.percent(12))
    return leaf(type);
  if (!uniform_ && dice_.percent(5))
    return uniform().any(type, depth);
  if (!uniform_ && std::ranges::any_of(scope_.names, &Name::assignable) && dice_.percent(4))
    return side_effect(type, depth);
  if (!scope_.structs.empty() && !for_brcc_ && dice_.percent(4)) {
    const Struct* whole = dice_.pick(scope_.structs);
    return convert(record(whole, depth), whole, type);
  }

  if (!for_brcc_ && dice_.percent(type.scalar == Scalar::Float ? 6 : 1))
    return cg_function(type, depth);
  if (!for_brcc_ && dice_.percent(2))
    return component(type, depth);

  const unsigned pick = dice_.below(100);
  if (pick < 14 && !scope_.arrays.empty()) {
    const Array array = dice_.pick(scope_.arrays);
    Phrase element = typed(array.type, "@", {subscript(array, depth - 1)});
    // brcc takes an element of shared memory for a float, and one that it does not fetch for a
    // scalar.
    if (for_brcc_ && (array.bound > 0 || !array.only_subscript.empty()))
      element = cast(std::get<Numeric>(array.type), std::move(element));
    return convert(std::move(element), array.type, type);
  }
  if (pick >= 14 && pick < 20 && !functions().empty()) {
    const SubKernel callee = dice_.pick(functions());
    return convert(call(callee, depth), callee.result, type);
  }
  if (pick < 54)
    return operation(type, depth);
  if (pick < 62)
    return is_integer(type.scalar) && dice_.percent(25) ? rotation(type)
                                                        : mixed_operation(type, depth);
  if (pick < 78)
    return intrinsic(type, depth);
  if (pick < 85)
    return choice(type, depth);
  if (pick < 91 && type.width > 1)
    return for_brcc_ || dice_.percent(85)
               ? construct(type, depth)
               : typed(type, "((" + to_string(type) + ")@)", {list(type, depth)});
  const Numeric other = random_numeric(dice_);
  return convert(any(other, depth - 1), other, type);
}

Phrase Expressions::record(const Struct* type, int depth) {
  if (depth > 0 && !for_brcc_ && dice_.percent(20))
    return choice(type, depth);
  if (depth > 0)
    for (const SubKernel& callee : functions())
      if (callee.result == Type(type) && dice_.percent(50))
        return call(callee, depth);
  if (depth > 0)
    for (const Array& array : scope_.arrays)
      if (array.type == Type(type) && dice_.percent(50))
        return typed(type, "@", {subscript(array, depth - 1)});

  std::vector<Record> named;
  for (const Record& each : scope_.records)
    if (each.type == type && (each.uniform || !uniform_))
      named.push_back(each);
  if (!named.empty() && (for_brcc_ || dice_.percent(80)))
    return typed(type, dice_.pick(named).text);
  return typed(type, "((" + type->name + ")@)", {list(type, depth)});
}

Phrase Expressions::any(const Type& type, int depth) {
  const auto* number = std::get_if<Numeric>(&type);
  return number ? numeric(*number, depth) : record(std::get<const Struct*>(type), depth);
}

Phrase Expressions::storable(const Type& type, int depth) {
  const bool differs = std::holds_alternative<Numeric>(type) && dice_.percent(20);
  if (!differs || (for_brcc_ && std::get<Numeric>(type).scalar < Scalar::Int))
    return any(type, depth);
  return any(random_numeric(dice_), depth);
}

Phrase Expressions::initializer(const Type& type, int depth) {
  const bool is_number = std::holds_alternative<Numeric>(type);
  return dice_.percent(is_number ? 8 : 40) ? list(type, depth) : storable(type, depth);
}

Phrase Expressions::condition(int depth) {
  if (!uniform_ && dice_.percent(15))
    return uniform().condition(depth);
  const std::string comparison = dice_.pick(
      {"(@ < @)", "(@ <= @)", "(@ > @)", "(@ >= @)", "(@ < @)", "(@ > @)", "(@ == @)", "(@ != @)"});
  const Numeric type{random_numeric(dice_).scalar, 1};
  if (for_brcc_ && type.scalar == Scalar::Double) { // brcc has few uses for such a comparison.
    const std::string use = dice_.pick({"(@ ? 1 : 0)", "((float)@)", "((int)@)"});
    const Phrase test{comparison, {any(type, depth), any(type, depth - 1)}};
    return {use, {test}, "condition", "(1)"};
  }
  Phrase result{.sort = "condition", .simplest = "(1)"};
  const unsigned choice = dice_.below(100);
  if (choice < 12 && depth > 0) {
    result.text = dice_.pick({"(@ && @)", "(@ || @)", "(@ && !@)"});
    result.parts = {condition(depth - 1), condition(depth - 1)};
  } else if (choice < 20) {
    result.text = "(@)";
    result.parts = {any(type, depth)};
  } else if (choice < 45) {
    const Numeric kind = dice_.pick({int_type, float_type});
    result.text = comparison;
    result.parts = {index(kind, depth), index(kind, 0)};
  } else {
    result.text = comparison;
    result.parts = {any(type, depth), any(type, depth - 1)};
  }
  return result;
}

Phrase Expressions::index_leaf(Numeric type) {
  const std::vector<Name> variables = names(type.scalar);
  const unsigned choice = dice_.below(100);
  if (choice < 50 && !uniform_ && !scope_.positions.empty()) {
    const Name position = dice_.pick(scope_.positions);
    const Numeric scalar{position.type.scalar, 1};
    const char* axis = dice_.pick({".x", ".x", ".x", ".y", ".y", ".z"});
    return convert(typed(scalar, position.text + axis), scalar, type);
  }
  if (choice < 75 && !variables.empty()) {
    // Mostly the latest, which is often a loop's counter.
    const Name name = dice_.percent(50) ? variables.back() : dice_.pick(variables);
    return convert(typed(name.type, name.text), name.type, type);
  }
  return literal(type);
}

Phrase Expressions::index(Numeric type, int depth) {
  if (depth <= 0 || dice_.percent(25))
    return index_leaf(type);
  const bool whole = type == int_type;
  const unsigned choice = dice_.below(100);
  if (choice < 45)
    return typed(type, dice_.pick({"(@ + @)", "(@ + @)", "(@ - @)", "(@ * @)"}),
                 {index(type, depth - 1), uniform().index(type, depth - 1)});
  if (choice < 60)
    return typed(type, dice_.pick({"(@ + @)", "(@ - @)", "min(@, @)", "max(@, @)"}),
                 {index(type, depth - 1), index(type, depth - 1)});
  if (choice < 80)
    return typed(type,
                 whole ? dice_.pick({"(@ * 2)", "(@ * 4)", "(@ / 2)", "(@ % 5)", "(@ >> 1)",
                                     "(@ << 1)", "(@ & 7)", "(@ ^ 1)", "(16 - @)"})
                       : dice_.pick({"(@ * 2.0f)", "(@ * 0.5f)", "(@ / 3.0f)", "(@ + 0.5f)",
                                     "(@ - 1.0f)", "floor(@)", "fmod(@, 4.0f)", "(16.0f - @)"}),
                 {index(type, depth - 1)});
  if (choice < 90)
    return cast(type, index(whole ? float_type : int_type, depth - 1));
  if (choice < 96)
    return convert(typed(int_type, "(@ & 15)", {any(int_type, depth)}), int_type, type);
  return any(type, depth);
}

Phrase Expressions::subscript(const Array& array, int depth) {
  if (!array.only_subscript.empty())
    return {.text = array.name + array.only_subscript};
  const Numeric type = dice_.pick({int_type, float_type});
  Phrase result{.text = array.name};
  if (array.bound > 0) { // brcc repeats a subscript of shared memory, so that has no side effects.
    for (unsigned axis = 0; axis < array.rank; ++axis) {
      result.text += fmt::format("[min(max(@, 0), {})]", array.bound - 1);
      result.parts.push_back(index(int_type, array.name == "lds" ? 0 : std::min(depth, 1)));
    }
    return result;
  }
  if (array.rank > 1 && dice_.percent(35)) {
    result.text += fmt::format("[{}({})]", to_string(Numeric{type.scalar, array.rank}),
                               list_of_holes(array.rank));
  } else {
    // brcc 1.4 loses a subscript that is just an array's element.
    for (unsigned axis = 0; axis < array.rank; ++axis)
      result.text += scope_.manner.has_quirks ? "[(" + to_string(type) + ")@]" : "[@]";
  }
  for (unsigned axis = 0; axis < array.rank; ++axis)
    result.parts.push_back(for_brcc_ || dice_.percent(95)
                               ? index(type, std::min(depth, 2))
                               : any(Numeric{random_numeric(dice_).scalar, 1}, 0));
  return result;
}

} // namespace brooksim::fuzz
