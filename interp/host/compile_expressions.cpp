// The walk over an expression, and the steps that compute: operators, conversions and tests.
#include "base/match.h"
#include "grammar/brook/host/arithmetic.h"
#include "interp/host/compiler.h"

namespace brooksim::host {
namespace {

/// Whether the conversion leaves every Word as it is.
bool is_free(const Type* from, const Type* to) {
  if (from->kind == to->kind || to->is(Kind::Void))
    return true;
  if (from->is_floating() || to->is_floating() || to->is(Kind::Bool))
    return false;
  return size_of(to) == sizeof(Word) ||
         (size_of(from) < size_of(to) && (to->is_signed() || !from->is_signed()));
}

/// An operation of arithmetic.h with its operands.
template <class Operation>
struct OnOne {
  Operand a;
  Word operator()(Frame frame) const { return Operation{}(a(frame)); }
};

template <class Operation>
struct OnTwo {
  Operand a, b;
  Word operator()(Frame frame) const { return Operation{}(a(frame), b(frame)); }
};

} // namespace

Operand RoutineCompiler::value(const Expr& expr) {
  const Location& at = expr.location;
  // clang-format off
  return match(expr.node,
      [](const Constant& node) { return immediate(node.bits); },
      [&](const String& node) { return immediate(machine_.string(node.bytes)); },
      [&](const FunctionName& node) { return immediate(machine_.pointer_to(*node.function)); },
      [&](const Name&) { return load(expr); },
      [&](const Dereference&) { return load(expr); },
      [&](const Member&) { return load(expr); },
      [&](const Temporary&) { return load(expr); },
      [&](const AddressOf&) { return pointer(expr); },
      [&](const Offset&) { return pointer(expr); },
      [&](const Convert& node) { return conversion(*node.operand, expr.type); },
      [&](const Unary& node) {
        const Operand a = value(*node.operand);
        return with_unary(node.op, expr.type->kind,
                          [&]<class Operation>(Operation) { return compute(OnOne<Operation>{a}); });
      },
      [&](const Binary& node) { return binary(expr, node); },
      [&](const Distance& node) {
        const Operand to = value(*node.left), from = value(*node.right);
        return compute([&memory = machine_.memory, from, to, &at](Frame frame) {
          return memory.distance(from(frame), to(frame), at);
        });
      },
      [&](const Assign& node) { return assign(node); },
      [&](const Update& node) { return update(node, node.yields_previous); },
      [&](const Previous&) { return previous_; },
      [&](const Conditional& node) { return choice(node); },
      [&](const Comma& node) {
        evaluate(*node.first);
        return value(*node.second);
      },
      [&](const Call& node) { return call(node, expr); },
      [](const VariadicArguments&) { return Operand{variadic_slot}; },
      [&](const NewStream& node) { return new_stream(node, at); },
      [&](const auto& node) {
        stream_statement(node, at);
        return Operand{};
      });
  // clang-format on
}

Operand RoutineCompiler::conversion(const Expr& operand, const Type* type) {
  const Operand a = value(operand);
  if (operand.type->is(Kind::Stream)) // To void.
    perform([&streams = machine_.streams, a](Frame frame) { streams.take(a(frame)); });
  if (is_free(operand.type, type))
    return a;
  return with_conversion(operand.type->kind, type->kind,
                         [&]<class Operation>(Operation) { return compute(OnOne<Operation>{a}); });
}

Operand RoutineCompiler::binary(const Expr& expr, const Binary& node) {
  if (is_logical(node.op)) {
    const Slot truth = spare_slot();
    const LabelId end = new_label();
    set(truth, immediate(0));
    test(expr, false, end);
    set(truth, immediate(1));
    place(end);
    return {truth};
  }

  const Operand a = value(*node.left), b = value(*node.right);
  if (is_integer_division(node.op, node.left->type) && b.constant == 0)
    perform([b, &at = expr.location](Frame frame) {
      if (b(frame) == 0) [[unlikely]]
        fault(at, "division by zero");
    });
  return with_binary(node.op, node.left->type->kind,
                     [&]<class Operation>(Operation) { return compute(OnTwo<Operation>{a, b}); });
}

Operand RoutineCompiler::choice(const Conditional& node) {
  const Slot chosen = spare_slot();
  const LabelId otherwise = new_label(), end = new_label();
  test(*node.condition, false, otherwise);
  set(chosen, value(*node.if_true));
  jump(end);
  place(otherwise);
  set(chosen, value(*node.if_false));
  place(end);
  return {chosen};
}

void RoutineCompiler::test(const Expr& condition, bool wanted, LabelId label) {
  if (const auto* node = condition.as<Unary>(); node && node->op == UnaryOp::LogicalNot)
    return test(*node->operand, !wanted, label);

  const auto* node = condition.as<Binary>();
  if (node && is_logical(node->op)) {
    const bool deciding = node->op == BinaryOp::LogicalOr; // The value that skips the right side.
    const LabelId end = new_label();
    test(*node->left, deciding, deciding == wanted ? label : end);
    test(*node->right, wanted, label);
    place(end);
  } else if (node && is_comparison(node->op)) {
    const Operand a = value(*node->left), b = value(*node->right);
    with_binary(node->op, node->left->type->kind, [&]<class Operation>(Operation) {
      jump_when(OnTwo<Operation>{a, b}, wanted, label);
    });
  } else {
    jump_when(value(condition), wanted, label);
  }
}

} // namespace brooksim::host
