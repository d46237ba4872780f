// The walk over an expression, and the closures that compute: operators and conversions.
#include "grammar/host/arithmetic.h"
#include "grammar/match.h"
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

/// Wraps an operation of arithmetic.h around its operand.
struct Apply {
  Code& operand;

  template <class Operation>
  Code operator()(Operation) const {
    return Code::closure([a = std::move(operand)](Frame frame) { return Operation{}(a(frame)); });
  }
};

Code nonzero(Code divisor, const Location& at) {
  return Code::closure([divisor = std::move(divisor), &at](Frame frame) {
    const Word value = divisor(frame);
    if (value == 0) [[unlikely]]
      fault(at, "division by zero");
    return value;
  });
}

} // namespace

Code sequence(Code first, Code second) {
  return Code::closure([first = std::move(first), second = std::move(second)](Frame frame) {
    first(frame);
    return second(frame);
  });
}

Code Compiler::value(const Expr& expr) {
  const Location& at = expr.location;
  return match(
      expr.node, [](const Constant& node) { return Code::constant(node.bits); },
      [&](const String& node) { return Code::constant(machine_.string(node.bytes)); },
      [&](const FunctionName& node) { return Code::constant(machine_.pointer_to(*node.function)); },
      [&](const Name& node) { return expr.type->is(Kind::Stream) ? load_stream(*node.variable, at) : load(expr); },
      [&](const Dereference&) { return load(expr); }, [&](const Member&) { return load(expr); },
      [&](const Temporary&) { return load(expr); },
      [&](const AddressOf&) { return pointer(expr); }, [&](const Offset&) { return pointer(expr); },
      [&](const Convert& node) { return conversion(*node.operand, expr.type); },
      [&](const Unary& node) {
        Code operand = value(*node.operand);
        return with_unary(node.op, expr.type->kind, Apply{operand});
      },
      [&](const Binary& node) { return binary(node, at); },
      [&](const Distance& node) {
        return Code::closure([&memory = machine_.memory, left = value(*node.left), right = value(*node.right), &at](Frame frame) {
          const Word to = left(frame);
          return memory.distance(right(frame), to, at);
        });
      },
      [&](const Assign& node) { return assign(node); }, [&](const Update& node) { return update(node); },
      [&](const Previous&) { return Code::slot(previous_); },
      [&](const Conditional& node) {
        return Code::closure([test = value(*node.condition), a = value(*node.if_true), b = value(*node.if_false)](Frame frame) {
          return test(frame) != 0 ? a(frame) : b(frame);
        });
      },
      [&](const Comma& node) { return sequence(value(*node.first), value(*node.second)); },
      [&](const Call& node) { return call(node, expr); },
      [](const VariadicArguments&) { return Code::slot(variadic_slot); },
      [&](const NewStream& node) { return new_stream(node, at); },
      [&](const KernelCall& node) { return kernel_call(node, at); },
      [&](const KernelDomain& node) { return kernel_domain(node, at); },
      [&](const StreamSwap& node) { return swap_streams(node); },
      [&](const IndexedOp& node) { return indexed_op(node, at); });
}

Code Compiler::conversion(const Expr& operand, const Type* type) {
  Code code = value(operand);
  if (operand.type->is(Kind::Stream))
    return Code::closure([&streams = machine_.streams, ticket = std::move(code)](Frame frame) {
      streams.take(ticket(frame));
      return Word{};
    });
  if (is_free(operand.type, type))
    return code;
  return with_conversion(operand.type->kind, type->kind, Apply{code});
}

Code Compiler::binary(const Binary& node, const Location& at) {
  Code left = value(*node.left);
  Code right = value(*node.right);
  if (node.op == BinaryOp::LogicalAnd)
    return Code::closure([a = std::move(left), b = std::move(right)](Frame frame) -> Word {
      return a(frame) != 0 && b(frame) != 0;
    });
  if (node.op == BinaryOp::LogicalOr)
    return Code::closure([a = std::move(left), b = std::move(right)](Frame frame) -> Word {
      return a(frame) != 0 || b(frame) != 0;
    });

  const auto* divisor = node.right->as<Constant>();
  if (is_integer_division(node.op, node.left->type) && (!divisor || divisor->bits == 0))
    right = nonzero(std::move(right), at);
  return with_binary(node.op, node.left->type->kind, [&]<class Operation>(Operation) {
    return Code::closure([a = std::move(left), b = std::move(right)](Frame frame) {
      const Word first = a(frame);
      return Operation{}(first, b(frame));
    });
  });
}

} // namespace brooksim::host
