// Moving or destroying a variant this large takes much code, so it is compiled once, here.
#include "grammar/brook/host/tree.h"

namespace brooksim::host {

Expr::Expr(decltype(node)&& node, const Type* type, Location location)
    : node(std::move(node)), type(type), location(location) {}
Expr::Expr(Expr&&) noexcept = default;
Expr& Expr::operator=(Expr&&) noexcept = default;
Expr::~Expr() = default;

const Function* named_function(const Expr& callee) {
  const auto* address = callee.as<AddressOf>();
  const auto* name = address ? address->object->as<FunctionName>() : nullptr;
  return name ? name->function : nullptr;
}

Stmt::Stmt(decltype(node)&& node, Location location) : node(std::move(node)), location(location) {}
Stmt::Stmt(Stmt&&) noexcept = default;
Stmt& Stmt::operator=(Stmt&&) noexcept = default;
Stmt::~Stmt() = default;

} // namespace brooksim::host
