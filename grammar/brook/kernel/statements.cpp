// Statements and local declarations.
#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/brcc_failures.h"
#include "grammar/brook/kernel/constants.h"
#include "grammar/brook/kernel/conversions.h"
#include "grammar/brook/kernel/signature.h"
#include "grammar/brook/kernel/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brooksim::check {
namespace {

using typed::Role;

/// Each `add` checks one kind of statement and appends what it becomes to the current block.
class StatementChecker {
public:
  explicit StatementChecker(Body& body) : body_(body), context_(body.context) {}

  /// The statements share the scope that is open.
  typed::Block check(const syntax::Block& block) {
    typed::Block result;
    out_ = &result;
    for (const syntax::Stmt& statement : block.statements)
      add(statement);
    return result;
  }

  bool has_return() const { return has_return_; }

private:
  /// The loop that `break` and `continue` belong to.
  struct Loop {
    bool exists;
    std::string_view failure, remedy; ///< If AMD's compiler failed on a `continue` in it.
  };

  static Loop loop_of(const syntax::For& loop) {
    if (!std::holds_alternative<syntax::Block>(loop.body->node))
      return loop.step ? Loop{true, "makes this 'continue' skip the loop's step",
                              "put the loop's body in braces"}
                       : Loop{true};
    if (!loop.step)
      return {true, "crashes on 'continue' in a 'for' without a step", "use 'while'"};
    if (std::holds_alternative<syntax::Comma>(loop.step->node))
      return {true, "fails on 'continue' in a 'for' whose step has a comma", "use 'if' instead"};
    return {true};
  }

  void add(const syntax::Stmt& statement) {
    if (context_.has_given_up())
      return;
    context_.attempt([&] {
      std::visit([this, &statement](const auto& node) { this->add(node, statement.location); },
                 statement.node);
    });
  }

  typed::Block branch(const syntax::StmtPtr& statement) {
    typed::Block result;
    typed::Block* const outer = std::exchange(out_, &result);
    if (statement)
      add(*statement);
    out_ = outer;
    return result;
  }

  typed::Block loop_body(const syntax::StmtPtr& statement, Loop loop = {true}) {
    const Loop outer = std::exchange(loop_, loop);
    typed::Block result = branch(statement);
    loop_ = outer;
    return result;
  }

  /// Empty after an error, so that the body is still checked.
  std::optional<typed::Expr> condition(const syntax::Expr& expr) {
    std::optional<typed::Expr> result;
    context_.attempt([&] { result = check_condition(body_, expr); });
    return result;
  }

  void add(const syntax::Block& block, Location) {
    const SymbolTable::Scope scope(context_.names);
    for (const syntax::Stmt& statement : block.statements)
      add(statement);
  }

  void add(const syntax::Expr& expr, Location location) {
    if (check_sync_group(body_, expr))
      out_->push_back({typed::SyncGroup{}, location});
    else if (const typed::Variable* output = check_push(body_, expr))
      out_->push_back({typed::Push{output}, location});
    else if (is_discard(expr))
      add_discard(location);
    else
      out_->push_back({typed::Evaluate{check_expression(body_, expr)}, location});
  }

  bool is_discard(const syntax::Expr& expr) const {
    const auto* name = std::get_if<syntax::Name>(&expr.node);
    if (!name || name->text != "discard")
      return false;
    const Meaning* own = context_.names.find(name->text);
    return !own || !std::holds_alternative<VariableName>(own->what);
  }

  void add_discard(Location location) {
    context_.refuse_under_1_4(location, "has no 'discard': every instance writes its outputs",
                              "write the old value back, or use a scatter array");
    if (body_.kernel.is_reduction)
      reject(location, "a reduction cannot 'discard'", "to leave the result as it is, 'return'");
    body_.uses.discard = body_.uses.discard.value_or(location);
    out_->push_back({typed::Discard{}, location});
  }

  void add(const syntax::If& choice, Location location) {
    std::optional<typed::Expr> test = condition(choice.condition);
    typed::Block then_block = branch(choice.then_branch);
    typed::Block else_block = branch(choice.else_branch);
    if (test)
      out_->push_back(
          {typed::If{std::move(*test), std::move(then_block), std::move(else_block)}, location});
  }

  void add(const syntax::While& loop, Location location) {
    typed::Loop result{.condition = condition(loop.condition), .body = loop_body(loop.body)};
    out_->push_back({std::move(result), location});
  }

  void add(const syntax::DoWhile& loop, Location location) {
    typed::Loop result{.body = loop_body(loop.body), .test_first = false};
    result.condition = condition(loop.condition);
    out_->push_back({std::move(result), location});
  }

  void add(const syntax::For& loop, Location location) {
    const SymbolTable::Scope scope(context_.names);
    if (const auto* first = loop.initial ? std::get_if<syntax::Expr>(&loop.initial->node) : nullptr)
      context_.attempt([&] {
        out_->push_back({typed::Evaluate{check_clause(body_, *first)}, loop.initial->location});
      });
    else if (loop.initial)
      add(*loop.initial);
    typed::Loop result;
    if (loop.condition)
      result.condition = condition(*loop.condition);
    if (loop.step)
      context_.attempt([&] { result.step = check_clause(body_, *loop.step); });
    result.body = loop_body(loop.body, loop_of(loop));
    if (!loop.condition)
      context_.refuse_under_1_4(location, "crashes on a 'for' without a condition",
                                "write 'while (1)'");
    out_->push_back({std::move(result), location});
  }

  void add(const syntax::Break&, Location location) {
    if (!loop_.exists)
      reject(location, "'break' is not within a loop");
    out_->push_back({typed::Break{}, location});
  }

  void add(const syntax::Continue&, Location location) {
    if (!loop_.exists)
      reject(location, "'continue' is not within a loop");
    if (!loop_.failure.empty())
      context_.refuse_under_1_4(location, loop_.failure, loop_.remedy);
    out_->push_back({typed::Continue{}, location});
  }

  void add(const syntax::Return& exit, Location location) {
    has_return_ = true;
    const typed::Kernel& kernel = body_.kernel;
    const bool is_void = kernel.result == Type(Void{});
    if (is_void && exit.value)
      reject(exit.value->location, fmt::format("'{}' is void, so it returns no value", kernel.name),
             "assign the value to an 'out' parameter");
    if (!is_void && !exit.value)
      reject(location,
             fmt::format("'{}' must return a '{}'", kernel.name, to_string(kernel.result)));
    typed::Return result;
    if (exit.value)
      result.value = assigned(context_, check_expression(body_, *exit.value), kernel.result);
    out_->push_back({std::move(result), location});
  }

  static void add(const syntax::Switch&, Location location) {
    reject(location, "kernels have no 'switch'", "use 'if' and 'else if'");
  }

  static void add(const syntax::Case&, Location location) {
    reject(location, "kernels have no 'switch', and so no 'case'", "use 'if' and 'else if'");
  }

  static void add(const syntax::Goto&, Location location) {
    reject(location, "kernels have no 'goto': the card has only structured control flow",
           "use a loop with 'break' or 'continue', or 'return'");
  }

  static void add(const syntax::Label&, Location location) {
    reject(location, "kernels have no 'goto', and so no labels");
  }

  // ---- Declarations ----

  void add(const syntax::Declaration& declaration, Location location) {
    const syntax::Specifiers& specifiers = declaration.specifiers;
    if (specifiers.storage == syntax::StorageClass::Typedef || declaration.declarators.empty()) {
      declare_types(context_, declaration);
      context_.refuse_under_1_4(location, "lets no kernel define a type", "move it to file scope");
      return;
    }
    std::optional<Type> type;
    context_.attempt([&] { type = local_type(specifiers); });
    for (const syntax::Declarator& declarator : declaration.declarators) {
      const typed::Variable* variable = nullptr;
      if (type)
        context_.attempt([&] { variable = &new_local(specifiers, declarator, *type); });
      context_.attempt([&] { declare(specifiers, declarator, variable); });
      body_.declared_just_now.insert(variable);
    }
    body_.declared_just_now.clear();
  }

  Type local_type(const syntax::Specifiers& specifiers) {
    const Location location = specifiers.location;
    if (specifiers.storage == syntax::StorageClass::Static ||
        specifiers.storage == syntax::StorageClass::Extern)
      reject(location,
             "a kernel's variable cannot be static or extern: nothing outlasts an instance",
             "make it an ordinary local, or keep the value in a stream");
    if (specifiers.is_out || specifiers.is_vout || specifiers.is_reduce || specifiers.is_iter ||
        specifiers.is_kernel)
      reject(location,
             "this qualifier is for a kernel or its parameters, not for a local variable");
    return computed_type(variable_type(context_, specifiers));
  }

  const typed::Variable& new_local(const syntax::Specifiers& specifiers,
                                   const syntax::Declarator& declarator, const Type& type) {
    typed::Variable variable{declarator.name.text, declarator.name.location, Role::Local, type};
    if (specifiers.is_shared)
      make_shared(declarator, variable);
    else
      require_plain(declarator, "a local variable");
    return *body_.kernel.locals.emplace_back(
        std::make_unique<typed::Variable>(std::move(variable)));
  }

  void make_shared(const syntax::Declarator& declarator, typed::Variable& variable) const {
    const Location location = variable.location;
    if (body_.kernel.group_size == 0)
      reject(location, "'shared' needs a kernel that runs in groups",
             "put Attribute[GroupSize(64, 1, 1)] before the kernel");
    if (std::ranges::count(body_.kernel.locals, Role::Shared, &typed::Variable::role) > 0)
      reject(location, "a kernel has only one shared array", "make the first one larger");
    const auto* array = declarator.derivations.size() == 1
                            ? std::get_if<syntax::Array>(&declarator.derivations[0].node)
                            : nullptr;
    if (!array || !array->size)
      reject(location, "a shared variable is an array with one size, as in 'shared float4 s[256]'");
    const auto* element = std::get_if<Numeric>(&variable.type);
    if (!element || element->width != 4 || size_of(*element) != 16)
      reject(location, fmt::format("a shared array cannot hold '{}'", to_string(variable.type)),
             "the card shares whole registers: use float4, int4 or uint4");
    if (declarator.initializer)
      reject(declarator.initializer->location, "a shared array takes no initialiser",
             "let each instance write its own elements, then call syncGroup()");
    variable.role = Role::Shared;
    variable.dimensions = {constant_size(context_, *array->size, "an array's size")};
  }

  /// `variable` is null if its declaration had an error.
  void declare(const syntax::Specifiers& specifiers, const syntax::Declarator& declarator,
               const typed::Variable* variable) {
    const auto& [name, location] = declarator.name;
    if (!variable)
      return context_.names.declare(name, {Broken{}, location});
    context_.names.declare(name, {VariableName{variable, specifiers.is_const}, location});
    refuse_failing_name(context_, declarator.name);
    typed::Declare result{variable};
    if (declarator.initializer)
      result.initial = check_initializer(body_, *declarator.initializer, variable->type);
    out_->push_back({std::move(result), location});
  }

  Body& body_;
  Context& context_;
  typed::Block* out_ = nullptr;
  Loop loop_{false};
  bool has_return_ = false;
};

} // namespace

Uses check_body(Context& context, typed::Kernel& kernel, const syntax::FunctionDefinition& syntax) {
  const SymbolTable::Scope scope(context.names);
  const std::vector<syntax::Parameter>& written = parameters_of(syntax);
  for (std::size_t i = 0; i < written.size(); ++i) {
    const syntax::Identifier& name = written[i].declarator.name;
    Meaning meaning{Broken{}, name.location};
    if (const typed::Variable* parameter = kernel.parameters[i].get())
      meaning.what = VariableName{parameter, written[i].specifiers.is_const};
    if (!name.text.empty())
      context.attempt([&] { context.names.declare(name.text, std::move(meaning)); });
  }

  Body body{context, kernel};
  StatementChecker checker(body);
  kernel.body = checker.check(syntax.body);
  if (kernel.result != Type(Void{}) && !checker.has_return() && !context.has_given_up())
    context.report(
        {Severity::Warning, syntax.end,
         fmt::format("'{}' never returns a '{}'", kernel.name, to_string(kernel.result))});
  return std::move(body.uses);
}

} // namespace brooksim::check
