// Moving or destroying a variant this large takes much code, so it is compiled once, here.
#include "grammar/host/tree.h"

namespace brooksim::host {

Expr::Expr(decltype(node)&& node, const Type* type, Location location)
    : node(std::move(node)), type(type), location(location) {}
Expr::Expr(Expr&&) noexcept = default;
Expr& Expr::operator=(Expr&&) noexcept = default;
Expr::~Expr() = default;

Stmt::Stmt(decltype(node)&& node, Location location) : node(std::move(node)), location(location) {}
Stmt::Stmt(Stmt&&) noexcept = default;
Stmt& Stmt::operator=(Stmt&&) noexcept = default;
Stmt::~Stmt() = default;

} // namespace brooksim::host
