// What the parts of the kernel checker share: the names in scope, the dialect, and the diagnostics.
//
// A part that finds an error rejects (grammar/rejection.h). `attempt` catches that around each
// statement and parameter, so one run reports many errors and none that merely follows from
// another.
#pragma once

#include "grammar/brook/input_limits.h"
#include "grammar/brook/module.h"
#include "grammar/rejection.h"

#include <set>
#include <unordered_map>

namespace brooksim::check {

struct VariableName {
  const typed::Variable* variable;
  bool is_const = false;
};

/// A typedef of a struct whose body comes later.
struct LaterStruct {
  std::string tag;
};

/// A type of the host's that kernels cannot use, and why.
struct HostType {
  Note reason;
  std::string hint;
  Offer offer;
};

struct Enumerator {
  std::int32_t value;
};

struct HostVariable {};
struct HostFunction {};
struct KernelPrototype {};

/// Its declaration had an error, which has been reported.
struct Broken {};

struct Meaning {
  std::variant<VariableName, Type, LaterStruct, HostType, Enumerator, HostVariable, HostFunction,
               KernelPrototype, Broken>
      what;
  Location location;
};

/// Names in scopes that nest. A tag is kept under a name such as "struct Pair".
class SymbolTable {
public:
  /// Lasts for one block.
  class Scope {
  public:
    explicit Scope(SymbolTable& names);
    Scope(const Scope&) = delete;
    ~Scope();

  private:
    SymbolTable& names_;
    std::size_t outer_start_;
  };

  const Meaning* find(const std::string& name) const;

  /// Rejects a name that this scope has already, except at file scope, which is the host's to
  /// check.
  void declare(const std::string& name, Meaning meaning);

  /// A name declared lately that is one slip of the finger from `name`, if there is one.
  std::optional<std::string> nearest(std::string_view name) const;

private:
  struct Entry {
    Meaning meaning;
    std::size_t order;
  };
  std::unordered_map<std::string, std::vector<Entry>> entries_; ///< Innermost last.
  std::vector<std::string> order_;
  std::size_t scope_start_ = 0;
  std::size_t depth_ = 0;
};

struct KernelName {
  const typed::Kernel* kernel; ///< Null if its signature had an error.
  std::size_t order;           ///< Among the module's kernels.
};

struct Context {
  Module& module;
  Dialect dialect;
  SymbolTable names;
  std::unordered_map<std::string, KernelName> kernels;
  std::set<const Struct*> tagged_typedefs; ///< Declared as `typedef struct Tag { ... } Name;`.
  std::size_t errors = 0, warnings = 0;
  bool has_vector_choice = false; ///< It is warned of only once.

  /// Runs `step`, and reports its rejection if there is one. Returns whether there was none.
  template <class Step>
  bool attempt(Step&& step) {
    try {
      step();
      return true;
    } catch (Rejection& rejection) {
      report(std::move(rejection.diagnostic));
      return false;
    }
  }

  void report(Diagnostic diagnostic);

  /// Whether there are more errors than will be shown.
  bool has_given_up() const { return errors > max_errors; }

  /// Rejects what AMD's compiler does not take, if that compiler is to be followed.
  void refuse_under_1_4(Location location, std::string_view message, std::string_view remedy) const;

  /// Rejects a name that is not declared, and points to a header that may have declared it.
  [[noreturn]] void reject_unknown(Location location, std::string message, std::string hint) const;
};

/// Abandons the statement without a word, since the cause has been reported.
[[noreturn]] inline void reject_quietly() { throw Rejection{}; }

[[noreturn]] inline void reject_with_note(Location location, std::string message, std::string hint,
                                          Note note) {
  throw Rejection{
      {Severity::Error, location, std::move(message), std::move(hint), {std::move(note)}}};
}

} // namespace brooksim::check
