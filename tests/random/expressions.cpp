// Every operator and intrinsic, on every type that takes it, with awkward literals mixed in.
#include "tests/random/expressions.h"

#include <fmt/core.h>

#include <algorithm>

namespace brooksim::fuzz {
namespace {

Phrase typed(Numeric type, std::string text, std::vector<Phrase> parts = {}) {
  const std::string name = to_string(type);
  const std::string one = type == int_type     ? "1"
                          : type == float_type ? "1.0f"
                                               : fmt::format("(({})1)", name);
  return {std::move(text), std::move(parts), name, one};
}

Phrase cast(Numeric type, Phrase value) {
  return typed(type, fmt::format("(({})@)", to_string(type)), {std::move(value)});
}

std::string list_of_holes(std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i)
    text += i == 0 ? "@" : ", @";
  return text;
}

unsigned widest(Scalar scalar) { return scalar == Scalar::Double ? 2 : 4; }

std::string scalar_literal(Dice& dice, Scalar scalar) {
  const bool awkward = dice.percent(20);
  const int small = dice.between(-3, 9);
  if (is_integer(scalar))
    return awkward ? dice.pick({"0", "31", "32", "33", "127", "255", "65535", "16777217",
                                "2147483647", "(-2147483647 - 1)", "((int)0x9e3779b9u)"})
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

} // namespace

Numeric random_type(Dice& dice) {
  using enum Scalar;
  const Scalar scalar = dice.percent(15) ? dice.pick({Char, UChar, Short, UShort})
                                         : dice.pick({Float, Float, Float, Int, Int, UInt, Double});
  return {scalar, dice.percent(55) ? 1 : dice.below(widest(scalar)) + 1};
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

Phrase Expressions::convert(Phrase value, Numeric from, Numeric to) {
  // There is no double4, so a vector is narrowed before its cast and widened after it.
  if (to.width > from.width && from.width > 1 && from.scalar != to.scalar) {
    from.scalar = to.scalar;
    value = cast(from, std::move(value));
  }
  if (from.width > 1 && (from.width != to.width || dice_.percent(15))) {
    std::string text = "@.";
    for (unsigned i = 0; i < to.width; ++i)
      text += "xyzw"[dice_.below(from.width)];
    from.width = to.width;
    value = typed(from, text, {std::move(value)});
  }
  return from == to ? value : cast(to, std::move(value));
}

Phrase Expressions::literal(Numeric type) {
  if (type.width > 1)
    return construct(type, -1);
  const Numeric written = is_integer(type.scalar) ? int_type : type;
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

Phrase Expressions::construct(Numeric type, int depth) {
  const Numeric component{type.scalar, 1};
  std::vector<Phrase> parts(type.width);
  std::ranges::generate(parts,
                        [&] { return depth < 0 ? literal(component) : any(component, depth - 1); });
  return typed(type, fmt::format("{}({})", to_string(type), list_of_holes(type.width)),
               std::move(parts));
}

Phrase Expressions::operation(Numeric type, int depth) {
  const char* text = dice_.pick(
      {"(@ + @)", "(@ + @)", "(@ - @)", "(@ * @)", "(@ * @)", "(@ / @)", "(@ * @ + @)", "(-@)"});
  if (is_integer(type.scalar) && dice_.percent(45))
    text = dice_.pick({"(@ % @)", "(@ & @)", "(@ | @)", "(@ ^ @)", "(@ << @)", "(@ >> @)", "(~@)"});
  else if (dice_.percent(8))
    text =
        dice_.pick({"(@ < @)", "(@ >= @)", "(@ == @)", "(@ != @)", "(@ && @)", "(@ || @)", "(!@)"});
  return apply(type, text, type, depth);
}

Phrase Expressions::intrinsic(Numeric type, int depth) {
  if (type.width == 1 && dice_.percent(20)) {
    const Numeric vector{type.scalar, 2 + dice_.below(widest(type.scalar) - 1)};
    return cast(type, apply(type, dice_.pick({"dot(@, @)", "dot(@, @)", "any(@)", "all(@)"}),
                            vector, depth));
  }
  const char* text = dice_.pick({"min(@, @)", "max(@, @)", "sign(@)"});
  if (!is_unsigned(type.scalar) && dice_.percent(25))
    text = "abs(@)";
  if (!is_integer(type.scalar) && dice_.percent(75))
    text = dice_.pick({"floor(@)",       "floor(@)",       "frac(@)",       "round(@)",
                       "fmod(@, @)",     "clamp(@, @, @)", "lerp(@, @, @)", "sqrt(@)",
                       "sqrt(abs(@))",   "rsqrt(@)",       "exp(@)",        "log(abs(@))",
                       "pow(abs(@), @)", "sin(@)",         "cos(@)",        "asin(frac(@))",
                       "acos(@)",        "isnan(@)",       "isinf(@)",      "isfinite(@)"});
  if (type.width > 1 && !is_integer(type.scalar) && dice_.percent(8))
    text = "normalize(@)";
  if (type.width == 3 && !is_unsigned(type.scalar) && dice_.percent(20))
    text = "cross(@, @)";
  return apply(type, text, type, depth);
}

Phrase Expressions::arguments(const SubKernel& callee, int depth) {
  Phrase list{.text = list_of_holes(callee.parameters.size())};
  for (const Numeric parameter : callee.parameters)
    list.parts.push_back(any(parameter, depth));
  if (callee.gather)
    list.text += ", " + callee.gather->name;
  return list;
}

Phrase Expressions::any(Numeric type, int depth) {
  if (depth <= 0 || dice_.percent(12))
    return leaf(type);
  if (!uniform_ && dice_.percent(5))
    return uniform().any(type, depth);

  const unsigned choice = dice_.below(100);
  if (choice < 14 && !scope_.arrays.empty()) {
    const Array array = dice_.pick(scope_.arrays);
    return convert(typed(array.type, "@", {subscript(array, depth - 1)}), array.type, type);
  }
  if (choice >= 14 && choice < 20 && !scope_.sub_kernels.empty()) {
    const SubKernel callee = dice_.pick(scope_.sub_kernels);
    if (!callee.output)
      return convert(typed(callee.result, callee.name + "(@)", {arguments(callee, depth - 1)}),
                     callee.result, type);
  }
  if (choice < 62)
    return operation(type, depth);
  if (choice < 78)
    return intrinsic(type, depth);
  if (choice < 85)
    return typed(type, "(@ ? @ : @)",
                 {condition(depth - 1), any(type, depth - 1), any(type, depth - 1)});
  if (choice < 91 && type.width > 1)
    return construct(type, depth);
  const Numeric other = random_type(dice_);
  return convert(any(other, depth - 1), other, type);
}

Phrase Expressions::condition(int depth) {
  if (!uniform_ && dice_.percent(15))
    return uniform().condition(depth);
  const std::string comparison = dice_.pick(
      {"(@ < @)", "(@ <= @)", "(@ > @)", "(@ >= @)", "(@ < @)", "(@ > @)", "(@ == @)", "(@ != @)"});
  const Numeric type{random_type(dice_).scalar, 1};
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
    return convert(typed(scalar, position.text + dice_.pick({".x", ".x", ".x", ".y", ".y", ".z"})),
                   scalar, type);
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
  if (array.rank > 1 && dice_.percent(35)) {
    result.text += fmt::format("[{}({})]", to_string(Numeric{type.scalar, array.rank}),
                               list_of_holes(array.rank));
  } else {
    for (unsigned axis = 0; axis < array.rank; ++axis)
      result.text += "[@]";
  }
  for (unsigned axis = 0; axis < array.rank; ++axis)
    result.parts.push_back(index(type, std::min(depth, 2)));
  return result;
}

} // namespace brooksim::fuzz
