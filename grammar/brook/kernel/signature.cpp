#include "grammar/brook/kernel/signature.h"

#include "grammar/brook/kernel/brcc_failures.h"
#include "grammar/brook/kernel/constants.h"

#include "grammar/brook/kernel/types.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::check {
namespace {

using typed::Role;
using typed::Variable;

constexpr std::size_t max_array_rank = 4;

std::vector<Variable*> with_role(const typed::Kernel& kernel, Role role) {
  std::vector<Variable*> found;
  for (const auto& parameter : kernel.parameters)
    if (parameter->role == role)
      found.push_back(parameter.get());
  return found;
}

std::uint32_t group_size(const Context& context, const std::vector<syntax::Attribute>& attributes) {
  std::uint32_t size = 0;
  for (const auto& [name, arguments] : attributes) {
    if (name.text != "GroupSize")
      reject(name.location, fmt::format("unknown attribute '{}'", name.text),
             "there is only GroupSize");
    if (size > 0)
      reject(name.location, "a kernel has only one GroupSize");
    if (arguments.empty() || arguments.size() > 4)
      reject(name.location, "GroupSize takes one to four numbers, as in GroupSize(64, 1, 1)");
    size = constant_size(context, arguments[0], "a group's size");
    for (std::size_t i = 1; i < arguments.size(); ++i)
      if (constant_size(context, arguments[i], "a group's size") != 1)
        reject(arguments[i].location, "a group has one dimension, so its other sizes must be 1");
  }
  return size;
}

std::vector<std::uint32_t> array_dimensions(const Context& context,
                                            const syntax::Parameter& parameter) {
  const syntax::Declarator& declarator = parameter.declarator;
  const Location location = declarator.name.location;
  if (declarator.derivations.size() > max_array_rank)
    reject(location, fmt::format("an array has at most {} dimensions", max_array_rank));
  if (declarator.derivations.size() == max_array_rank) {
    if (parameter.specifiers.is_out)
      reject(location, "a scatter array has at most 3 dimensions");
    context.refuse_under_1_4(location, "takes arrays of at most 3 dimensions", "merge two of them");
  }
  std::vector<std::uint32_t> sizes;
  for (const syntax::Derivation& derivation : declarator.derivations) {
    const syntax::ExprPtr& size = std::get<syntax::Array>(derivation.node).size;
    sizes.insert(sizes.begin(), size ? constant_size(context, *size, "an array's size") : 0);
  }

  // Sizes only mean something where they make a constant array.
  const std::size_t unsized = std::ranges::count(sizes, 0U);
  if (unsized < sizes.size() && (unsized > 0 || parameter.specifiers.is_out)) {
    context.refuse_under_1_4(location,
                             parameter.specifiers.is_out ? "takes no sizes on a scatter array"
                                                         : "takes all of an array's sizes or none",
                             "remove the sizes");
    std::ranges::fill(sizes, 0);
  }
  return sizes;
}

/// Sets the role from the qualifiers and the brackets.
void check_shape(const Context& context, const syntax::Parameter& parameter, Variable& variable) {
  const syntax::Specifiers& specifiers = parameter.specifiers;
  const auto& derivations = parameter.declarator.derivations;
  const auto count = [&]<class Kind>(const Kind&) {
    return static_cast<std::size_t>(std::ranges::count_if(
        derivations, [](const auto& each) { return std::holds_alternative<Kind>(each.node); }));
  };
  if (count(syntax::Pointer{}) + count(syntax::Function{}) > 0)
    reject_pointer(variable.location);
  variable.stream_brackets = count(syntax::Stream{}) > 0;
  if (variable.stream_brackets && derivations.size() > 1)
    reject(variable.location, "a stream's element cannot be an array, nor an array's a stream",
           "use a vector or a struct as the element");

  if (count(syntax::Array{}) > 0) {
    if (specifiers.is_reduce || specifiers.is_iter)
      reject(variable.location, "a 'reduce' or 'iter' parameter cannot be an array",
             "declare it with <>");
    variable.dimensions = array_dimensions(context, parameter);
    variable.role = specifiers.is_out ? Role::Scatter : Role::Gather;
  } else if (specifiers.is_reduce) {
    variable.role = Role::Reduce;
  } else if (specifiers.is_out) {
    if (!variable.stream_brackets)
      context.refuse_under_1_4(variable.location, "takes only a stream or an array as an output",
                               "add <>");
    variable.role = Role::Output;
  } else {
    variable.role = variable.stream_brackets || specifiers.is_iter ? Role::Input : Role::Value;
  }
}

void check_vout(const Context& context, const syntax::Specifiers& specifiers, Variable& variable) {
  context.refuse_under_1_4(specifiers.location, "has no 'vout' streams, which are Stanford's",
                           "write to a scatter array");
  const auto* element = std::get_if<Numeric>(&variable.stored_type());
  if (!variable.stream_brackets || !element || element->scalar != Scalar::Float)
    reject(variable.location, "a 'vout' parameter is a stream of float, float2, float3 or float4",
           fmt::format("declare it as in 'vout[1] float4 {}<>'", variable.name));
  const std::int64_t limit =
      specifiers.push_limit ? constant_value(context, *specifiers.push_limit) : 0;
  if (limit < 0)
    reject(specifiers.push_limit->location, "the limit of a 'vout' cannot be negative");
  variable.role = Role::Output;
  variable.push_limit = limit;
}

void check_struct_element(const Context& context, const typed::Kernel& kernel,
                          const Variable& variable) {
  if (!std::holds_alternative<const Struct*>(variable.type))
    return;
  if (variable.role == Role::Value && kernel.result == Type(Void{}))
    context.refuse_under_1_4(variable.location, "fails on a struct as a constant",
                             "pass its fields one by one");
  if (variable.role == Role::Scatter)
    context.refuse_under_1_4(variable.location, "cannot scatter a struct", "scatter a vector");
}

Variable check_parameter(Context& context, const typed::Kernel& kernel,
                         const syntax::Parameter& parameter) {
  const syntax::Specifiers& specifiers = parameter.specifiers;
  const auto& [name, location] = parameter.declarator.name;
  if (specifiers.is_shared || specifiers.is_kernel ||
      specifiers.storage != syntax::StorageClass::None)
    reject(specifiers.location,
           "a kernel's parameter may be 'out', 'vout', 'reduce' or 'iter', but not this");
  if (specifiers.is_out + specifiers.is_vout + specifiers.is_reduce + specifiers.is_iter > 1)
    reject(specifiers.location, "a parameter is only one of 'out', 'vout', 'reduce' and 'iter'");
  if (name.empty())
    reject(specifiers.location, "a kernel's parameter needs a name");
  if (specifiers.is_const)
    context.refuse_under_1_4(specifiers.location, "takes no 'const' on a parameter", "remove it");
  refuse_failing_name(context, parameter.declarator.name);

  const Type declared = variable_type(context, specifiers);
  Variable variable{.name = name,
                    .location = location,
                    .type = computed_type(declared),
                    .is_iterator = specifiers.is_iter};
  if (declared != variable.type)
    variable.fixed_type = declared;
  check_shape(context, parameter, variable);
  if (specifiers.is_vout)
    check_vout(context, specifiers, variable);
  check_struct_element(context, kernel, variable);
  return variable;
}

void check_reduction(const Context& context, typed::Kernel& kernel) {
  constexpr std::string_view remedy = "do that work in an ordinary kernel, and reduce its output";
  for (const auto& parameter : kernel.parameters) {
    if (parameter->role == Role::Output || parameter->role == Role::Scatter)
      reject(parameter->location, "a reduction takes no 'out' streams and no scatter array",
             std::string(remedy));
    if (parameter->role == Role::Gather)
      context.refuse_under_1_4(parameter->location, "takes no array in a reduction", remedy);
  }
  if (kernel.result != Type(Void{}))
    reject(kernel.location, "a reduction must be void", "its result is its 'reduce' parameter");
  const std::vector<Variable*> results = with_role(kernel, Role::Reduce);
  if (results.size() != 1)
    reject(results.empty() ? kernel.location : results[1]->location,
           "a reduction has exactly one 'reduce' parameter",
           results.empty() ? "" : "pack the values into a vector, or write two reductions");

  // The Specification's examples leave the <> off the input.
  const std::vector<Variable*> values = with_role(kernel, Role::Value);
  const auto bare = std::ranges::find(values, results[0]->type, &Variable::type);
  if (with_role(kernel, Role::Input).empty() && bare != values.end()) {
    context.refuse_under_1_4((*bare)->location, "needs <> on a reduction's input", "add them");
    (*bare)->role = Role::Input;
  }
  const std::vector<Variable*> inputs = with_role(kernel, Role::Input);
  if (inputs.size() != 1)
    reject(inputs.empty() ? kernel.location : inputs[1]->location,
           "a reduction has exactly one input stream",
           inputs.empty() ? "" : "combine the streams in an ordinary kernel first");
  if (inputs[0]->stored_type() != results[0]->stored_type())
    reject(results[0]->location,
           fmt::format("this reduction's input is '{}' but its result is '{}'",
                       to_string(inputs[0]->stored_type()), to_string(results[0]->stored_type())),
           "each pass reads the results of the last, so convert in an ordinary kernel first");
}

void check_combination(const Context& context, typed::Kernel& kernel) {
  if (kernel.is_reduction)
    check_reduction(context, kernel);
  const std::vector<Variable*> scatters = with_role(kernel, Role::Scatter);
  if (scatters.size() > 1)
    reject(scatters[1]->location,
           "a kernel has only one scatter array: the card has one such buffer",
           "use a wider element, or two kernels");
  if (kernel.pushes() && !scatters.empty())
    reject(scatters[0]->location, "a kernel with a 'vout' stream has no scatter array",
           "use two kernels");
  if (kernel.pushes() && with_role(kernel, Role::Input).empty())
    reject(kernel.location, "a kernel with a 'vout' stream needs an input stream",
           "it runs once for each element of its inputs; an 'iter' stream will do");
  if (kernel.group_size == 0)
    return;
  const std::vector<Variable*> outputs = with_role(kernel, Role::Output);
  if (scatters.empty() || !outputs.empty())
    reject(outputs.empty() ? kernel.location : outputs[0]->location,
           "a kernel with a GroupSize writes to a scatter array, and to no ordinary stream",
           "declare the output as 'out float4 b[]', and index it with instance()");
}

Type result_type(Context& context, const syntax::FunctionDefinition& definition) {
  const syntax::Declarator& declarator = definition.declarator;
  if (declarator.derivations.size() > 1)
    reject_pointer(declarator.derivations.front().location);
  if (std::get<syntax::Function>(declarator.derivations.back().node).variadic)
    reject(declarator.name.location, "a kernel cannot take '...'");
  const syntax::Specifiers& specifiers = definition.specifiers;
  if (specifiers.implicit_int) {
    context.refuse_under_1_4(specifiers.location, "needs the type of a kernel's result",
                             "add 'void'");
    return Void{};
  }
  const Type type = resolve_type(context, specifiers);
  refuse_failing_type(context, specifiers, type);
  if (std::holds_alternative<const Struct*>(type))
    context.refuse_under_1_4(specifiers.location, "crashes on a kernel that returns a struct",
                             "give the fields back through 'out' parameters");
  return type;
}

} // namespace

const std::vector<syntax::Parameter>& parameters_of(const syntax::FunctionDefinition& definition) {
  return std::get<syntax::Function>(definition.declarator.derivations.back().node).parameters;
}

void check_signature(Context& context, const syntax::FunctionDefinition& definition,
                     typed::Kernel& kernel) {
  const syntax::Identifier& name = definition.declarator.name;
  kernel.name = name.text;
  kernel.location = name.location;
  kernel.result = result_type(context, definition);
  kernel.group_size = group_size(context, definition.attributes);
  kernel.is_reduction = definition.specifiers.is_reduce;
  context.attempt([&] { refuse_failing_kernel_name(context, name); });

  for (const syntax::Parameter& parameter : parameters_of(definition)) {
    std::unique_ptr<Variable>& checked = kernel.parameters.emplace_back();
    context.attempt(
        [&] { checked = std::make_unique<Variable>(check_parameter(context, kernel, parameter)); });
    kernel.is_reduction = kernel.is_reduction || parameter.specifiers.is_reduce;
  }
  if (kernel.is_reduction && !definition.specifiers.is_reduce)
    context.attempt([&] {
      context.refuse_under_1_4(name.location, "needs 'reduce' before a reduction",
                               "write 'reduce void'");
    });
  if (has_all_parameters(kernel))
    context.attempt([&] { check_combination(context, kernel); });
}

bool has_all_parameters(const typed::Kernel& kernel) {
  return std::ranges::all_of(kernel.parameters, [](const auto& each) { return each != nullptr; });
}

Type variable_type(Context& context, const syntax::Specifiers& specifiers) {
  if (specifiers.is_volatile)
    context.refuse_under_1_4(specifiers.location, "takes no 'volatile' in a kernel", "remove it");
  const Type type = declared_type(context, specifiers);
  if (type == Type(Void{}))
    reject(specifiers.location, "a variable cannot be void");
  refuse_failing_type(context, specifiers, type);
  return type;
}

} // namespace brooksim::check
