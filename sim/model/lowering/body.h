// Lowers the body of a kernel: its statements (statements.cpp) and expressions (expressions.cpp),
// with the sub-kernels that it calls inlined.
#pragma once

#include "sim/model/lowering/place.h"

#include <map>

namespace brooksim::lowering {

inline constexpr std::size_t max_inlined_operations = 3'000'000;
inline constexpr unsigned max_inlined_depth = 2'500;

class BodyLowering {
public:
  explicit BodyLowering(Context& context) : context_(context), builder_(context.builder) {}

  /// Declares a parameter or local variable.
  Place declare(const typed::Variable& variable);
  void bind(const typed::Variable& variable, Array array);

  /// Appends the body of a kernel whose parameters are declared or bound, and gives its result.
  Numbers run(const typed::Kernel& kernel);

private:
  /// Where `return`, `break` and `continue` go.
  struct Exits {
    Place result;
    core::Label kernel{}, loop{}, iteration{};
    bool continue_skips_test = false;
  };

  /// Marks a node as being lowered: sets the location, and holds inlining to its limits.
  class Visit {
  public:
    Visit(BodyLowering& lowering, Location location);
    ~Visit();

  private:
    BodyLowering& lowering_;
    Location outer_;
  };

  void statements(std::span<const typed::Stmt> block);
  void statement(const typed::Stmt& stmt);
  void loop(const typed::Loop& loop);
  void declaration(const typed::Declare& declaration);

  Numbers value(const typed::Expr& expr);
  Term condition(const typed::Expr& expr) { return truth(value(expr)[0]); }
  Place place(const typed::Expr& expr, Use use);
  Numbers update(const typed::Expr& target, typed::BinaryOp op, const Numbers& operand,
                 bool postfix);

  Numbers lower(const typed::Literal& literal, const Type& type);
  Numbers lower(const typed::Unary& unary, const Type& type);
  Numbers lower(const typed::Binary& binary, const Type& type);
  Numbers lower(const typed::Assign& assign, const Type& type);
  Numbers lower(const typed::Increment& increment, const Type& type);
  Numbers lower(const typed::Conditional& conditional, const Type& type);
  Numbers lower(const typed::Convert& conversion, const Type& type);
  Numbers lower(const typed::Construct& construct, const Type& type);
  Numbers lower(const typed::Call& call, const Type& type);
  Numbers lower(const typed::IntrinsicCall& call, const Type& type);
  Numbers lower(typed::Position position, const Type& type);
  Numbers lower(const typed::Comma& comma, const Type& type);

  Context& context_;
  core::Builder& builder_;
  // Kernels do not recurse, so a later call of a sub-kernel may simply rebind its variables.
  std::map<const typed::Variable*, Variables> variables_;
  std::map<const typed::Variable*, Array> arrays_;
  Exits exits_;
  std::size_t visits_ = 0;
  unsigned depth_ = 0;
};

} // namespace brooksim::lowering
