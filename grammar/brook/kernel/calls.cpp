// Calls: of other kernels, of intrinsics, and of the operators that tell an instance where it is.
#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/conversions.h"
#include "grammar/brook/kernel/intrinsics.h"
#include "grammar/brook/kernel/signature.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::check {
namespace {

using typed::Expr;
using typed::Role;

void require_no_arguments(const syntax::Call& call, std::string_view name, Location location) {
  if (!call.arguments.empty())
    reject(location, fmt::format("'{}' takes no arguments", name));
}

void require_group(const Body& body, std::string_view name, Location location) {
  if (body.kernel.group_size == 0)
    reject(location, fmt::format("'{}' needs a kernel that runs in groups", name),
           "put Attribute[GroupSize(64, 1, 1)] before the kernel");
}

const typed::Variable& indexof_argument(Body& body, const syntax::Call& call, Location location) {
  const auto* name =
      call.arguments.size() == 1 ? std::get_if<syntax::Name>(&call.arguments[0].node) : nullptr;
  if (!name)
    reject(location, "'indexof' takes the name of a stream");
  const Location at = call.arguments[0].location;
  const typed::Variable& stream = find_variable(body, name->text, at);
  const Role role = stream.role;
  if (role != Role::Input && role != Role::Output && role != Role::Scatter)
    reject(at,
           fmt::format("'indexof' takes a stream, but '{}' is {}", name->text,
                       role == Role::Gather ? "a gather array" : "not one"),
           "name the output stream, or use instance()");
  return stream;
}

Expr check_position(Body& body, std::string_view name, const syntax::Call& call,
                    Location location) {
  if (body.kernel.is_reduction)
    reject(location,
           fmt::format("a reduction cannot use '{}': its elements move from pass to pass", name),
           "work out the index in an ordinary kernel first, and carry it in a component");
  body.uses.position = body.uses.position.value_or(location);
  if (name == "indexof")
    return {typed::IndexOf{&indexof_argument(body, call, location)}, Numeric{Scalar::Float, 4},
            location};
  require_no_arguments(call, name, location);
  if (name == "instance") {
    const auto has = [&](Role role) {
      return std::ranges::any_of(body.kernel.parameters, [&](const auto& parameter) {
        return !parameter || parameter->role == role; // One that had an error may have been it.
      });
    };
    if (!has(Role::Output) && !has(Role::Scatter))
      body.context.refuse_under_1_4(location, "hangs on instance() in a kernel without an output",
                                    "pass the position in as a parameter");
    return {typed::Position::Instance, Numeric{Scalar::Int, 4}, location};
  }
  require_group(body, name, location);
  return {typed::Position::InstanceInGroup, Numeric{Scalar::Int, 4}, location};
}

Note declared_here(const typed::Variable& parameter) {
  return {parameter.location, "the parameter is declared here"};
}

Expr array_argument(Body& body, const syntax::Expr& written, const typed::Variable& parameter) {
  const auto* name = std::get_if<syntax::Name>(&written.node);
  const typed::Variable* array =
      name ? &find_variable(body, name->text, written.location) : nullptr;
  if (!array || array->role != Role::Gather || array->type != parameter.type ||
      array->dimensions.size() != parameter.dimensions.size())
    reject_with_note(written.location,
                     fmt::format("'{}' takes a {}-dimensional gather array of '{}'", parameter.name,
                                 parameter.dimensions.size(), to_string(parameter.type)),
                     "", declared_here(parameter));
  if (array->dimensions != parameter.dimensions)
    body.context.refuse_under_1_4(written.location,
                                  "passes an array only to a parameter of the same sizes",
                                  "declare both in the same way");
  return {typed::Name{array}, array->type, written.location};
}

Expr check_argument(Body& body, const syntax::Expr& written, const typed::Variable& parameter) {
  if (parameter.role == Role::Gather)
    return array_argument(body, written, parameter);
  Expr argument = check_expression(body, written);
  if (parameter.role == Role::Output) {
    require_assignable(body, argument);
    const auto* name = std::get_if<typed::Name>(&argument.node);
    const bool is_local = name && name->variable->role == Role::Local;
    if (std::holds_alternative<const Struct*>(argument.type) && !is_local)
      body.context.refuse_under_1_4(written.location,
                                    "takes only a local struct as an 'out' argument",
                                    "pass a local variable, and then assign it");
  }
  if (argument.type == parameter.type)
    return argument;

  const std::string mismatch =
      fmt::format("'{}' for the parameter '{} {}'", to_string(argument.type),
                  to_string(parameter.type), parameter.name);
  const auto* wanted = std::get_if<Numeric>(&parameter.type);
  if (parameter.role == Role::Output || !wanted || !std::holds_alternative<Numeric>(argument.type))
    reject_with_note(written.location, "cannot pass " + mismatch, "", declared_here(parameter));
  if (!passes_for(argument, parameter.type))
    body.context.refuse_under_1_4(written.location,
                                  fmt::format("takes no {}, even with -a", mismatch),
                                  how_to_convert(argument, *wanted));
  return converted(body.context, std::move(argument), *wanted);
}

Expr check_kernel_call(Body& body, const KernelName& found, const syntax::Call& call,
                       Location location) {
  if (!found.kernel)
    reject_quietly();
  const typed::Kernel& callee = *found.kernel;
  const Note defined{callee.location, "it is defined here"};
  if (callee.is_reduction)
    reject_with_note(location, fmt::format("a kernel cannot call the reduction '{}'", callee.name),
                     "call it from host code", defined);
  if (std::ranges::count(callee.parameters, Role::Scatter, &typed::Variable::role) > 0)
    reject_with_note(location,
                     fmt::format("a kernel cannot call '{}', which scatters", callee.name),
                     "have it return the value, and scatter in the caller", defined);
  if (callee.pushes())
    reject_with_note(location, fmt::format("a kernel cannot call '{}', which pushes", callee.name),
                     "have it return the value, and push in the caller", defined);
  if (call.arguments.size() != callee.parameters.size())
    reject_with_note(location,
                     fmt::format("'{}' takes {} argument{}, not {}", callee.name,
                                 callee.parameters.size(), callee.parameters.size() == 1 ? "" : "s",
                                 call.arguments.size()),
                     "", defined);
  if (found.order > body.context.kernels.at(body.kernel.name).order)
    body.context.refuse_under_1_4(
        location, fmt::format("needs '{}' defined before it is called", callee.name),
        "move its definition up");

  std::vector<Expr> arguments;
  arguments.reserve(call.arguments.size());
  for (std::size_t i = 0; i < call.arguments.size(); ++i)
    arguments.push_back(check_argument(body, call.arguments[i], *callee.parameters[i]));
  body.uses.calls.push_back({&callee, location});
  return {typed::Call{&callee, std::move(arguments)}, callee.result, location};
}

[[noreturn]] void reject_callee(const Context& context, const std::string& name,
                                Location location) {
  const Meaning* meaning = context.names.find(name);
  if (meaning && std::holds_alternative<KernelPrototype>(meaning->what))
    reject(location, fmt::format("the kernel '{}' is declared but not defined in this file", name),
           "a called kernel is inlined, so #include its definition");
  if (meaning && std::holds_alternative<HostFunction>(meaning->what))
    reject_with_note(location, fmt::format("a kernel cannot call the host function '{}'", name),
                     "put 'kernel' before its definition",
                     {meaning->location, "it is declared here"});
  if (const std::optional<std::string> replacement = replacement_for(name))
    reject(location, fmt::format("Brook+ has no intrinsic '{}'", name), *replacement);
  if (meaning)
    reject(location, fmt::format("'{}' is not a function", name));
  if (name == "push")
    reject(location, "'push' must be a statement by itself");
  context.reject_unknown(location, fmt::format("'{}' is neither a kernel nor an intrinsic", name),
                         name == "printf" ? "to see values inside a kernel, run with --trace"
                                          : "a kernel can call nothing else");
}

/// Whether the name can only mean a function of Cg's. Rejects it if the dialect has none.
bool means_cg(const Context& context, const std::string& name, Location location) {
  const Meaning* meaning = context.names.find(name);
  if (!(is_cg_function(name) || is_cg_intrinsic(name)) ||
      (meaning && std::holds_alternative<KernelPrototype>(meaning->what)))
    return false;
  context.refuse_under_1_4(location, fmt::format("has no intrinsic '{}'", name),
                           replacement_for(name).value_or("define it as a kernel"));
  return true;
}

} // namespace

Expr check_call(Body& body, const syntax::Call& call, Location location) {
  const auto* callee = std::get_if<syntax::Name>(&call.callee->node);
  if (!callee)
    reject(location, "a kernel can call only another kernel or an intrinsic, by its name");
  const std::string& name = callee->text;

  if (const Meaning* meaning = body.context.names.find(name);
      meaning && std::holds_alternative<VariableName>(meaning->what))
    body.context.refuse_under_1_4(
        location, fmt::format("cannot call '{}' where a variable has that name", name),
        "rename the variable");

  // A kernel hides an intrinsic of its name, except where it could not be meant: a reduction called
  // `max` may use `max`.
  if (const auto found = body.context.kernels.find(name); found != body.context.kernels.end()) {
    const typed::Kernel* kernel = found->second.kernel;
    const bool callable = kernel && kernel != &body.kernel && !kernel->is_reduction &&
                          kernel->parameters.size() == call.arguments.size();
    if (callable || !(is_intrinsic(name) || is_cg_function(name)))
      return check_kernel_call(body, found->second, call, location);
  }
  if (name == "indexof" || name == "instance" || name == "instanceInGroup")
    return check_position(body, name, call, location);
  if (name == "syncGroup")
    reject(location, "'syncGroup()' must be a statement by itself");
  if (!means_cg(body.context, name, location) && (!is_intrinsic(name) || is_cg_intrinsic(name)))
    reject_callee(body.context, name, location);

  std::vector<Expr> arguments;
  arguments.reserve(call.arguments.size());
  for (const syntax::Expr& argument : call.arguments)
    arguments.push_back(check_expression(body, argument));
  return is_cg_function(name) ? check_cg_call(body, name, std::move(arguments), location)
                              : check_intrinsic(body.context, name, std::move(arguments), location);
}

bool check_sync_group(const Body& body, const syntax::Expr& expr) {
  const auto* call = std::get_if<syntax::Call>(&expr.node);
  const auto* name = call ? std::get_if<syntax::Name>(&call->callee->node) : nullptr;
  if (!name || name->text != "syncGroup")
    return false;
  require_no_arguments(*call, name->text, expr.location);
  require_group(body, name->text, expr.location);
  return true;
}

const typed::Variable* check_push(const Body& body, const syntax::Expr& expr) {
  const auto* call = std::get_if<syntax::Call>(&expr.node);
  const auto* callee = call ? std::get_if<syntax::Name>(&call->callee->node) : nullptr;
  if (!callee || callee->text != "push")
    return nullptr;
  const auto* name =
      call->arguments.size() == 1 ? std::get_if<syntax::Name>(&call->arguments[0].node) : nullptr;
  const typed::Variable* output =
      name ? &find_variable(body, name->text, call->arguments[0].location) : nullptr;
  if (output && output->push_limit)
    return output;
  if (!body.context.kernels.contains(callee->text))
    reject(expr.location, "'push' takes the name of a 'vout' parameter",
           "assign the value to that parameter, and then push it");
  return nullptr;
}

} // namespace brooksim::check
