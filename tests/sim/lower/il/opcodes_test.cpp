// Each opcode and modifier, against the IL guide's definition. The cases are strung into shaders of
// many each, since compiling is what takes time.
#include "base/files.h"
#include "tests/sim/lower/il/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace brooksim::il_test {
namespace {

constexpr float inf = std::numeric_limits<float>::infinity();
constexpr float largest = std::numeric_limits<float>::max();
constexpr double double_inf = std::numeric_limits<double>::infinity();
constexpr float pi = std::numbers::pi_v<float>;
constexpr Word nan = 0xFFC0'0000U, odd_nan = 0x7F80'1234, denormal = 0x0000'1234;
constexpr Word yes = -1, no = 0;
constexpr Word kept = 0x5EED; ///< What r0 holds beforehand.

struct OpcodeCase {
  std::string line;           ///< Writes r0 from r1, r2 and r3.
  std::vector<Words> sources; ///< Of four words each.
  Words expected;
  float tolerance = 0; ///< For floats; relative above 1.
};

Words all(Word word) { return {word, word, word, word}; }

/// The other places would give another result.
Words in_w(float x) { return {7.0F, 7.0F, 7.0F, x}; }

OpcodeCase approximately(const std::string& opcode, double (*function)(double), const Words& x,
                         float tolerance) {
  const bool is_scalar = !opcode.ends_with("_vec");
  return {opcode + " r0, r1",
          {x},
          tabulate(4,
                   [&](unsigned place) {
                     return static_cast<float>(function(x[is_scalar ? 3 : place].real()));
                   }),
          tolerance};
}

std::vector<OpcodeCase> moves() {
  const Words a{1, 2, 3, 4}, b{5, 6, 7, 8}, reals{-2.0F, 0.25F, 4.0F, -0.0F};
  return {
      {"mov r0, r1", {{odd_nan, denormal, -0.0F, -1}}, {odd_nan, denormal, -0.0F, -1}},
      {"mov r0, r1.wzyx", {a}, {4, 3, 2, 1}},
      {"mov r0, r1.abgr", {a}, {4, 3, 2, 1}},
      {"mov r0, r1.y", {a}, all(2)},
      {"mov r0, r1.zx", {a}, {3, 1, 1, 1}},
      {"mov r0, r1.0w1x", {a}, {0, 4, 1.0F, 1}},
      {"mov r0._y__, r1.0x00", {a}, {kept, 1, kept, kept}},
      {"mov r0.y_w, r1", {a}, {kept, 2, kept, 4}},
      {"mov r0.zw, r1", {a}, {kept, kept, 3, 4}},
      {"mov r0.__w, r1", {a}, {kept, kept, kept, 4}},
      {"mov r0.01z, r1", {a}, {0, 1.0F, 3, kept}},
      {"mov r0, r1\nmov r0, r0.yzwx", {a}, {2, 3, 4, 1}},
      {"cmov_logical r0, r1, r2, r3", {{0, 1, -0.0F, denormal}, a, b}, {5, 2, 3, 4}},
      {"cmov r0, r1, r2", {{0, 1.0F, -0.0F, denormal}, a}, {kept, 2, kept, kept}},
      {"cmp_relop(gt)_cmpval(0.5) r0, r1, r2, r3", {{0.5F, 0.75F, nan, -1.0F}, a, b}, {5, 2, 7, 8}},
      {"cmp_relop(le)_cmpval(-1.0) r0, r1, r2, r3", {{0, -1.0F, nan, -2.0F}, a, b}, {5, 2, 7, 4}},

      {"mov r0, r1_invert", {reals}, {3.0F, 0.75F, -3.0F, 1.0F}},
      {"mov r0, r1_bias", {reals}, {-2.5F, -0.25F, 3.5F, -0.5F}},
      {"mov r0, r1_x2", {reals}, {-4.0F, 0.5F, 8.0F, -0.0F}},
      {"mov r0, r1_bx2", {reals}, {-5.0F, -0.5F, 7.0F, -1.0F}},
      {"mov r0, r1_sign", {reals}, {-1.0F, 1.0F, 1.0F, 0}},
      {"mov r0, r1_divcomp(z)", {reals}, {-0.5F, 0.0625F, 4.0F, -0.0F}},
      {"mov r0, r1_abs", {reals}, {2.0F, 0.25F, 4.0F, 0}},
      {"mov r0, r1_sat", {reals}, {0, 0.25F, 1.0F, 0}},
      {"mov r0, r1_neg(xyzw)_abs_x2_invert", {reals}, {-6.0F, -1.5F, -6.0F, -2.0F}},
      {"mov r0, r1.zyxx_neg(xw)", {reals}, {-4.0F, 0.25F, -2.0F, 2.0F}},
      {"mov r0, r1_neg(xw).zyxx", {reals}, {-4.0F, 0.25F, -2.0F, 2.0F}},
      {"mov r0, r1_neg(yw)", {{1, odd_nan, 2, denormal}}, {1, 0xFF80'1234U, 2, 0x8000'1234U}},
      {"add r0, r1_abs_neg(xz), r1.1", {reals}, {-1.0F, 1.25F, -3.0F, 1.0F}},
      {"iadd r0, r1, r2_neg(xyz)", {b, a}, {4, 4, 4, 12}},
      {"iadd r0, r1.1, r1.0", {a}, all(1.0F)},

      {"mov_x2 r0, r1", {all(3.0F)}, all(6.0F)},
      {"mov_x4 r0, r1", {all(3.0F)}, all(12.0F)},
      {"add_x8 r0, r1, r1", {all(3.0F)}, all(48.0F)},
      {"mov_d2 r0, r1", {all(3.0F)}, all(1.5F)},
      {"mov_d4 r0, r1", {all(3.0F)}, all(0.75F)},
      {"mov_d8 r0, r1", {all(3.0F)}, all(0.375F)},
      {"mov_sat_x2 r0, r1", {{0.25F, 0.75F, nan, -1.0F}}, {0.5F, 1.0F, 0, 0}},
      {"dadd_d4 r0.xy, r1, r1.zw", {doubles({1, 2})}, {0, doubles({0.75})[1], kept, kept}},
  };
}

std::vector<OpcodeCase> floats() {
  const Words a{1.5F, -2.0F, 3.0F, 4.0F}, b{2.0F, 0.5F, -1.0F, 4.0F};
  const Words zeros{0, 0, -0.0F, denormal}, wild{inf, nan, 2.0F, inf};
  const Words halves{2.5F, -2.5F, 3.5F, -0.25F}, dividends{6.0F, -6.0F, 6.0F, -6.0F};
  const Words divisors{0, 0, 4.0F, 0.5F};
  const Words left{1.0F, 2.0F, nan, -0.0F}, right{2.0F, 1.0F, 1.0F, 0};
  // (1 + 2^-12)^2 is 1 + 2^-11 + 2^-24, whose last bit a rounded product would lose.
  constexpr float near_one = 1 + 0x1p-12F, fused = 0x1p-11F + 0x1p-24F;
  const std::vector<Words> mad{
      {2.0F, 0, near_one, inf}, {3.0F, inf, near_one, 0}, {1.0F, 5.0F, -1.0F, 7.0F}};
  return {
      {"add r0, r1, r2", {a, b}, {3.5F, -1.5F, 2.0F, 8.0F}},
      {"add r0, r1, r1", {{denormal, odd_nan, largest, -0.0F}}, {0, nan, inf, -0.0F}},
      {"sub r0, r1, r2", {a, b}, {-0.5F, -2.5F, 4.0F, 0}},
      {"mul r0, r1, r2", {a, b}, {3.0F, -1.0F, -3.0F, 16.0F}},
      {"mul r0, r1, r2", {zeros, wild}, all(0)},
      {"mul_ieee r0, r1, r2", {zeros, wild}, {nan, nan, -0.0F, nan}},
      {"mad r0, r1, r2, r3", mad, {7.0F, 5.0F, fused, 7.0F}},
      {"mad_ieee r0, r1, r2, r3", mad, {7.0F, nan, fused, nan}},
      {"div r0, r1, r2", {dividends, divisors}, {largest, -largest, 1.5F, -12.0F}},
      {"div_zeroop(fltmax) r0, r1, r2", {dividends, divisors}, {largest, -largest, 1.5F, -12.0F}},
      {"div_zeroop(zero) r0, r1, r2", {dividends, divisors}, {0, -0.0F, 1.5F, -12.0F}},
      {"div_zeroop(infinity) r0, r1, r2", {dividends, divisors}, {inf, -inf, 1.5F, -12.0F}},
      {"div_zeroop(inf_else_max) r0, r1, r2", {dividends, divisors}, {inf, -inf, 1.5F, -12.0F}},
      {"mod r0, r1, r2",
       {{7.0F, -7.0F, 7.0F, 5.0F}, {4.0F, 4.0F, -2.0F, 0}},
       {3.0F, -3.0F, 1.0F, 5.0F}},
      {"abs r0, r1", {{-2.0F, 3.0F, -0.0F, denormal}}, {2.0F, 3.0F, 0, 0}},
      {"sgn r0, r1", {{-2.0F, 3.0F, 0, denormal}}, {-1.0F, 1.0F, 0, 0}},
      {"min r0, r1, r2", {left, right}, {1.0F, 1.0F, 1.0F, -0.0F}},
      {"min_ieee r0, r2, r1", {left, right}, {1.0F, 1.0F, 1.0F, -0.0F}},
      {"max r0, r1, r2", {left, right}, {2.0F, 2.0F, 1.0F, 0}},
      {"max_ieee r0, r2, r1", {left, right}, {2.0F, 2.0F, 1.0F, 0}},
      {"clamp r0, r1, r2, r3", {a, all(-1.0F), all(3.5F)}, {1.5F, -1.0F, 3.0F, 3.5F}},
      {"lrp r0, r1, r2, r3",
       {{0, 1.0F, 0.25F, 2.0F}, all(8.0F), all(4.0F)},
       {4.0F, 8.0F, 5.0F, 12.0F}},
      {"frc r0, r1", {halves}, {0.5F, 0.5F, 0.5F, 0.75F}},
      {"rnd r0, r1", {halves}, {3.0F, -2.0F, 4.0F, 0}},
      {"flr r0, r1", {halves}, {2.0F, -3.0F, 3.0F, -1.0F}},
      {"round_neginf r0, r1", {halves}, {2.0F, -3.0F, 3.0F, -1.0F}},
      {"round_plusinf r0, r1", {halves}, {3.0F, -2.0F, 4.0F, -0.0F}},
      {"round_posinf r0, r1", {halves}, {3.0F, -2.0F, 4.0F, -0.0F}},
      {"round_z r0, r1", {halves}, {2.0F, -2.0F, 3.0F, -0.0F}},
      {"round_nearest r0, r1", {halves}, {2.0F, -2.0F, 4.0F, -0.0F}},
      {"round_nearest r0, r1", {{8388609.0F, -inf, nan, 0.75F}}, {8388609.0F, -inf, nan, 1.0F}},
      {"eq r0, r1, r2", {left, right}, {no, no, no, yes}},
      {"ne r0, r1, r2", {left, right}, {yes, yes, yes, no}},
      {"lt r0, r1, r2", {left, right}, {yes, no, no, no}},
      {"ge r0, r1, r2", {left, right}, {no, yes, no, yes}},
      {"set_relop(eq) r0, r1, r2", {left, right}, {0, 0, 0, 1.0F}},
      {"set_relop(ne) r0, r1, r2", {left, right}, {1.0F, 1.0F, 1.0F, 0}},
      {"set_relop(lt) r0, r1, r2", {left, right}, {1.0F, 0, 0, 0}},
      {"set_relop(le) r0, r1, r2", {left, right}, {1.0F, 0, 0, 1.0F}},
      {"set_relop(gt) r0, r1, r2", {left, right}, {0, 1.0F, 0, 0}},
      {"set_relop(ge) r0, r1, r2", {left, right}, {0, 1.0F, 0, 1.0F}},
      {"dp2 r0, r1, r2", {a, b}, all(2.0F)},
      {"dp3 r0, r1, r2", {a, b}, all(-1.0F)},
      {"dp4 r0, r1, r2", {a, b}, all(15.0F)},
      {"dp4 r0, r1, r2", {zeros, wild}, all(0)},
      {"dp2_ieee r0, r1, r2", {zeros, wild}, all(nan)},
      {"crs r0, r1, r2", {a, b}, {0.5F, 7.5F, 4.75F, kept}},
  };
}

/// The tolerances are the guide's, or else 21 bits.
std::vector<OpcodeCase> functions() {
  constexpr float close = 0x1p-21F;
  const Words positive{0.3F, 1.0F, 2.5F, 10.0F}, angles{-100.0F, -1.0F, 0.5F, 4.0F};
  return {
      approximately("sqrt_vec", std::sqrt, positive, close),
      approximately(
          "rsq_vec", [](double x) { return 1 / std::sqrt(x); }, positive, close),
      approximately("exp_vec", std::exp2, positive, close),
      approximately("log_vec", std::log2, positive, close),
      {"log_vec r0.x, r1", {all(0)}, {-inf, kept, kept, kept}},
      approximately("sin_vec", std::sin, angles, 0.0008F),
      approximately("cos_vec", std::cos, angles, 0.0008F),
      approximately("tan_vec", std::tan, angles, 0.002F),
      {"pireduce r0, r1", {angles}, {32 * pi - 100, -1.0F, 0.5F, 4 - 2 * pi}, 0.0001F},

      {"rcp r0, r1", {in_w(4)}, all(0.25F)},
      {"rcp r0, r1", {in_w(0)}, all(largest)},
      {"rcp_zeroop(zero) r0, r1", {in_w(0)}, all(0)},
      {"rcp_zeroop(infinity) r0, r1", {in_w(0)}, all(inf)},
      {"rsq r0, r1", {in_w(16)}, all(0.25F), close},
      {"rsq r0, r1", {in_w(0)}, all(largest)},
      {"rsq_zeroop(infinity) r0, r1", {in_w(0)}, all(inf)},
      {"log r0, r1", {in_w(0)}, all(-largest)},
      {"log_zeroop(infinity) r0, r1", {in_w(0)}, all(-inf)},
      {"ln r0, r1", {in_w(0)}, all(-largest)},
      {"ln_zeroop(zero) r0, r1", {in_w(0)}, all(0)},
      approximately("sqrt", std::sqrt, positive, close),
      approximately("log", std::log2, positive, close),
      approximately("ln", std::log, positive, close),
      approximately("exp", std::exp2, in_w(2.5F), close),
      approximately("exn", std::exp, in_w(2.5F), close),
      {"pow r0, r1, r2", {in_w(9), in_w(1.5F)}, all(27.0F), 2 * close},
      approximately("sin", std::sin, in_w(1), 0.002F),
      approximately("cos", std::cos, in_w(1), 0.002F),
      approximately("tan", std::tan, in_w(1), 0.002F),
      approximately("asin", std::asin, in_w(0.7F), 0.002F),
      approximately("acos", std::acos, in_w(0.7F), 0.002F),
      approximately("atan", std::atan, in_w(-3), 0.002F),
      {"sincos r0, r1", {in_w(1)}, {std::cos(1.0F), std::sin(1.0F), kept, kept}, 0.002F},
  };
}

std::vector<OpcodeCase> integers() {
  constexpr Word least = 0x8000'0000U, most = 0x7FFF'FFFF;
  const Words a{7, -7, most, 5}, b{2, 3, 2, 5}, bits{0b1100, -1, 0, least},
      others{0b1010, 9, 9, -1};
  const Words shifted{1, -16, -16, 6}, counts{4, 2, 33, 0};
  return {
      {"iadd r0, r1, r2", {a, b}, {9, -4, 0x8000'0001U, 10}},
      {"inegate r0, r1", {{7, -7, least, 0}}, {-7, 7, least, 0}},
      {"imul r0, r1, r2", {a, b}, {14, -21, -2, 25}},
      {"umul r0, r1, r2", {a, b}, {14, -21, -2, 25}},
      {"imad r0, r1, r2, r3", {a, b, all(100)}, {114, 79, 98, 125}},
      {"umad r0, r1, r2, r3", {a, b, all(100)}, {114, 79, 98, 125}},
      {"imul_high r0, r1, r2", {a, {2, 3, 8, -1}}, {0, -1, 3, -1}},
      {"umul_high r0, r1, r2", {a, {2, 3, 8, -1}}, {0, 2, 3, 4}},
      {"udiv r0, r1, r2", {a, {2, 2, 1, 0}}, {3, 0x7FFF'FFFC, most, -1}},
      {"umod r0, r1, r2", {a, {4, 16, 1, 0}}, {3, 9, 0, -1}},
      {"imin r0, r1, r2", {a, b}, {2, -7, 2, 5}},
      {"imax r0, r1, r2", {a, b}, {7, 3, most, 5}},
      {"imax r0, r1, r1_neg(xyzw)", {a}, {7, 7, most, 5}},
      {"umin r0, r1, r2", {a, b}, b},
      {"umax r0, r1, r2", {a, b}, a},
      {"ieq r0, r1, r2", {a, b}, {no, no, no, yes}},
      {"ine r0, r1, r2", {a, b}, {yes, yes, yes, no}},
      {"ilt r0, r1, r2", {a, b}, {no, yes, no, no}},
      {"ige r0, r1, r2", {a, b}, {yes, no, yes, yes}},
      {"ult r0, r2, r1", {a, b}, {yes, yes, yes, no}},
      {"uge r0, r2, r1", {a, b}, {no, no, no, yes}},
      {"and r0, r1, r2", {bits, others}, {0b1000, 9, 0, least}},
      {"iand r0, r1, r2", {bits, others}, {0b1000, 9, 0, least}},
      {"ior r0, r1, r2", {bits, others}, {0b1110, -1, 9, -1}},
      {"ixor r0, r1, r2", {bits, others}, {0b0110, ~9, 9, most}},
      {"inot r0, r1", {bits}, {~0b1100, 0, -1, most}},
      {"ishl r0, r1, r2", {shifted, counts}, {16, -64, -32, 6}},
      {"ishr r0, r1, r2", {shifted, counts}, {0, -4, -8, 6}},
      {"ushr r0, r1, r2", {shifted, counts}, {0, 0x3FFF'FFFC, 0x7FFF'FFF8, 6}},
      {"ftoi r0, r1", {{2.9F, -2.9F, 1e20F, nan}}, {2, -2, most, 0}},
      {"ftou r0, r1", {{2.9F, -2.9F, 3e9F, nan}}, {2, 0, 3'000'000'000U, 0}},
      {"itof r0, r1", {a}, {7.0F, -7.0F, 0x1p31F, 5.0F}},
      {"utof r0, r1", {a}, {7.0F, 0x1p32F, 0x1p31F, 5.0F}},

      // Truths in registers, which lowering sees through.
      {"ilt r1, r1, r2\nilt r2, r2, r3\nand r0, r1, r2", {a, b, all(4)}, {no, yes, no, no}},
      {"ige r1, r1, r2\nilt r2, r2, l3\nixor r0, r1, r2", {a, b}, {no, no, no, yes}},
      {"ieq r1, r1, r2\ninot r1, r1\nilt r2, l2, r2\nand r0, r1, r2", {a, b}, {no, yes, no, no}},
      {"ilt r1, r1, r2\nand r1, r1, l4\nieq r2, r2, l5\nior r0, r1, r2", {a, b}, {0, 4, 0, yes}},
      {"ilt r1, r1, r2\ncmov_logical r1, r1, l0, l7\nitof r0, r1", {a, b}, {7.0F, 0, 7.0F, 7.0F}},
  };
}

std::vector<OpcodeCase> double_cases() {
  const Words a = doubles({1.5, 0.1}), b = doubles({-4, 3}), nans{0, 0xFFF8'0000U, 0, 0xFFF8'0000U};
  const auto twice = [](const std::string& opcode, const std::string& more = "") {
    return fmt::format("{0} r0.xy, r1{1}\n{0} r0.zw, r1.zw{1}{2}", opcode, more,
                       more.empty() ? "" : ".zw");
  };
  const auto split = [](int exponent, const Words& mantissa) {
    return Words{0, exponent, mantissa[0], mantissa[1]};
  };
  return {
      {twice("dadd", ", r2"), {a, b}, doubles({-2.5, 0.1 + 3})},
      {twice("dmul", ", r2"), {a, b}, doubles({-6, 0.1 * 3})},
      {twice("ddiv", ", r2"), {a, b}, doubles({-0.375, 0.1 / 3})},
      {"dmad r0, r1, r2, r2.zw", {a, b}, doubles({-3, -3})},
      {"dadd r0, r1, r2.zw_neg(y)", {a, b}, doubles({-1.5, -1.5})},
      {"dadd r0, r1.zw_neg(xz), r2_abs", {a, b}, doubles({0.1 + 4, 0.1 + 4})},
      {"dadd r0, r1.zw_neg(y), l1", {a}, doubles({-0.1, -0.1})},
      {twice("deq", ", r2"), {a, doubles({1.5, 0.2})}, {yes, yes, no, no}},
      {twice("dne", ", r2"), {a, doubles({1.5, 0.2})}, {no, no, yes, yes}},
      {twice("dlt", ", r2"), {a, b}, {no, no, yes, yes}},
      {twice("dge", ", r2"), {a, b}, {yes, yes, no, no}},
      {"deq r0.x, r1, r1\ndne r0.y, r1, r1\ndlt r0.z, r1, r1\ndge r0.w, r1, r1",
       {nans},
       {no, yes, no, no}},
      {twice("d2f"), {a}, {1.5F, 1.5F, 0.1F, 0.1F}},
      {"f2d r0.xy, r1\nf2d r0.zw, r1.z", {{0.1F, 0, -8.0F, 0}}, doubles({0.1F, -8})},
      {twice("dfrac"), {doubles({2.75, -2.75})}, doubles({0.75, 0.25})},
      {twice("dfrac"), {doubles({-1e-30, 0x1p52 + 1})}, doubles({1 - 0x1p-53, 0})},
      {"dfrac r0, r1", {doubles({double_inf, 0})}, nans},
      {"dfrexp r0, r1", {doubles({-48, 0})}, split(6, doubles({-0.75}))},
      {"dfrexp r0, r1.zw", {a}, split(-3, doubles({0.8}))},
      {"dfrexp r0, r1", {all(0)}, all(0)},
      {"dfrexp r0, r1", {doubles({double_inf, 0})}, split(-1, nans)},
      {twice("dldexp", ", r2"), {a, {4, 0, -2, 0}}, doubles({24, 0.025})},
      {twice("dldexp", ", r2"), {b, {0x7FFF'FFFF, 0, -1030, 0}}, doubles({-double_inf, 0})},
      {twice("dldexp", ", r2"), {doubles({0, 0x1p-1000}), {9, 0, 2000, 0}}, doubles({0, 0x1p1000})},
  };
}

constexpr std::vector<OpcodeCase> (*all_families[])() = {moves, floats, functions, integers,
                                                         double_cases};

/// Case k stores to g[k]. Its sources are literals, which lowering and the passes fold, or else
/// texels at a position that no compiler knows.
Words results_of(std::string_view engine, const std::vector<OpcodeCase>& cases, bool as_literals) {
  std::string lines = resource(0);
  Words texels;
  for (std::size_t k = 0; k < cases.size(); ++k) {
    for (std::size_t i = 0; i < cases[k].sources.size(); ++i) {
      const Words& words = cases[k].sources[i];
      lines += as_literals
                   ? fmt::format("dcl_literal l10, {}, {}, {}, {}\nmov r{}, l10\n", words[0].bits,
                                 words[1].bits, words[2].bits, words[3].bits, i + 1)
                   : fmt::format("dcl_literal l10, 0, {}.0, 0, 0\nadd r9, v0.x000, l10\n"
                                 "sample_resource(0)_sampler(0) r{}, r9\n",
                                 texels.size() / 4, i + 1);
      texels.insert(texels.end(), words.begin(), words.end());
    }
    lines += fmt::format("dcl_literal l10, {0}, {0}, {0}, {0}\nmov r0, l10\n{1}\nmov g[{2}], r0\n",
                         kept.bits, cases[k].line, k);
  }
  const auto rows = static_cast<std::uint32_t>(texels.size() / 4);
  return run(engine, pixel_shader(lines),
             {{"i0", {texels, float4, rows}},
              {"o0", {Words(4)}},
              {"g[]", {Words(4 * cases.size())}}})
      .at("g[]")
      .words;
}

void check_cases(std::string_view engine, const std::vector<OpcodeCase>& cases, bool as_literals) {
  const Words results = results_of(engine, cases, as_literals);
  for (std::size_t k = 0; k < cases.size(); ++k) {
    const auto& [line, sources, expected, tolerance] = cases[k];
    Words got(results.begin() + 4 * k, results.begin() + 4 * k + 4);
    for (std::size_t place = 0; place < 4 && tolerance > 0; ++place)
      if (const float wanted = expected[place].real();
          std::abs(got[place].real() - wanted) <= tolerance * std::max(1.0F, std::abs(wanted)))
        got[place] = wanted;
    CAPTURE(engine, as_literals, line);
    CHECK(got == expected);
  }
}

} // namespace

TEST_CASE("each opcode computes what the IL guide says") {
  const char* engine = GENERATE("interp", "sim", "bundles");
  const bool as_literals = GENERATE(false, true);
  for (const auto family : all_families)
    check_cases(engine, family(), as_literals);
}

/// An OpenCL driver takes seconds to compile them all.
TEST_CASE("the opcodes that lean on exact bits or rounding do so on OpenCL") {
  std::vector<OpcodeCase> cases;
  for (const auto family : all_families)
    for (const OpcodeCase& one : family())
      for (const char* start : {"mov r0, r1_neg(yw)", "mad ", "round_nearest", "imul_high",
                                "umul_high", "dfrac r0.xy", "dfrexp r0, r1.zw", "dldexp"})
        if (one.line.starts_with(start))
          cases.push_back(one);
  REQUIRE(cases.size() >= 8);
  check_cases("gpu", cases, /*as_literals=*/false);
}

TEST_CASE("every opcode of the table has a case") {
  std::vector<std::string> lines;
  for (const auto family : all_families)
    for (const OpcodeCase& one : family())
      lines.push_back(one.line);
  const auto is_among_cases = [&](const std::string& name) {
    return std::ranges::any_of(lines, [&](const std::string& line) {
      return line.starts_with(name + " ") || line.starts_with(name + "_relop");
    });
  };
  // Those for memory need more than registers. Catch2 runs from the root of the sources.
  const std::string other_tests = read_file("tests/sim/lower/il/memory_test.cpp") +
                                  read_file("tests/sim/lower/il/threads_test.cpp");
  for (const il::OpcodeInfo& info : il::all_opcodes()) {
    const std::string name(info.name);
    CAPTURE(name);
    CHECK((info.opcode < il::Opcode::Sample ? is_among_cases(name)
                                            : other_tests.find("  " + name) != std::string::npos));
  }
}

} // namespace brooksim::il_test
