// Calls. One that names a function, with arguments of just the right types, is checked here and
// costs little to make. Any other is left to Machine::call, which checks it each time.
#include "interp/host/compiler.h"
#include "interp/host/library/library.h"

#include <algorithm>

namespace brooksim::host {
namespace {

/// The function, if the call is of the first kind.
const Function* exact_callee(const Call& call) {
  const auto* address = call.callee->as<AddressOf>();
  const auto* name = address ? address->object->as<FunctionName>() : nullptr;
  if (!name)
    return nullptr;
  const Type* declared = call.callee->type->base;
  const Type* actual = name->function->type;
  if (name->function->in_library)
    return name->function;
  const bool exact = !actual->variadic && compatible(declared->base, actual->base) &&
                     std::ranges::equal(call.arguments, actual->parameters, compatible, &Expr::type);
  return exact ? name->function : nullptr;
}

/// Evaluates the arguments, and hands them to `use` with their types.
template <class Use>
Word with_values(const Call& call, const std::vector<Code>& arguments, Frame frame, Use use) {
  auto* values = static_cast<Value*>(alloca((arguments.size() + 1) * sizeof(Value)));
  for (std::size_t i = 0; i < arguments.size(); ++i)
    values[i] = {arguments[i](frame), call.arguments[i].type};
  return use(std::span<const Value>(values, arguments.size()));
}

} // namespace

std::vector<Code> Compiler::values(const std::vector<Expr>& list) {
  std::vector<Code> result;
  result.reserve(list.size());
  for (const Expr& item : list)
    result.push_back(value(item));
  return result;
}

Code Compiler::call(const Call& node, const Expr& expr) {
  Machine& machine = machine_;
  const Location& at = expr.location;
  std::vector<Code> arguments = values(node.arguments);
  Code result = expr.type->is(Kind::Record) ? scratch(new_local("", at, expr.type, new_slot())) : Code();

  const Function* function = exact_callee(node);
  if (!function)
    return Code::closure([&machine, &node, &expr, callee = value(*node.callee), arguments = std::move(arguments),
                          result = std::move(result)](Frame frame) {
      Routine& routine = machine.routine_at(callee(frame), expr.location);
      return with_values(node, arguments, frame, [&](std::span<const Value> values) {
        return machine.call(routine, values, {result(frame), expr.type}, expr.location);
      });
    });

  Routine& routine = machine.routine(*function);
  if (routine.built_in)
    return Code::closure([&machine, &node, &routine, &at, arguments = std::move(arguments),
                          result = std::move(result)](Frame frame) {
      return with_values(node, arguments, frame, [&](std::span<const Value> values) {
        return call_library(machine, routine, values, result(frame), at);
      });
    });

  return Code::closure([&machine, &routine, &at, arguments = std::move(arguments), result = std::move(result)](Frame frame) {
    return machine.enter(routine, at, [&](Frame callee) {
      callee[result_slot] = result(frame);
      for (std::size_t i = 0; i < arguments.size(); ++i)
        callee[first_parameter_slot + i] = arguments[i](frame);
    });
  });
}

} // namespace brooksim::host
