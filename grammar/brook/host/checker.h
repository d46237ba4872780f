// The host checker's inside. One Checker walks one module, and adds to a Linkage that all share.
//
// Its methods are named after C's constructs, and each section below is one file. A method that
// meets a mistake throws Mistake, which is caught at the nearest statement or declarator.
#pragma once

#include "grammar/brook/host/check.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace brooksim::host {

/// Holds no message if it only follows from a mistake already reported.
struct Mistake {
  Diagnostic diagnostic;
};

[[noreturn]] void fail(Location location, std::string message, std::string hint = {});

struct Typedef {
  const Type* type;
};

struct Enumerator {
  Word value;
  const Type* type;
};

/// A name whose declaration had a mistake.
struct Spoilt {};

struct Symbol {
  std::variant<Spoilt, Variable*, Function*, Typedef, Enumerator> meaning;
  Location location;
};

struct Tag {
  const Type* type;
  Record* record; ///< Null for an enum.
};

struct Scope {
  std::map<std::string, Symbol, std::less<>> names;
  std::map<std::string, Tag, std::less<>> tags;
};

/// What the modules of a program have in common.
struct Linkage {
  std::span<const Module> modules;
  FindPrototype library;
  HostCode result;

  std::set<std::string, std::less<>> function_names; ///< Of all that some module defines.
  std::map<std::string, Symbol, std::less<>> externals;
  std::set<const Variable*> defined, initialized; ///< Of the static ones.

  std::set<const Function*> implicit; ///< Called before any declaration.
  /// Each use of a function or a static variable, to be matched with a definition at the end.
  std::vector<Symbol> uses;
};

// ---- conversions.cpp: building typed nodes, and folding the constant ones ----

ExprPtr box(Expr expr);
Expr constant(Word bits, Kind kind, Location location);
Expr name_of(const Variable& variable, Location location);
Expr discard(Expr expr);
Expr comma(Expr first, Expr second, Location location);
/// Between scalars, with no questions asked.
Expr convert(Expr expr, const Type* type);
/// The operands already have the types that Binary asks for.
Expr operate(BinaryOp op, Expr left, Expr right, Location location);
const Type* promoted(const Expr& expr);
/// By the usual arithmetic conversions.
const Type* common_type(const Expr& left, const Expr& right);
/// Of type unsigned long; a constant unless the type is an array of variable length.
Expr size_in_bytes(const Type* type, Location location);
bool is_null_constant(const Expr& expr);
bool is_lvalue(const Expr& expr);

class Checker {
public:
  Checker(Linkage& linkage, const Module& module);

  void check_module();

private:
  // ---- check.cpp: scopes, names and linking ----
  void add(Diagnostic diagnostic);
  void warn(Location location, std::string message, std::string hint = {});
  /// Runs `step`, and reports the mistake it meets, if any. Returns whether there was none.
  template <class Step>
  bool attempt(Step step) {
    const std::size_t depth = scopes_.size();
    try {
      step();
      return true;
    } catch (Mistake& mistake) {
      scopes_.resize(depth);
      sizes_.clear();
      add(std::move(mistake.diagnostic));
      return false;
    }
  }
  /// For what a compiler may know better: see `HostCode::first_unknown`.
  [[noreturn]] void fail_as_unknown(Location location, std::string message);
  [[noreturn]] void fail_as_cplusplus(Location location, const std::string& what);
  bool at_file_scope() const { return scopes_.size() == 2; }
  /// The built-in headers declare in a scope around the file's, so that users may reuse the names.
  Scope& scope_for(const Location& location);
  const Symbol* find(std::string_view name) const;
  const Tag* find_tag(std::string_view name) const;
  void declare(const syntax::Identifier& name, decltype(Symbol::meaning) meaning);
  Variable& new_variable(std::string name, Location location, const Type* type);
  /// The earlier declaration of the same external or `static` thing, if there is one.
  const Symbol* find_linked(const syntax::Identifier& name, bool is_private) const;
  Function& link_function(const syntax::Identifier& name, const Type* type, bool is_private);
  Variable& link_variable(const syntax::Identifier& name, const Type* type, bool is_private);

  // ---- declarators.cpp: from syntax to types ----
  const Type* base_type(const syntax::Specifiers& specifiers);
  const Type* typedef_name(const syntax::Identifier& name);
  const Type* record_type(const syntax::Record& syntax, Location location);
  void member(Record& record, const Type* base, const syntax::Declarator& declarator);
  const Type* enum_type(const syntax::Enum& syntax);
  const Type* derive(const Type* type, std::span<const syntax::Derivation> derivations);
  const Type* array_type(const Type* element, const syntax::Array& array, Location location);
  const Type* function_type(const Type* result, const syntax::Function& function,
                            Location location);
  const Type* parameter_type(const syntax::Parameter& parameter);
  const Type* type_name(const syntax::Parameter& name);

  // ---- declarations.cpp ----
  void declaration(const syntax::Declaration& declaration, Block& block);
  void declarator(const syntax::Specifiers& specifiers, const Type* base,
                  const syntax::Declarator& declarator, Block& block);
  void variable(const syntax::Specifiers& specifiers, const Type* type,
                const syntax::Declarator& declarator, Block& block);
  void initialize_static(Variable& variable, Initializer initializer, Block& block);
  void function_definition(const syntax::FunctionDefinition& definition);
  void function_body(Function& function, const syntax::FunctionDefinition& definition);
  /// Moves the pending `sizes_` into the block.
  void flush_sizes(Block& block);

  // ---- initializers.cpp ----
  struct Subobject;
  /// Gives an array of unknown length its length.
  Initializer initializer(const Type*& type, const syntax::Initializer& syntax);
  /// These two return how many elements they have filled, if the object is an array.
  std::uint64_t initialize(const Subobject& object, Expr value, Initializer& out);
  std::uint64_t initialize(const Subobject& object, const std::vector<syntax::Initializer>& list,
                           Initializer& out);
  void designate(std::vector<Subobject>& path, const syntax::Designator& designator);
  Expr temporary(const Type* type, Initializer initializer, Location location);
  /// `float4(a, b)`, whose missing components are 0, or `int(a)`.
  Expr construct(const Type* type, std::vector<Expr> components, Location location);
  /// What a float becomes in a component of a `fixed`, whose raw integer has the type `raw`.
  Expr scale_to_fixed(Expr number, const Type* raw);

  // ---- statements.cpp ----
  void statement(const syntax::Stmt& stmt, Block& block);
  void statements(const syntax::Block& syntax, Block& block);
  Block scoped(const syntax::Stmt* stmt);
  /// Reports a mistake and carries on, so that the statement's body is checked too.
  Expr controlling(const syntax::Expr& syntax);
  Stmt loop(const syntax::Expr* condition, const syntax::Expr* step, const syntax::Stmt& body,
            bool test_first, Location location);
  Stmt switch_statement(const syntax::Switch& syntax, Location location);
  Stmt case_label(const syntax::Case& syntax, Location location);
  Stmt return_statement(const syntax::Return& syntax, Location location);
  LabelId label(const syntax::Identifier& name, bool defines);

  // ---- expressions.cpp ----
  /// An array or a function is left as it is; `value` lets it decay.
  Expr expression(const syntax::Expr& syntax);
  Expr value(const syntax::Expr& syntax) { return decay(expression(syntax)); }
  Expr integer_value(const syntax::Expr& syntax, std::string_view what);
  Word integer_constant(const syntax::Expr& syntax, std::string_view what);
  Expr name(const std::string& text, Location location);
  Expr string(const std::string& text, Location location);
  Expr select(Expr object, const syntax::Member& syntax, Location location);
  Expr subscript(const syntax::Subscript& syntax, Location location);
  Expr explicit_cast(Expr operand, const Type* type, Location location);
  /// Evaluates the pending `sizes_` from `first` on before `expr`.
  Expr after_sizes(std::size_t first, Expr expr);

  // ---- conversions.cpp ----
  Expr decay(Expr expr);
  Expr address_of(Expr object, const Type* pointee);
  Expr condition(Expr expr);
  /// As if by assignment. `purpose` completes a message: "in an assignment".
  Expr coerce(Expr expr, const Type* type, std::string_view purpose);

  // ---- operators.cpp ----
  Expr unary(const syntax::Unary& syntax, Location location);
  Expr dereference(Expr pointer, Location location);
  Expr binary(BinaryOp op, Expr left, Expr right, Location location);
  Expr conditional(const syntax::Conditional& syntax, Location location);
  Expr assign(Expr target, Expr value, Location location);
  Expr compound_assign(BinaryOp op, Expr target, const syntax::Expr& operand, Location location);
  Expr update(BinaryOp op, Expr target, Expr operand, bool yields_previous, Location location);

  // ---- calls.cpp ----
  Expr call(const syntax::Call& syntax, Location location);
  Expr extreme(BinaryOp op, const syntax::Call& syntax, Location location);
  Expr call_function(Expr callee, std::vector<Expr> arguments, Location location);
  Expr argument(Expr value, const Type* parameter, std::string_view purpose);
  std::vector<Expr> values(const std::vector<syntax::Expr>& list);
  /// Null if the library lacks it, or if the program defines its own.
  Function* library_function(const std::string& name);
  const Type* library_type(std::string_view spelling);

  // ---- streams.cpp ----
  const typed::Kernel* find_kernel(const syntax::Expr& syntax) const;
  const typed::Kernel* find_kernel(std::string_view name) const;
  Initializer stream_initializer(const Variable& variable, const syntax::Declarator& declarator,
                                 bool is_iter);
  Expr kernel_call(const typed::Kernel& kernel, const syntax::Call& syntax, Location location);
  Expr kernel_argument(const typed::Kernel& kernel, const typed::Variable& parameter,
                       Expr argument);
  /// Nothing if the callee is neither a member nor an operation with a syntax of its own.
  std::optional<Expr> stream_operation(const syntax::Call& syntax, Location location);
  Expr kernel_method(const typed::Kernel& kernel, const syntax::Identifier& method,
                     const syntax::Call& syntax);
  Expr stream_method(Expr stream, const syntax::Identifier& method, const syntax::Call& syntax);
  Expr query_method(Expr query, const syntax::Identifier& method, const syntax::Call& syntax);
  Expr indexed_op(bool scatters, const syntax::Call& syntax, Location location);

  struct NamedLabel {
    LabelId id;
    Location first_use;
    bool defined = false;
  };

  /// What is known of the function being checked.
  struct Body {
    Function* function = nullptr;
    std::map<std::string, NamedLabel> labels;
    Switch* nearest_switch = nullptr;
    std::set<Word> case_values;
    unsigned loops = 0;
  };

  Linkage& linkage_;
  Program& program_;
  Types& types_;
  const Module& module_;
  std::deque<Scope> scopes_;
  std::map<std::string, Function*> library_functions_;
  Body body_;
  /// Assignments that compute the sizes of the arrays of variable length in the latest types.
  std::vector<Expr> sizes_;
  /// Set by an expression whose value may not be known before `main` starts.
  bool needs_run_time_ = false;
  bool in_static_initializer_ = false;
  std::size_t calls_ = 0; ///< Seen so far.
};

} // namespace brooksim::host
