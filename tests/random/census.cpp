// A count has a name such as "+ on double" or "scatter array of struct". The constructor lists the
// combinations that must occur, and counting ignores any other.
#include "tests/random/census.h"

#include "base/match.h"

#include <fmt/format.h>

#include <array>

namespace brooksim::fuzz {
namespace {

using namespace typed;

// Each in the order of its enumeration.
constexpr std::array role_names{"local",  "shared array", "constant",      "input",
                                "output", "gather array", "scatter array", "reduction"};
constexpr std::array unary_names{"unary -", "!", "~"};
constexpr std::array binary_names{"+",  "-",  "*",  "/", "%",  "&", "|",  "^",  "<<",
                                  ">>", "==", "!=", "<", "<=", ">", ">=", "&&", "||"};
constexpr std::array intrinsic_names{
    "abs",       "acos", "all",   "any",      "asin",  "clamp", "cos",  "cross", "dot",  "exp",
    "floor",     "fmod", "frac",  "isfinite", "isinf", "isnan", "lerp", "log",   "max",  "min",
    "normalize", "pow",  "round", "rsqrt",    "sign",  "sin",   "sqrt", "atan",  "exp2", "log2"};
/// Those of the checker's library. The last two read and write `v[i]`.
constexpr std::array library_names{
    "atan2",      "ceil",  "cosh",    "degrees", "distance",  "frc",      "ldexp",  "length",
    "lit",        "log10", "radians", "reflect", "refract",   "saturate", "sincos", "sinh",
    "smoothstep", "step",  "tan",     "tanh",    "component", "update"};
constexpr std::array position_names{"instance()", "instanceInGroup()"};
constexpr std::array circumstance_names{"domain offset",
                                        "short input",
                                        "resized input",
                                        "update in place",
                                        "constant array",
                                        "sized array given a stream",
                                        "translation with quirks",
                                        "wavefronts of 32",
                                        "reduction with a remainder",
                                        "reduction of part",
                                        "stream of another format",
                                        "fourth axis",
                                        "Stanford's indexof",
                                        "counting pushes",
                                        "packing pushes",
                                        "write query"};
static_assert(intrinsic_names.size() == static_cast<std::size_t>(Intrinsic::Log2) + 1);
static_assert(binary_names.size() == static_cast<std::size_t>(BinaryOp::LogicalOr) + 1);

constexpr std::array shapes{"of scalar", "of vector", "of struct"};
constexpr std::array classes{"on small integer", "on int", "on uint", "on float", "on double"};
constexpr std::size_t integer_classes = 3;

template <class Names, class Enum>
std::string name_in(const Names& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

const char* shape_of(const Type& type) {
  const auto* numeric = std::get_if<Numeric>(&type);
  return shapes[numeric ? numeric->width > 1 : 2];
}

const char* class_of(const Type& type) {
  const Scalar scalar = std::get<Numeric>(type).scalar;
  return classes[scalar < Scalar::Int ? 0 : static_cast<int>(scalar) - 3];
}

std::string conversion_to(const char* scalar_class) {
  return fmt::format("conversion to {}", std::string_view(scalar_class).substr(3));
}

std::string key(std::string_view what, std::string_view how) {
  return how.empty() ? std::string(what) : fmt::format("{} {}", what, how);
}

bool takes_reals(BinaryOp op) { return op < BinaryOp::Remainder || op > BinaryOp::ShiftRight; }

} // namespace

Census::Census() {
  const auto expect = [&](std::string_view what, std::string_view how = {}) {
    counts_[key(what, how)] = 0;
  };
  for (const char* shape : shapes)
    for (const char* what :
         {"local", "constant", "input", "output", "gather array", "scatter array", "reduction", "=",
          "?:", "result", "argument", "out argument"})
      expect(what, shape);
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const bool is_real = i >= integer_classes;
    for (std::size_t op = 0; op < binary_names.size(); ++op)
      if (!is_real || takes_reals(static_cast<BinaryOp>(op)))
        expect(binary_names[op], classes[i]);
    for (const char* what : {"unary -", "!", is_real ? "!" : "~", "++ or --", "subscript", "abs",
                             "min", "max", "dot", "condition"})
      expect(what, classes[i]);
    for (const char* from : classes)
      expect(conversion_to(classes[i]), from);
  }
  for (const char* array : {"gather array", "scatter array"})
    for (const char* rank : {"of rank 1", "of rank 2", "of rank 3"})
      expect(array, rank);
  for (std::size_t op = 0; op <= static_cast<std::size_t>(BinaryOp::ShiftRight); ++op)
    expect(name_in(binary_names, op) + '=');
  for (const char* place : {"a variable", "components", "a field", "an element"})
    expect("store to", place);
  for (const char* name : intrinsic_names)
    expect(name);
  for (const char* name : library_names)
    expect(name);
  for (const char* role :
       {"constant", "input", "output", "gather array", "scatter array", "reduction"})
    expect(role, "of fixed");
  for (const char* name :
       {"indexof", "discard", "push to vout[1]", "push to vout[2]", "push to vout[0]",
        "gather array of rank 4", "gather array in a reduction"})
    expect(name);
  for (const char* name : position_names)
    expect(name);
  for (const char* name : circumstance_names)
    expect(name);
  for (const char* name : {"shared array of vector",
                           "constructor of vector",
                           "constructor of struct",
                           "swizzle",
                           "field",
                           "vector as index",
                           "vector as condition",
                           "implicit conversion",
                           "broadcast",
                           "vector cut short",
                           "vector filled",
                           "comma",
                           "prefix",
                           "postfix",
                           "array as argument",
                           "else",
                           "while",
                           "do",
                           "loop with step",
                           "endless for",
                           "break",
                           "continue",
                           "return",
                           "return of a value",
                           "syncGroup()"})
    expect(name);
}

void Census::tally(std::string_view what, std::string_view how) {
  if (const auto found = counts_.find(key(what, how)); found != counts_.end())
    ++found->second;
}

void Census::count(Circumstance circumstance) { tally(name_in(circumstance_names, circumstance)); }

void Census::count(const Kernel& kernel) {
  for (const auto* variables : {&kernel.parameters, &kernel.locals}) {
    for (const auto& variable : *variables) {
      const std::string role = name_in(role_names, variable->role);
      tally(role, shape_of(variable->type));
      tally(role, fmt::format("of rank {}", variable->dimensions.size()));
      if (variable->fixed_type)
        tally(role, "of fixed");
      if (kernel.is_reduction)
        tally(role, "in a reduction");
    }
  }
  count(kernel.body);
}

void Census::count(const Block& block) {
  for (const Stmt& stmt : block) {
    match(
        stmt.node, [&](const Declare& declare) { count_if_any(declare.initial); },
        [&](const Evaluate& evaluate) { count(evaluate.expr); },
        [&](const If& branch) {
          tally("condition", class_of(branch.condition.type));
          tally(branch.else_block.empty() ? "if" : "else");
          count(branch.condition);
          count(branch.then_block);
          count(branch.else_block);
        },
        [&](const Loop& loop) {
          tally(!loop.test_first  ? "do"
                : !loop.condition ? "endless for"
                : loop.step       ? "loop with step"
                                  : "while");
          count_if_any(loop.condition);
          count_if_any(loop.step);
          count(loop.body);
        },
        [&](Break) { tally("break"); }, [&](Continue) { tally("continue"); },
        [&](SyncGroup) { tally("syncGroup()"); }, [&](Discard) { tally("discard"); },
        [&](Push push) { tally(fmt::format("push to vout[{}]", *push.output->push_limit)); },
        [&](const Return& exit) {
          tally("return", exit.value ? "of a value" : "");
          count_if_any(exit.value);
        });
  }
}

void Census::count_if_any(const std::optional<Expr>& expr) {
  if (expr)
    count(*expr);
}

void Census::count(const std::vector<Expr>& list) {
  for (const Expr& expr : list)
    count(expr);
}

void Census::count_store(const Expr& target) {
  tally("store to", std::holds_alternative<Swizzle>(target.node)     ? "components"
                    : std::holds_alternative<Member>(target.node)    ? "a field"
                    : std::holds_alternative<Subscript>(target.node) ? "an element"
                                                                     : "a variable");
  count(target);
}

void Census::count(const Expr& expr) {
  const auto width_of = [](const Expr& value) { return std::get<Numeric>(value.type).width; };
  match(
      expr.node, [](const Literal&) {}, [](const Name&) {},
      [&](const Swizzle& swizzle) {
        tally("swizzle");
        count(*swizzle.vector);
      },
      [&](const Member& member) {
        tally("field");
        count(*member.record);
      },
      [&](const Subscript& subscript) {
        tally("subscript", class_of(subscript.indices[0].type));
        if (width_of(subscript.indices[0]) > 1)
          tally("vector as index");
        count(subscript.indices);
      },
      [&](const Unary& unary) {
        tally(name_in(unary_names, unary.op), class_of(expr.type));
        count(*unary.operand);
      },
      [&](const Binary& binary) {
        tally(name_in(binary_names, binary.op), class_of(binary.left->type));
        count(*binary.left);
        count(*binary.right);
      },
      [&](const Assign& assign) {
        if (assign.op)
          tally(name_in(binary_names, *assign.op) + '=');
        else
          tally("=", shape_of(expr.type));
        count_store(*assign.target);
        count(*assign.value);
      },
      [&](const Increment& increment) {
        tally("++ or --", class_of(expr.type));
        tally(increment.postfix ? "postfix" : "prefix");
        count_store(*increment.target);
      },
      [&](const Conditional& choice) {
        tally("?:", shape_of(expr.type));
        if (width_of(*choice.condition) > 1)
          tally("vector as condition");
        for (const ExprPtr* part : {&choice.condition, &choice.if_true, &choice.if_false})
          count(**part);
      },
      [&](const Convert& convert) {
        const unsigned from = width_of(*convert.operand), to = width_of(expr);
        tally(conversion_to(class_of(expr.type)), class_of(convert.operand->type));
        if (from != to)
          tally(from == 1 ? "broadcast" : from > to ? "vector cut short" : "vector filled");
        if (convert.implicit)
          tally("implicit conversion");
        count(*convert.operand);
      },
      [&](const Construct& construct) {
        tally("constructor", shape_of(expr.type));
        count(construct.parts);
      },
      [&](const Call& call) {
        if (!call.callee->location.file) {
          tally(call.callee->name);
          return count(call.arguments);
        }
        if (expr.type != Type(Void{}))
          tally("result", shape_of(expr.type));
        for (const auto& parameter : call.callee->parameters) {
          if (parameter->role == Role::Gather)
            tally("array as argument");
          else
            tally(parameter->role == Role::Output ? "out argument" : "argument",
                  shape_of(parameter->type));
        }
        count(call.arguments);
        count(call.callee->body);
      },
      [&](const IntrinsicCall& call) {
        const std::string name = name_in(intrinsic_names, call.intrinsic);
        tally(name);
        tally(name, class_of(call.arguments[0].type));
        count(call.arguments);
      },
      [&](Position position) { tally(name_in(position_names, position)); },
      [&](IndexOf) { tally("indexof"); },
      [&](const Comma& comma) {
        tally("comma");
        count(*comma.first);
        count(*comma.second);
      });
}

} // namespace brooksim::fuzz
