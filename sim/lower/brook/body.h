// Lowers the body of a kernel: its statements (statements.cpp), expressions (expressions.cpp) and
// calls (calls.cpp).
#pragma once

#include "sim/lower/brook/index_of.h"
#include "sim/lower/brook/push.h"

#include <map>
#include <set>

namespace brooksim::lowering {

inline constexpr std::size_t max_inlined_operations = 3'000'000;
inline constexpr unsigned max_inlined_depth = 2'500;

class BodyLowering {
public:
  explicit BodyLowering(Emitter& emitter) : emitter_(emitter), builder_(emitter.builder) {}

  /// Declares a parameter or local variable.
  Place declare(const typed::Variable& variable);
  void bind(const typed::Variable& variable, Array array);

  /// What the frame of the launched kernel tells its body.
  struct Frame {
    core::Label instance{}; ///< The region that `discard` leaves.
    StreamPlace output_place;
    std::map<const typed::Variable*, StreamPlace> resized_places;
    std::map<const typed::Variable*, PushTarget> push_targets;
  } frame;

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
  /// As value(), but under Quirk::RetypedOperand with the scalar that brcc's back end gives it.
  Numbers retyped_value(const typed::Expr& expr);
  /// Likewise, and then without its implicit conversion, which is left to the operation.
  Numbers operand(const typed::Expr& expr);
  Numbers element(const typed::Expr& expr);
  void cut_early(const typed::Expr& expr, Numbers& value);
  /// Whether Quirk::ScalarElement takes the expression for a scalar, or it is one.
  bool passes_for_scalar(const typed::Expr& expr) const;
  Numbers converted(Numbers value, const typed::Expr& expr, bool as_operand);
  /// Evaluates these in order, by operand() or else by value().
  std::vector<Numbers> values(const std::vector<const typed::Expr*>& exprs, bool as_operands);
  /// Quirk::LateRead: reads an operand again if it is a variable, and has been assigned since
  /// `assigned_` had the size `since`.
  void read_late(const typed::Expr& expr, std::size_t since, bool as_operand, Numbers& value);
  void assign(const Place& place, const Numbers& value);
  void clobber_operand_of_abs(const typed::Expr& argument);
  bool retypes() const { return emitter_.profile.has(Quirk::RetypedOperand); }
  Term condition(const typed::Expr& expr) { return truth(value(expr)[0]); }
  Place place(const typed::Expr& expr, Use use);
  const StreamPlace& place_in(const typed::Variable* stream) const;
  Numbers update(const typed::Expr& target, typed::BinaryOp op, const Numbers& operand,
                 Scalar checked, bool postfix, bool only_x);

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
  Numbers lower(const typed::IndexOf& index, const Type& type);
  Numbers lower(const typed::Comma& comma, const Type& type);

  Emitter& emitter_;
  core::Builder& builder_;
  // Kernels do not recurse, so a later call of a sub-kernel may simply rebind its variables.
  std::map<const typed::Variable*, Variables> variables_;
  std::map<const typed::Variable*, Array> arrays_;
  std::set<const typed::Expr*> cut_early_; ///< By Quirk::PastedCast.
  std::vector<core::Variable> assigned_;   ///< By expressions, in order.
  Exits exits_;
  std::size_t visits_ = 0;
  unsigned depth_ = 0;
};

} // namespace brooksim::lowering
