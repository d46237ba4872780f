#include "sim/cost/select/peephole.h"

#include <algorithm>

namespace brooksim::cost {
namespace {

using enum Opcode;

bool is_unmodified(const Instruction& instruction) {
  return instruction.controls.scale == 1 && !instruction.controls.clamp;
}

bool commutes(Opcode opcode) {
  constexpr std::array all{Add, Mul, MulIeee, AddInt, And, Or, Xor, MulLow, MaskEInt, MaskNeInt};
  return std::ranges::count(all, opcode) > 0;
}

/// Arithmetic flushes its operands anyway, so a move that does only that is needless.
Operand through_move(const Builder& builder, const Operand& operand) {
  const Instruction* move = builder.definition_of(operand);
  if (!move || move->opcode != MovFloat || !is_unmodified(*move))
    return operand;
  const Operand magnitude = operand.abs ? absolute(move->operands[0]) : move->operands[0];
  return operand.negate ? negated(magnitude) : magnitude;
}

void merge_multiply(const Builder& builder, Instruction& add) {
  for (const std::size_t side : {0, 1}) {
    const Operand term = add.operands[side], other = add.operands[1 - side];
    const Instruction* product = builder.definition_of(term);
    if (!product || (product->opcode != Mul && product->opcode != MulIeee) ||
        !is_unmodified(*product) || term.abs)
      continue;
    const Operand first = product->operands[0], second = product->operands[1];
    if (first.abs || second.abs || other.abs)
      continue;
    add = {product->opcode == Mul ? MulAdd : MulAddIeee,
           {term.negate ? negated(first) : first, second, other},
           {.rounding = Rounding::Twice}};
    return;
  }
}

/// A move that scales or clamps becomes a modifier of the instruction before it.
void merge_move(const Builder& builder, Instruction& move) {
  const Instruction* source = builder.definition_of(move.operands[0]);
  if (!source || !move.operands[0].is_plain() || !describe(source->opcode).gives_float ||
      source->controls.clamp)
    return;
  const auto [scale, clamp] = std::pair(move.controls.scale, move.controls.clamp);
  const bool can_scale = source->controls.scale == 1 && operands_of_part(*source, 0).size() < 3;
  if (scale != 1 && !can_scale)
    return;
  move = {source->opcode, source->operands, source->controls};
  move.controls.scale *= scale;
  move.controls.clamp = clamp;
}

/// By 1, 2, 4 or a half, of either sign.
void scale_instead(Instruction& product) {
  const Operand x = product.operands[0], factor = product.operands[1];
  for (const float scale : {1.0F, 2.0F, 4.0F, 0.5F})
    if (absolute(factor) == real(scale))
      product = {MovFloat, {factor == real(scale) ? x : negated(x)}, {.scale = scale}};
}

std::optional<Operand> improve_choice(Builder& builder, Instruction& choice) {
  std::vector<Operand>& operands = choice.operands;
  if (const Instruction* test = builder.definition_of(operands[0]);
      test && operands[0].is_plain() && (test->opcode == MaskEInt || test->opcode == MaskNeInt) &&
      test->operands[1] == integer(0)) {
    if (test->opcode == MaskEInt)
      std::swap(operands[1], operands[2]);
    operands[0] = test->operands[0];
  }
  if (operands[0].is(Operand::Kind::Literal) || operands[1] == operands[2])
    return operands[operands[0] == integer(0) ? 1 : 2];
  return std::nullopt;
}

/// An integer instruction whose second operand is a literal.
std::optional<Operand> improve_integers(Builder& builder, Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const Operand x = instruction.operands[0];
  const Word k = instruction.operands[1].number;
  constexpr std::array keep_with_zero{AddInt,        SubInt,        Or, Xor, ShiftLeft,
                                      ShiftRightInt, ShiftRightUint};
  if ((k == 0 && std::ranges::count(keep_with_zero, opcode) > 0) ||
      (k == all_ones && opcode == And))
    return x;
  if (k == 0 && (opcode == And || opcode == MulLow))
    return integer(0);
  if (opcode == MulLow && std::has_single_bit(k))
    return builder.apply(ShiftLeft, {x, integer(std::countr_zero(k))});
  if (const Instruction* test = builder.definition_of(x);
      opcode == MaskNeInt && k == 0 && test && is_test(test->opcode) && x.is_plain())
    return x;
  return std::nullopt;
}

} // namespace

std::optional<Operand> improve(Builder& builder, Instruction& instruction) {
  std::vector<Operand>& operands = instruction.operands;
  const Reads reads = describe(instruction.opcode).reads;
  if (reads == Reads::Floats)
    for (Operand& operand : operands)
      operand = through_move(builder, operand);
  // One order lets value numbering see more. It has the newer operand first, and a literal last.
  if (commutes(instruction.opcode) && operands[0] < operands[1])
    std::swap(operands[0], operands[1]);

  if (instruction.opcode == Add)
    merge_multiply(builder, instruction);
  if (instruction.opcode == MulIeee)
    scale_instead(instruction);
  if (instruction.opcode == MovFloat && !is_unmodified(instruction))
    merge_move(builder, instruction);
  if (instruction.opcode == MovFloat && is_unmodified(instruction) && operands[0].is_plain())
    if (const Instruction* source = builder.definition_of(operands[0]);
        source && describe(source->opcode).gives_float)
      return operands[0];
  if (instruction.opcode == CndE && operands[0].is(Operand::Kind::Literal))
    return builder.apply(MovFloat,
                         {operands[builder.apply(MaskE, {operands[0], real(0)}).number ? 1 : 2]});
  if (instruction.opcode == CndEInt)
    return improve_choice(builder, instruction);
  if (reads == Reads::Words && operands.size() == 2 && operands[1].is(Operand::Kind::Literal))
    return improve_integers(builder, instruction);
  return std::nullopt;
}

} // namespace brooksim::cost
