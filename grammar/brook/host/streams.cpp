// What Brook+ adds to host code: stream declarations, stream operations and kernel calls.
//
// An operation that takes only values, such as streamRead, is a function of the library. So is a
// method, under a name that starts with a dot.
#include "grammar/brook/host/checker.h"

#include <algorithm>

namespace brooksim::host {
namespace {

constexpr std::size_t max_rank = 4;

void require_arguments(std::string_view name, const syntax::Call& call, std::size_t count,
                       Location location) {
  if (call.arguments.size() != count)
    fail(location, fmt::format("'{}' takes {} argument{}, but is given {}", name, count,
                               count == 1 ? "" : "s", call.arguments.size()));
}

/// The type of a number, or of the first number in a struct.
const Type* first_scalar(const Type* type) {
  type = innermost(type);
  const bool has_fields = type->is(Kind::Record) && !type->record->fields.empty();
  return has_fields ? first_scalar(type->record->fields.front().type) : type;
}

std::optional<Combine> built_in_operation(std::string_view name, bool scatters) {
  constexpr std::pair<std::string_view, Combine> operations[] = {
      {"STREAM_SCATTER_ASSIGN", Combine::Assign},
      {"STREAM_SCATTER_ADD", Combine::Add},
      {"STREAM_SCATTER_FLOAT_ADD", Combine::Add},
      {"STREAM_SCATTER_INTEGER_ADD", Combine::Add},
      {"STREAM_SCATTER_MUL", Combine::Multiply},
      {"STREAM_SCATTER_FLOAT_MUL", Combine::Multiply},
      {"STREAM_SCATTER_INTEGER_MUL", Combine::Multiply},
      {"STREAM_GATHER_FETCH", Combine::Fetch},
      {"STREAM_GATHER_INC", Combine::Increment}};
  for (const auto& [spelling, operation] : operations)
    if (spelling == name && spelling.starts_with("STREAM_SCATTER") == scatters)
      return operation;
  return std::nullopt;
}

} // namespace

const typed::Kernel* Checker::find_kernel(std::string_view name) const {
  const typed::Kernel* found = nullptr;
  for (const Module& module : linkage_.modules)
    for (const auto& kernel : module.kernels)
      if (kernel->name == name && (!found || &module == &module_))
        found = kernel.get();
  return found;
}

const typed::Kernel* Checker::find_kernel(const syntax::Expr& syntax) const {
  const auto* name = std::get_if<syntax::Name>(&syntax.node);
  return name && !find(name->text) ? find_kernel(name->text) : nullptr;
}

Initializer Checker::stream_initializer(const Variable& variable,
                                        const syntax::Declarator& declarator, bool is_iter) {
  const Location at = variable.location;
  const auto& extents = std::get<syntax::Stream>(declarator.derivations.back().node).extents;
  if (declarator.initializer && !is_iter) {
    const Type* type = variable.type;
    return initializer(type, *declarator.initializer);
  }
  if (extents.empty() || extents.size() > max_rank)
    fail(at,
         fmt::format("a stream has one to {} sizes, but '{}' has {}", max_rank, variable.name,
                     extents.size()),
         extents.empty() ? "only a parameter may be declared with '<>'" : "");

  NewStream stream{variable.name, *types_.to_kernel(variable.type->base)};
  for (const syntax::Expr& extent : extents)
    stream.extents.push_back(coerce(value(extent), basic(Kind::Long), "for the size of a stream"));
  if (is_iter) {
    const auto* given = declarator.initializer
                            ? std::get_if<syntax::Expr>(&declarator.initializer->value)
                            : nullptr;
    const auto* range = given ? std::get_if<syntax::Call>(&given->node) : nullptr;
    const auto* callee = range ? std::get_if<syntax::Name>(&range->callee->node) : nullptr;
    if (!callee || callee->text != "iter" || range->arguments.size() != 2)
      fail(at, "an iter stream must be initialised with 'iter(first, last)'");
    const auto* numeric = std::get_if<Numeric>(&stream.element);
    if (!numeric || numeric->scalar != Scalar::Float)
      fail(at, "the elements of an iter stream must be float, float2, float3 or float4");
    for (const syntax::Expr& end : range->arguments)
      stream.range.push_back(coerce(value(end), variable.type->base, "for 'iter'"));
  }
  Initializer result;
  result.push_back({0, {}, box({std::move(stream), variable.type, at})});
  return result;
}

Expr Checker::kernel_call(const typed::Kernel& kernel, const syntax::Call& syntax,
                          Location location) {
  try {
    if (!std::holds_alternative<Void>(kernel.result))
      fail(location,
           fmt::format("'{}' returns a value, so only another kernel can call it", kernel.name));
    require_arguments(kernel.name, syntax, kernel.parameters.size(), location);
    KernelCall call{&kernel};
    for (std::size_t i = 0; i < syntax.arguments.size(); ++i)
      call.arguments.push_back(
          kernel_argument(kernel, *kernel.parameters[i], expression(syntax.arguments[i])));
    return {std::move(call), basic(Kind::Void), location};
  } catch (Mistake& mistake) {
    mistake.diagnostic.notes.push_back(
        {kernel.location, fmt::format("'{}' is defined here", kernel.name)});
    throw;
  }
}

Expr Checker::kernel_argument(const typed::Kernel& kernel, const typed::Variable& parameter,
                              Expr argument) {
  const Type* element = types_.from_kernel(parameter.stored_type());
  const Type* given = argument.type;
  const std::string purpose =
      fmt::format("for parameter '{}' of '{}'", parameter.name, kernel.name);
  if (parameter.role == typed::Role::Value)
    return coerce(decay(std::move(argument)), element, purpose);

  if (parameter.role == typed::Role::Reduce && !given->is(Kind::Stream)) {
    if (!is_lvalue(argument) || given->is_const || !compatible(given, element))
      fail(argument.location, fmt::format("a stream or a variable of type {} is needed {}, not {}",
                                          quoted(element), purpose, quoted(given)));
    return address_of(std::move(argument), given);
  }

  const bool sized =
      parameter.role == typed::Role::Gather && std::ranges::count(parameter.dimensions, 0U) == 0;
  if (sized && (given->is(Kind::Array) || given->is(Kind::Pointer))) {
    if (first_scalar(given->base)->kind != first_scalar(element)->kind)
      fail(argument.location, fmt::format("an array of {} is needed {}, not {}", quoted(element),
                                          purpose, quoted(given)));
    return decay(std::move(argument));
  }
  return coerce(std::move(argument), types_.add({Kind::Stream, element}), purpose);
}

std::optional<Expr> Checker::stream_operation(const syntax::Call& syntax, Location location) {
  if (const auto* member = std::get_if<syntax::Member>(&syntax.callee->node); member) {
    if (const typed::Kernel* kernel = find_kernel(*member->object))
      return kernel_method(*kernel, member->name, syntax);
    Expr object = expression(*member->object);
    if (member->arrow && object.type->is(Kind::Pointer) && object.type->base->is(Kind::Stream))
      object = dereference(std::move(object), location);
    if (object.type->is(Kind::Stream))
      return stream_method(std::move(object), member->name, syntax);
    if (!member->arrow && object.type->record == types_.write_query()->record)
      return query_method(std::move(object), member->name, syntax);
    Expr function = decay(select(std::move(object), *member, syntax.callee->location));
    return call_function(std::move(function), values(syntax.arguments), location);
  }

  const auto* callee = std::get_if<syntax::Name>(&syntax.callee->node);
  if (!callee || find(callee->text))
    return std::nullopt;
  if (callee->text == "streamGatherOp" || callee->text == "streamScatterOp") {
    require_arguments(callee->text, syntax, 4, location);
    return indexed_op(callee->text == "streamScatterOp", syntax, location);
  }
  if (callee->text != "streamSwap")
    return std::nullopt;
  require_arguments(callee->text, syntax, 2, location);
  std::vector<Expr> streams = values(syntax.arguments);
  for (const Expr& stream : streams)
    if (!is_lvalue(stream) || !streams_mix(stream.type, streams[0].type))
      fail(stream.location, "'streamSwap' takes two stream variables of one type");
  return Expr{StreamSwap{box(std::move(streams[0])), box(std::move(streams[1]))}, basic(Kind::Void),
              location};
}

Expr Checker::kernel_method(const typed::Kernel& kernel, const syntax::Identifier& method,
                            const syntax::Call& syntax) {
  if (method.text != "domainOffset" && method.text != "domainSize")
    fail(method.location, fmt::format("a kernel has no method '{}'", method.text),
         "it has domainOffset and domainSize");
  require_arguments(method.text, syntax, 1, method.location);
  Expr argument = coerce(value(syntax.arguments[0]), types_.from_kernel(Numeric{Scalar::UInt, 4}),
                         fmt::format("for '{}'", method.text));
  return {KernelDomain{&kernel, method.text == "domainSize", box(std::move(argument))},
          basic(Kind::Void), method.location};
}

Expr Checker::stream_method(Expr stream, const syntax::Identifier& method,
                            const syntax::Call& syntax) {
  const Location at = method.location;
  Function* function = library_function("." + method.text);
  if (!function && (method.text == "setProperty" || method.text == "getDevices"))
    fail_as_cplusplus(at, fmt::format("'{}'", method.text));
  if (!function)
    fail(at, fmt::format("a stream has no method '{}'", method.text),
         "it has read, write, assign, domain, execDomain, error, errorLog, finish and isSync");

  std::vector<Expr> arguments = values(syntax.arguments);
  for (Expr& argument : arguments) {
    const Type* type = argument.type;
    if (method.text == "assign")
      argument = coerce(std::move(argument), stream.type, "for 'assign'");
    if (method.text != "domain")
      continue;
    if (type->is_arithmetic())
      argument = convert(std::move(argument), basic(Kind::Int));
    else if (const Type* scalar = first_scalar(type->is(Kind::Pointer) ? type->base : type);
             !(type->is(Kind::Pointer) || (type->is(Kind::Record) && type->record->vector)) ||
             !(scalar->is(Kind::Int) || scalar->is(Kind::UInt)))
      fail(argument.location, fmt::format("a corner of a domain cannot be {}", quoted(type)),
           "give an int, int2, int3 or int4, or an array of unsigned int");
  }
  arguments.insert(arguments.begin(), std::move(stream));
  return call_function(decay({FunctionName{function}, function->type, at}), std::move(arguments),
                       at);
}

Expr Checker::query_method(Expr query, const syntax::Identifier& method,
                           const syntax::Call& syntax) {
  const Location at = method.location;
  Function* function = library_function(".write_query." + method.text);
  if (!function)
    fail(at, fmt::format("a write_query has no method '{}'", method.text),
         "it has begin, end, wait, poll and count");
  require_arguments(method.text, syntax, 0, at);
  std::vector<Expr> arguments;
  arguments.push_back(std::move(query));
  return call_function(decay({FunctionName{function}, function->type, at}), std::move(arguments),
                       at);
}

Expr Checker::indexed_op(bool scatters, const syntax::Call& syntax, Location location) {
  IndexedOp op{scatters};
  for (std::size_t i = 0; i < 3; ++i)
    op.streams.push_back(argument(value(syntax.arguments[i]), library_type("stream"), "here"));

  const syntax::Expr& last = syntax.arguments[3];
  const auto* name = std::get_if<syntax::Name>(&last.node);
  const typed::Kernel* kernel = find_kernel(last);
  const std::optional<Combine> built_in =
      name ? built_in_operation(name->text, scatters) : std::nullopt;
  if (kernel && kernel->is_reduction)
    op.operation = kernel;
  else if (built_in)
    op.operation = *built_in;
  else
    fail(last.location, fmt::format("the operation must be a reduce kernel, or {}",
                                    scatters ? "STREAM_SCATTER_ASSIGN, _ADD or _MUL"
                                             : "STREAM_GATHER_FETCH or _INC"));
  return {std::move(op), basic(Kind::Void), location};
}

} // namespace brooksim::host
