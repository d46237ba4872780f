// Calls. One that names a function, with arguments of just the right types, is checked here and
// costs little to make. Any other is left to Machine::call, which checks it each time.
#include "interp/host/compiler.h"
#include "interp/host/library/library.h"

#include <algorithm>
#include <alloca.h>

namespace brooksim::host {
namespace {

/// The function, if the call is of the first kind.
const Function* exact_callee(const Call& call) {
  const Function* function = named_function(*call.callee);
  if (!function || function->in_library)
    return function;
  const Type* declared = call.callee->type->base;
  const Type* actual = function->type;
  const bool exact =
      !actual->variadic && compatible(declared->base, actual->base) &&
      std::ranges::equal(call.arguments, actual->parameters, compatible, &Expr::type);
  return exact ? function : nullptr;
}

/// Hands the arguments to `use`, with their types.
template <class Use>
Word with_values(const Call& call, const std::vector<Operand>& arguments, Frame frame, Use use) {
  auto* values = static_cast<Value*>(alloca((arguments.size() + 1) * sizeof(Value)));
  for (std::size_t i = 0; i < arguments.size(); ++i)
    values[i] = {arguments[i](frame), call.arguments[i].type};
  return use(std::span<const Value>(values, arguments.size()));
}

} // namespace

std::vector<Operand> RoutineCompiler::values(const std::vector<Expr>& list) {
  std::vector<Operand> result;
  result.reserve(list.size());
  for (const Expr& item : list)
    result.push_back(value(item));
  return result;
}

Operand RoutineCompiler::call(const Call& node, const Expr& expr) {
  Machine& machine = machine_;
  const Location& at = expr.location;
  const Function* function = exact_callee(node);
  const Operand callee = function ? Operand{} : value(*node.callee);
  const std::vector<Operand> arguments = values(node.arguments);
  const Operand result =
      expr.type->is(Kind::Record) ? new_block("", at, expr.type, new_variable_slot()) : Operand{};

  if (!function)
    return compute([&machine, &node, &expr, callee, arguments, result](Frame frame) {
      Routine& routine = machine.routine_at(callee(frame), expr.location);
      return with_values(node, arguments, frame, [&](std::span<const Value> values) {
        return machine.call(routine, values, {result(frame), expr.type}, expr.location);
      });
    });

  Routine& routine = machine.routine(*function);
  if (routine.built_in && routine.built_in->of_numbers)
    return compute([apply = routine.built_in->of_numbers, a = arguments.front(),
                    b = arguments.back()](Frame frame) { return apply(a(frame), b(frame)); });
  if (routine.built_in)
    return compute([&machine, &node, &routine, &at, arguments, result](Frame frame) {
      return with_values(node, arguments, frame, [&](std::span<const Value> values) {
        return call_library(machine, routine, values, result(frame), at);
      });
    });

  std::vector<Operand> operands{result, immediate(0)};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  return compute([&machine, &routine, &at, operands](Frame frame) {
    return machine.enter(routine, operands, frame, at);
  });
}

} // namespace brooksim::host
