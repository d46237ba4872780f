#include "sim/lower/emit/operations.h"

#include "base/diagnostic.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"

#include <fmt/format.h>

#include <numbers>
#include <stdexcept>

namespace brooksim::emit {
namespace {

using core::Kind;
using core::Op;
using core::Value;

/// Only a `continue` repeats code, so it takes many of them, in loops within loops' steps.
constexpr std::size_t max_instructions = 8'000'000;

/// The sign of a double is in its high word.
Source negated(Source source) {
  Operand& signed_word = *source.places[source.places[1] ? 1 : 0];
  signed_word.negated = !signed_word.negated;
  return source;
}

Source word_of(const Source& source, unsigned place) { return {{source.places[place]}}; }

} // namespace

Operations::Operations(const core::Kernel& kernel, Code& code)
    : kernel_(kernel), code_(code), words_(kernel.values.size()),
      definitions_(kernel.values.size()) {
  for_each_statement(kernel.body, [&](const core::Stmt& stmt) {
    if (const auto* let = std::get_if<core::Let>(&stmt.node))
      definitions_[index(let->result)] = &stmt;
  });
}

Source Operations::literal(Kind kind, core::Bits bits) {
  if (kind == Kind::Bool)
    return literal(Kind::Int, bits != 0 ? ~0U : 0);
  Source words;
  for (unsigned i = 0; i < (kind == Kind::Double ? 2U : 1U); ++i)
    words.places[i] = {code_.add(WordInfo{.storage = Storage::Literal,
                                          .bits = static_cast<std::uint32_t>(bits >> 32 * i),
                                          .kind = kind})};
  return words;
}

Source Operations::float_literal(double number) {
  return literal(Kind::Float, core::to_bits(static_cast<float>(number)));
}

Source Operations::temporary(Kind kind) {
  Source words{{Operand{code_.add(WordInfo{Storage::Temporary})}}};
  if (kind == Kind::Double)
    words.places[1] = {code_.add(WordInfo{Storage::Temporary})};
  return words;
}

void Operations::append(Form form, std::string opcode, const Source& results,
                        std::vector<Source> sources) {
  if (code_.instructions.size() == max_instructions)
    throw Error(kernel_.location,
                fmt::format("kernel '{}' takes more than {} IL instructions, which is brooksim's "
                            "limit",
                            kernel_.name, max_instructions));
  Instruction instruction{form, std::move(opcode), {}, std::move(sources), location};
  for (unsigned place = 0; place < place_count; ++place)
    if (results.places[place])
      instruction.results[place] = results.places[place]->word;
  code_.instructions.push_back(std::move(instruction));
}

void Operations::move(const Source& results, const Source& from) {
  for (unsigned place = 0; place < place_count; ++place)
    if (results.places[place])
      append(Form::PerPlace, "mov", word_of(results, place), {word_of(from, place)});
}

Source Operations::per_place(std::string opcode, std::vector<Source> sources) {
  Source result = temporary(Kind::Int);
  append(Form::PerPlace, std::move(opcode), result, std::move(sources));
  return result;
}

Source Operations::whole(std::string opcode, Kind result, std::vector<Source> sources) {
  Source words = temporary(result);
  append(Form::Whole, std::move(opcode), words, std::move(sources));
  return words;
}

const core::Apply* Operations::definition(Value value, Op op) const {
  const core::Stmt* stmt = definitions_[index(value)];
  const core::Apply* operation = stmt ? core::definition_in<core::Apply>(*stmt) : nullptr;
  return operation && operation->op == op ? operation : nullptr;
}

const core::Apply* Operations::inner(Value value, Op op) const {
  const core::Apply* operation = definition(value, op);
  return operation && definitions_[index(value)]->location == location ? operation : nullptr;
}

bool Operations::is_literal(Value value, double number) const {
  const core::Stmt* stmt = definitions_[index(value)];
  const auto* literal = stmt ? core::definition_in<core::Literal>(*stmt) : nullptr;
  return literal && literal->bits == (kernel_.kind(value) == Kind::Float
                                          ? core::to_bits(static_cast<float>(number))
                                          : static_cast<core::Bits>(number));
}

/// As an operand of arithmetic, which can negate it for nothing.
Source Operations::real(Value value) const {
  const core::Apply* negation = definition(value, Op::Negate);
  return negation ? negated((*this)[negation->operands[0]]) : (*this)[value];
}

Test Operations::test(Value condition) const {
  bool holds = true;
  while (const core::Apply* negation = definition(condition, Op::Not)) {
    condition = negation->operands[0];
    holds = !holds;
  }
  for (const Op op : {Op::NotEqual, Op::Equal})
    if (const core::Apply* comparison = definition(condition, op)) {
      const auto [a, b, c] = comparison->operands;
      if (kernel_.kind(a) == Kind::Int && is_literal(b, 0))
        return {(*this)[a], holds == (op == Op::NotEqual)};
    }
  return {(*this)[condition], holds};
}

/// The sampler rounds down by itself. Where a conversion rounds, it is far outside any texture.
Operand Operations::coordinate(Value texel) {
  if (const core::Apply* conversion = definition(texel, Op::FloatToSigned)) {
    const Value number = conversion->operands[0];
    if (const core::Apply* floor = definition(number, Op::Floor))
      return *(*this)[floor->operands[0]].places[0];
    if (definition(number, Op::UnsignedToFloat))
      return *(*this)[number].places[0];
  }
  const WordInfo word = code_[(*this)[texel].places[0]->word];
  return *(word.storage == Storage::Literal ? float_literal(static_cast<std::int32_t>(word.bits))
                                            : per_place("itof", {(*this)[texel]}))
              .places[0];
}

std::optional<Source> Operations::dot_product(const core::Apply& sum) {
  std::vector<const core::Apply*> products; // The last comes first.
  for (const core::Apply* link = &sum; link && products.size() < place_count;) {
    const auto [earlier, last, unused] = link->operands;
    products.push_back(inner(last, Op::Multiply));
    link = inner(earlier, Op::Add);
    if (!link)
      products.push_back(inner(earlier, Op::Multiply));
    else if (products.size() + 1 == place_count)
      return std::nullopt;
  }
  std::vector<Source> sources(2);
  for (std::size_t place = 0; place < products.size(); ++place) {
    const core::Apply* product = products[products.size() - 1 - place];
    if (!product)
      return std::nullopt;
    for (const unsigned side : {0U, 1U})
      sources[side].places[place] = real(product->operands[side]).places[0];
  }
  return whole(fmt::format("dp{}_ieee", products.size()), Kind::Float, std::move(sources));
}

std::optional<Source> Operations::choice_idiom(Kind kind, const core::Apply& choice) {
  const auto [condition, if_true, if_false] = choice.operands;
  const core::Apply* is_signed = definition(condition, Op::Less);
  const core::Apply* less = is_signed ? is_signed : definition(condition, Op::LessUnsigned);
  if (!less || kernel_.kind(less->operands[0]) != kind)
    return std::nullopt;
  const auto [a, b, unused] = less->operands;
  if (kind == Kind::Int) {
    if (std::minmax(a, b) == std::minmax(if_true, if_false))
      return per_place(fmt::format("{}{}", is_signed ? 'i' : 'u', a == if_true ? "min" : "max"),
                       {(*this)[a], (*this)[b]});
    const core::Apply* negation = definition(if_true, Op::Negate);
    if (is_signed && is_literal(b, 0) && if_false == a && negation && negation->operands[0] == a)
      return per_place("imax", {(*this)[a], negated((*this)[a])});
    return std::nullopt;
  }

  // 0 < b ? 1 : (b < 0 ? -1 : 0)
  const core::Apply* rest = kind == Kind::Float ? definition(if_false, Op::Select) : nullptr;
  const core::Apply* below = rest ? definition(rest->operands[0], Op::Less) : nullptr;
  if (below && is_literal(a, 0) && is_literal(if_true, 1) && below->operands[0] == b &&
      below->operands[1] == a && is_literal(rest->operands[1], -1) && rest->operands[2] == a)
    return per_place("sgn", {real(b)});
  return std::nullopt;
}

std::optional<Source> Operations::idiom(Kind kind, const core::Apply& operation) {
  const auto [a, b, c] = operation.operands;
  if (operation.op == Op::Select)
    return choice_idiom(kind, operation);
  if (operation.op == Op::Not)
    if (const core::Apply* less = definition(a, Op::LessUnsigned))
      return per_place("uge", {(*this)[less->operands[0]], (*this)[less->operands[1]]});
  if (kind != Kind::Float)
    return std::nullopt;
  if (operation.op == Op::Add)
    return dot_product(operation);
  if (operation.op == Op::Subtract)
    if (const core::Apply* floor = inner(b, Op::Floor); floor && floor->operands[0] == a)
      return per_place("frc", {real(a)});
  if (operation.op == Op::Floor)
    if (const core::Apply* sum = inner(a, Op::Add); sum && is_literal(sum->operands[1], 0.5))
      return per_place("rnd", {real(sum->operands[0])});
  return std::nullopt;
}

Source Operations::choose(const core::Apply& choice) {
  const auto [condition, if_nonzero] = test(choice.operands[0]);
  const Source& first = (*this)[choice.operands[if_nonzero ? 1 : 2]];
  const Source& second = (*this)[choice.operands[if_nonzero ? 2 : 1]];
  Source result;
  for (unsigned i = 0; i < place_count && first.places[i]; ++i)
    result.places[i] =
        per_place("cmov_logical", {condition, word_of(first, i), word_of(second, i)}).places[0];
  return result;
}

Source Operations::apply(Value result, const core::Apply& operation) {
  const Kind gives = kernel_.kind(result), takes = kernel_.kind(operation.operands[0]);
  if (std::optional<Source> words = idiom(gives, operation))
    return *std::move(words);

  std::vector<Source> all;
  all.reserve(arity(operation.op));
  for (unsigned i = 0; i < arity(operation.op); ++i)
    all.push_back(is_real(takes) ? real(operation.operands[i]) : (*this)[operation.operands[i]]);
  const Source& a = all[0];
  const Source& b = all.back();
  const Source& bits = (*this)[operation.operands[0]];
  const auto plain = [&](const char* opcode) { return per_place(opcode, all); };
  const auto by_kind = [&](const char* on_int, const char* on_float, const char* on_double,
                           std::vector<Source> sources) {
    return takes == Kind::Double
               ? whole(on_double, gives, std::move(sources))
               : per_place(takes == Kind::Int ? on_int : on_float, std::move(sources));
  };
  // A move would keep a denormal and a NaN's payload, which arithmetic does not.
  const auto canonical = [&](const Source& x) {
    return takes == Kind::Double ? whole("dadd", gives, {x, literal(takes, core::to_bits(-0.0))})
                                 : per_place("mul_ieee", {x, float_literal(1)});
  };
  constexpr const char* divide = "div_zeroop(infinity)";

  switch (operation.op) {
  case Op::Add: return by_kind("iadd", "add", "dadd", all);
  case Op::Subtract:
    return by_kind("iadd", "sub", "dadd", {a, takes == Kind::Float ? b : negated(b)});
  case Op::Multiply: return by_kind("imul", "mul_ieee", "dmul", all);
  case Op::Negate: return takes == Kind::Int ? plain("inegate") : canonical(negated(a));
  case Op::Quotient: return whole("ddiv", gives, all); // Lowering has it only for doubles.
  case Op::Canonicalize: return canonical(a);
  case Op::Abs: return plain("abs");
  case Op::Floor: return plain("round_neginf");
  case Op::Truncate: return plain("round_z");
  case Op::Sqrt: return plain("sqrt_vec");
  case Op::MultiplyHighSigned: return plain("imul_high");
  case Op::MultiplyHighUnsigned: return plain("umul_high");
  case Op::DivideUnsigned: return plain("udiv");
  case Op::RemainderUnsigned: return plain("umod");
  case Op::ShiftLeft: return plain("ishl");
  case Op::ShiftRightSigned: return plain("ishr");
  case Op::ShiftRightUnsigned: return plain("ushr");
  case Op::And: return plain("and");
  case Op::Or: return plain("ior");
  case Op::Xor: return plain("ixor");
  case Op::Not: return plain("inot");
  case Op::Equal: return by_kind("ieq", "eq", "deq", all);
  case Op::NotEqual: return by_kind("ine", "ne", "dne", all);
  case Op::Less: return by_kind("ilt", "lt", "dlt", all);
  case Op::LessEqual: return by_kind("ige", "ge", "dge", {b, a});
  case Op::LessUnsigned: return plain("ult");
  case Op::Select: return choose(operation);
  case Op::SignedToFloat: return plain("itof");
  case Op::UnsignedToFloat: return plain("utof");
  case Op::FloatToSigned: return plain("ftoi");
  case Op::FloatToUnsigned: return plain("ftou");
  case Op::FloatToDouble: return whole("f2d", gives, {bits}); // It would show a NaN's sign.
  case Op::DoubleToFloat: return whole("d2f", gives, {bits});
  case Op::ToBits:
  case Op::FromBits:
  case Op::NumberToBits:
  case Op::LowWord: return word_of(bits, 0);
  case Op::HighWord: return word_of(bits, 1);
  case Op::FromWords: return {{a.places[0], b.places[0]}};
  case Op::Divide: return plain(divide);
  case Op::Reciprocal: return whole("rcp_zeroop(infinity)", gives, all);
  case Op::MultiplyAdd: return plain("mad_ieee");
  case Op::MultiplyLegacy: return plain("mul");
  case Op::MultiplyAddLegacy: return plain("mad");
  case Op::Min: return plain("min_ieee");
  case Op::Max: return plain("max_ieee");
  case Op::Fmod: return plain("mod");
  case Op::Rsqrt: return plain("rsq_vec");
  case Op::Exp:
    return per_place("exp_vec", {per_place(divide, {a, float_literal(std::numbers::ln2)})});
  case Op::Exp2: return plain("exp_vec");
  case Op::Log: return per_place("mul_ieee", {plain("log_vec"), float_literal(std::numbers::ln2)});
  case Op::Log2: return plain("log_vec");
  case Op::Pow:
    return per_place("exp_vec", {per_place("mul_ieee", {b, per_place("log_vec", {a})})});
  case Op::Sin: return plain("sin_vec");
  case Op::Cos: return plain("cos_vec");
  case Op::Tan: return whole("tan", gives, all);
  case Op::Asin: return whole("asin", gives, all);
  case Op::Acos: return whole("acos", gives, all);
  case Op::Atan: return whole("atan", gives, all);
  case Op::Fma: break;
  }
  throw std::logic_error("only the intrinsic library has a fused multiply-add");
}

} // namespace brooksim::emit
