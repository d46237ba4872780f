// Checking the body of one kernel: its statements, expressions and calls.
#pragma once

#include "grammar/brook/kernel/context.h"

namespace brooksim::check {

struct CallSite {
  const typed::Kernel* callee;
  Location location;
};

/// What a body does that matters to the kernels that call it.
struct Uses {
  std::vector<CallSite> calls;
  std::optional<Location> position; ///< The first `instance` or `indexof`.
  std::optional<Location> discard;  ///< The first `discard`.
};

struct Body {
  Context& context;
  typed::Kernel& kernel;
  Uses uses;
  std::set<const typed::Variable*> declared_just_now; ///< By the declaration that is being checked.
};

// statements.cpp

/// Fills in the kernel's body and locals. Its parameters must have been checked.
Uses check_body(Context& context, typed::Kernel& kernel, const syntax::FunctionDefinition& syntax);

// expressions.cpp

typed::Expr check_expression(Body& body, const syntax::Expr& expr);

/// The first or last clause of a `for`.
typed::Expr check_clause(Body& body, const syntax::Expr& expr);

/// A scalar, for `if` or a loop.
typed::Expr check_condition(Body& body, const syntax::Expr& expr);

// constructors.cpp

typed::Expr check_cast(Body& body, const syntax::Cast& cast, Location location);
typed::Expr check_construct(Body& body, const syntax::Construct& construct, Location location);
typed::Expr check_compound_literal(Body& body, const syntax::CompoundLiteral& literal,
                                   Location location);
typed::Expr check_initializer(Body& body, const syntax::Initializer& initializer, const Type& type);

// places.cpp

/// Rejects a name that is no variable of this kernel's, saying what it is instead.
const typed::Variable& find_variable(const Body& body, const std::string& name, Location location);

typed::Expr check_name(Body& body, const syntax::Name& name, Location location);
typed::Expr check_member(Body& body, const syntax::Member& member);
typed::Expr check_subscript(Body& body, const syntax::Expr& expr);

/// Rejects an expression that the kernel may not write to.
void require_assignable(const Body& body, const typed::Expr& target);

/// The same for the target of an operator, which may also be one for update_component().
void require_updatable(const Body& body, const typed::Expr& target);

// components.cpp

/// `vector[index]`.
typed::Expr check_component(Context& context, typed::Expr vector, typed::Expr index);

/// For a `vector[index]` whose index is no literal, the vector; otherwise null.
const typed::Expr* indexed_vector(const typed::Expr& expr);

/// Stores to such a component, as Assign would. It gives the new value, or if `postfix` the old.
typed::Expr update_component(Context& context, typed::Expr component,
                             std::optional<typed::BinaryOp> op, typed::Expr value, bool postfix);

// cg_functions.cpp

bool is_cg_function(std::string_view name);
typed::Expr check_cg_call(Body& body, std::string_view name, std::vector<typed::Expr> arguments,
                          Location location);

// calls.cpp

typed::Expr check_call(Body& body, const syntax::Call& call, Location location);

/// Whether the expression is a call of `syncGroup`, which is a statement. Checks the call if so.
bool check_sync_group(const Body& body, const syntax::Expr& expr);

/// Likewise for `push`. Gives the parameter that is pushed, or null if it is no such call.
const typed::Variable* check_push(const Body& body, const syntax::Expr& expr);

} // namespace brooksim::check
