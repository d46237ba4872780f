#include "tests/random/idioms.h"

#include "tests/random/expressions.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::fuzz {
namespace {

Box plane(Dice& dice) {
  return {.extent = {dice.pick({16U, 33U, 64U, 70U, 128U}), dice.pick({2U, 4U, 5U, 8U, 12U}), 1}};
}

/// Treats all components alike, but now and then for a swizzle that spoils it.
Phrase componentwise(Dice& dice, Numeric type, int depth) {
  Phrase result{.sort = "componentwise", .simplest = "a"};
  if (depth == 0) {
    result.text = dice.percent(3)
                      ? "a." + std::string("yxxy").substr(0, type.width)
                      : dice.pick<std::string>({"a", "b", "a", "b", "((T)n)", "((T)3)"});
    return result;
  }
  result.text = dice.pick({"(@ + @)", "(@ - @)", "(@ * @)", "(@ / @)", "(@ < @)", "min(@, @)"});
  if (dice.percent(30))
    result.text = is_integer(type.scalar) ? dice.pick({"(@ ^ @)", "(@ >> @)", "(@ % @)"})
                                          : dice.pick({"sqrt(@)", "sin(@)", "floor(@)"});
  for (auto holes = std::ranges::count(result.text, '@'); holes > 0; --holes)
    result.parts.push_back(componentwise(dice, type, dice.between(0, depth - 1)));
  return result;
}

Idiom elementwise(Dice& dice, Scope& /*scope*/) {
  Numeric type = random_numeric(dice);
  type.width = 2 + dice.below(widest(type.scalar) - 1);
  return {{fmt::format("#define T {}\nkernel void test(int n, T a<>, T b<>, out T o<>, out T p<>) "
                       "{{\no = @;\np = @;\n}}\n",
                       to_string(type)),
           {componentwise(dice, type, 3), componentwise(dice, type, 2)}},
          plane(dice)};
}

/// A kernel that sums over `loops`, which declare `x` and `y` from its two gather arrays.
Idiom summation(Dice& dice, Scope& scope, const std::string& loops, const char* x, const char* y,
                const std::optional<Type>& given = std::nullopt) {
  const bool is_float = dice.percent(50);
  const Type element = given ? *given : scope.random_type(dice);
  const Numeric sum = random_numeric(dice);
  scope.declare({"x", element});
  scope.declare({"y", element});
  Expressions expressions(dice, scope);
  return {{fmt::format("kernel void test(int n, {0} a[][], {0} b[][], {1} c<>, out {1} o<>) {{\n"
                       "{2}2 p = {3}.xy;\n{2} i, j;\no = c;\n{4} {{\n{0} x = {5}, y = {6};\n"
                       "o += @ * @ + @;\n}}\n}}\n",
                       to_string(element), to_string(sum), is_float ? "float" : "int",
                       is_float ? "indexof(o)" : "instance()", loops, x, y),
           {expressions.convert({.text = "x"}, element, sum),
            expressions.convert({.text = "y"}, element, sum), expressions.any(sum, 1)}},
          plane(dice)};
}

Idiom matrix_product(Dice& dice, Scope& scope) {
  const std::string bound = dice.pick({"(n & 7) + 2", "(n & 7) + 2", "9", "(n & 3) + p.x / 16"});
  return summation(dice, scope, "for (i = 0; i < " + bound + "; i++)", "a[p.y][i]",
                   dice.pick({"b[i][p.x]", "b[i][p.x + 1]", "b[i][2 * p.x]"}));
}

/// A loop whose trips follow from the launch, and which may take its gathers to an edge or past it.
Idiom counted_loop(Dice& dice, Scope& scope) {
  const std::string bound = dice.pick({"(n & 7)", "(n & 15) + 9", "12", "p.x / 8", "p.y", "p.x"});
  const std::string loop = fmt::format(
      fmt::runtime(dice.pick({"for (i = 0, j = 1; i < {0}; i += {1}, j -= 1)",
                              "for (i = -1, j = 0; i <= {0}; i += {1}, j += 2)",
                              "for (i = {0}, j = 0; i > 0; i -= {1}, j += 1)",
                              "for (i = {0}, j = p.x; 1 <= i; i -= {1}, j += 1)",
                              "for (i = 0, j = 0; ; i += {1}) if (i >= {0}) break; else"})),
      bound, dice.between(1, 3));
  return summation(dice, scope, loop, dice.pick({"a[p.y][p.x + i]", "a[p.y][i]", "a[i][p.x - 1]"}),
                   dice.pick({"b[p.y][j]", "b[p.y][p.x + j]", "b[1][2 * p.x - i]"}));
}

Idiom stencil(Dice& dice, Scope& scope) {
  const std::string loops =
      fmt::format("for (j = -1; j <= 1; j++) for (i = -1; i <= {}; i++)", dice.below(3));
  return summation(dice, scope, loops, "a[p.y + j][p.x + i]", "b[j + 1][i + 1]");
}

/// A stencil that tests for the edges by itself, at or near where they are.
Idiom own_edges(Dice& dice, Scope& scope) {
  const auto neighbour = [&](const char* array) {
    const std::string bound =
        dice.pick({"0", "1", "63", "69", "127", "(n & 3)", "(125 + (n & 3))"});
    const std::string test =
        fmt::format("{} {} {}", dice.pick({"p.x", "p.x + i", "p.x - 1", "p.y"}),
                    dice.pick({"==", "!=", "<", "<=", ">", ">="}), bound);
    return fmt::format(fmt::runtime(dice.pick({"{0}[p.y][{1} ? {2} : p.x + i]",
                                               "{0}[{1} ? p.y : 0][{1} || p.y < 0 ? p.x : i]",
                                               "{0}[p.y][min(max(p.x + i, i - i), {2} + i - i)]"})),
                       array, test, bound);
  };
  const std::string first = neighbour("a");
  return summation(dice, scope, "for (i = -1; i <= 1; i++)", first.c_str(), neighbour("b").c_str());
}

/// A stencil on a periodic grid, whose period is at or near the width of the launch.
Idiom periodic(Dice& dice, Scope& scope) {
  const Box domain = plane(dice);
  const auto neighbour = [&](const char* array) {
    const std::string period =
        fmt::format(fmt::runtime(dice.pick({"{}", "{}", "({} - (n & 1))", "({} * (n & 3))"})),
                    domain.extent[0]);
    const std::string x = fmt::format(
        fmt::runtime(dice.pick({"(instance().x + (int)i)", "(instance().x + {} - 1)",
                                "(instance().x + 1)", "(-instance().x)", "instance().x"})),
        period);
    return fmt::format(
        "{}[p.y][{}]", array,
        fmt::format(fmt::runtime(dice.pick({"{0} % {1}", "{0} & ({1} - 1)", "{0} - {0} / {1} * {1}",
                                            "(int)fmod((float){0}, (float){1})",
                                            "{0} - (int)floor((float){0} / (float){1}) * {1}",
                                            "(n & 1) == 0 ? {0} : instance().x"})),
                    x, period));
  };
  const std::string wrap_before_test =
      fmt::format("{{\nint k, r;\nfor (k = instance().x;; k++) {{\nr = k % {};\n"
                  "if (k > instance().x) break;\n}}\ni = r - instance().x;\n}}",
                  domain.extent[0]);
  const std::string first = neighbour("a");
  Idiom idiom = summation(
      dice, scope, dice.pick({"i = 1;", "for (i = 0; i < 2; i++)", wrap_before_test.c_str()}),
      first.c_str(), neighbour("b").c_str());
  idiom.domain = domain;
  return idiom;
}

/// Treats all components alike through gathers, branches and loops, but now and then not quite.
Idiom symmetric(Dice& dice, Scope& /*scope*/) {
  Numeric type = random_numeric(dice);
  type.width = 2 + dice.below(widest(type.scalar) - 1);
  const auto cell = [&] {
    return dice.pick({"g[p.y][p.x + i]", "g[i][p.x]", "g[p.y][2 * p.x]", "g[p.y][p.x ^ 16]", "c",
                      "g[p.x & 3][p.y]", "(T)g[p.y][i].y", "g[p.y - 1][p.x]", "o", "t"});
  };
  const auto spoiler = [&] {
    return dice.pick({"g[p.y][i]", "(T)p.x", "g[p.y][(int)o.x]", "(T)o.y"});
  };
  const std::string first = cell(), second = dice.percent(15) ? spoiler() : cell();
  return {{fmt::format(
               "#define T {}\nkernel void test(int n, T g[][], T c<>, out T o<>) {{\n"
               "int2 p = instance().xy;\nint i = 1;\nT t = (T)n;\no = c;\n"
               "{} {{\nT a = {}, b = {};\no += t;\nt = @;\n}}\no += t;\n}}\n",
               to_string(type),
               dice.pick({"", "for (i = 0; i < (n & 3); i++)", "for (i = 0; i < 3; i++)",
                          "if (n > 2)", "for (i = 0; i < 12; i++) if (i != n)", "if (p.x > 2)"}),
               first, second),
           {componentwise(dice, type, 2)}},
          plane(dice)};
}

/// Gathers a few cells around a point, which is the instance's own or may be anywhere.
Idiom filter(Dice& dice, Scope& scope) {
  const Type element = dice.percent(50) ? Type{Numeric{Scalar::Float}} : scope.random_type(dice);
  const bool is_float = dice.percent(50);
  const char* point =
      is_float ? dice.pick({"indexof(o).xy", "indexof(o).xy * 0.75f",
                            "floor(indexof(o).yx * 1.5f - 3.0f)", "(float2)c"})
               : dice.pick({"instance().xy", "instance().yx", "instance().xy / 2", "c & 63"});
  return {{fmt::format("kernel void test({0} a[][], int2 c<>, out {0} o<>, out {0} p<>, out {0} "
                       "q<>, out {0} r<>) {{\n"
                       "{1}2 at = {2};\no = a[at.y][at.x];\np = a[at.y][at.x + 1];\n"
                       "q = a[at.y + 1][at.x - {3}];\nr = a[at.y + 1][at.x];\n}}\n",
                       to_string(element), is_float ? "float" : "int", point, dice.below(3))},
          plane(dice)};
}

/// Gathers two cells that look as if they lay side by side. Their rows round in different ways.
Idiom seeming_pair(Dice& dice, Scope& scope) {
  const std::string row = dice.pick({"((n & 3) - 2.5f)", "((n & 3) * -1e-8f)", "(p.y - 0.5f)"});
  const std::string column =
      dice.pick({"(instance().x / 2)", "(instance().x * instance().x % 31)"});
  const std::string left = fmt::format("a[(int)({} + 1.0f)][{}]", row, column);
  const std::string right = fmt::format("a[(int){} + 1][{} + 1]", row, column);
  return summation(dice, scope, "", left.c_str(), right.c_str(), Type{Numeric{Scalar::Float}});
}

/// Gathers a partner whose index differs in some bits, which may or may not be the low ones.
Idiom butterfly(Dice& dice, Scope& scope) {
  const auto partner = [&](const char* array) {
    const std::string mask = dice.pick({"16", "32", "(16 << (n & 1))", "(1 << (n & 7))", "n"});
    const std::string x = dice.pick({"instance().x", "instance().x", "(instance().x + (n & 17))"});
    return fmt::format(
        "{}[instance().y][{}]", array,
        fmt::format(fmt::runtime(dice.pick({"{0} ^ {1}", "{0} | {1}", "({0} & ~{1}) + {1}",
                                            "({0} & ({1} - 1)) - (n & 1)"})),
                    x, mask));
  };
  const std::string first = partner("a");
  return summation(dice, scope, "", first.c_str(), partner("b").c_str());
}

/// Gathers at a flat index that it cuts into row and column, as address translation does.
Idiom folded_index(Dice& dice, Scope& scope) {
  const std::string width = dice.pick({"((n & 1) + 64)", "((n & 1) + 64)", "((n & 7) - 2)", "n"});
  const std::string flat = fmt::format("(instance().y * {} + instance().x + (int)i + {})", width,
                                       dice.pick({"0", "0", "(n & 63)", "-3"}));
  const std::string cell = fmt::format("a[{0} / {1}][{0} % {1}]", flat, width);
  return summation(dice, scope, "for (i = 0; i < (n & 3); i++)", cell.c_str(), "b[0][i]");
}

/// Divides doubles in a loop, which lanes leave at different times. Most operands are ordinary.
Idiom continued_fraction(Dice& dice, Scope& /*scope*/) {
  return {{fmt::format("kernel void test(int n, double a<>, int b<>, out double o<>) {{\n"
                       "int i;\no = (double)instance().x + 0.3;\n"
                       "for (i = 0; i < {}; i++)\n{};\n}}\n",
                       dice.pick({"3", "(n & 3)", "(b & 3)"}),
                       dice.pick({"o = 5.0 - 3.0 / o", "o = (o + 1.0) / (double)(n | 1)",
                                  "if (b > 2) o = a / o", "o = (double)(b | 1) / o + 0.7"}))},
          plane(dice)};
}

/// A kernel that runs `stores`, in which each `@` is an element.
Idiom scattering(Dice& dice, Scope& scope, const std::string& stores, Box domain) {
  const Type element = scope.random_type(dice, scope.manner.is_for_card ? 0 : 50);
  scope.declare({"a", element});
  scope.positions.push_back({"instance()", {Scalar::Int, 4}});
  Phrase kernel{fmt::format("kernel void test(int n, {0} a<>, int b<>, out {0} s[][]) {{\n"
                            "int2 p = instance().xy;\nint i;\n{1}\n}}\n",
                            to_string(element), stores)};
  for (auto holes = std::ranges::count(stores, '@'); holes > 0; --holes)
    kernel.parts.push_back(Expressions(dice, scope).any(element, 1));
  return {std::move(kernel), domain};
}

/// No two instances meet, unless a loop runs too far.
Idiom permutation(Dice& dice, Scope& scope) {
  const std::string stores =
      dice.pick({"s[p.x][p.y] = @;", "if (b > 2) s[p.x][p.y] = @;",
                 "s[p.x][2 * p.y] = @;\ns[p.x][2 * p.y + 1] = @;", "s[p.y][p.x + (n & 3)] = @;",
                 "for (i = 0; i < (n & 3); i++) s[p.y][2 * p.x + i] = @;"});
  return scattering(dice, scope, stores, plane(dice));
}

/// Each column of instances fills a part of a row, which is several cache lines long.
Idiom transpose(Dice& dice, Scope& scope) {
  const std::string stores = dice.pick(
      {"s[p.x][p.y] = @;", "s[p.x][p.y + (n & 7)] = @;", "if (p.x % 3 != 1) s[p.x][p.y] = @;"});
  return scattering(dice, scope, stores,
                    {.extent = {dice.pick({16U, 33U}), dice.pick({32U, 70U}), 1}});
}

/// Instances meet, with one store each or with more than an engine can keep a log of.
Idiom collision(Dice& dice, Scope& scope) {
  if (dice.percent(60))
    return scattering(dice, scope, "s[b & 1][(b + p.x) & 15] = @;", plane(dice));
  return scattering(dice, scope, "for (i = 0; i < 4200; i++) s[p.y][(p.x + i) % 19] = @;",
                    {.extent = {dice.pick({8U, 16U, 17U}), 2, 1}});
}

} // namespace

Idiom random_idiom(Dice& dice, const Scope& scope) {
  Scope own = scope;
  return dice.pick({elementwise, matrix_product, counted_loop, stencil, own_edges, periodic,
                    symmetric, filter, seeming_pair, butterfly, folded_index, continued_fraction,
                    permutation, transpose, collision})(dice, own);
}

} // namespace brooksim::fuzz
