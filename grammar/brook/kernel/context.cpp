#include "grammar/brook/kernel/context.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace brooksim::check {
namespace {

/// Whether one letter added, dropped or changed, or two swapped, makes one name the other. Letter
/// case does not count.
bool is_one_slip_from(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  const std::size_t shorter = std::min(a.size(), b.size());
  for (; !a.empty() && !b.empty() && same(a.front(), b.front()); b.remove_prefix(1))
    a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && same(a.back(), b.back()); b.remove_suffix(1))
    a.remove_suffix(1);
  if (a.empty() && b.empty())
    return true;
  const bool swapped = a.size() == 2 && b.size() == 2 && same(a[0], b[1]) && same(a[1], b[0]);
  return shorter > 2 && (swapped || (a.size() <= 1 && b.size() <= 1));
}

} // namespace

SymbolTable::Scope::Scope(SymbolTable& names)
    : names_(names), outer_start_(std::exchange(names.scope_start_, names.order_.size())) {
  ++names_.depth_;
}

SymbolTable::Scope::~Scope() {
  for (; names_.order_.size() > names_.scope_start_; names_.order_.pop_back())
    names_.entries_.find(names_.order_.back())->second.pop_back();
  names_.scope_start_ = outer_start_;
  --names_.depth_;
}

const Meaning* SymbolTable::find(const std::string& name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() || found->second.empty() ? nullptr : &found->second.back().meaning;
}

void SymbolTable::declare(const std::string& name, Meaning meaning) {
  std::vector<Entry>& entries = entries_[name];
  if (depth_ > 0 && !entries.empty() && entries.back().order >= scope_start_)
    reject_with_note(meaning.location, fmt::format("'{}' is declared twice", name), "",
                     {entries.back().meaning.location, "the first declaration is here"});
  entries.push_back({std::move(meaning), order_.size()});
  order_.push_back(name);
}

std::optional<std::string> SymbolTable::nearest(std::string_view name) const {
  constexpr std::size_t reach = 200; // Looking through all names each time would be quadratic.
  const auto end = order_.rbegin() + std::min(order_.size(), reach);
  const auto found = std::find_if(order_.rbegin(), end, [&](const std::string& known) {
    return is_one_slip_from(known, name);
  });
  return found == end ? std::nullopt : std::optional(*found);
}

void Context::report(Diagnostic diagnostic) {
  if (diagnostic.message.empty() || has_given_up())
    return;
  if (diagnostic.severity == Severity::Warning && ++warnings > max_warnings + 1)
    return; // One too many is kept, so that the list is seen to be cut short.
  errors += diagnostic.severity == Severity::Error;
  module.diagnostics.push_back(std::move(diagnostic));
}

void Context::refuse_under_1_4(Location location, std::string_view message,
                               std::string_view remedy) const {
  if (dialect.refuses_brcc_failures)
    throw Rejection{refusal_under_1_4(location, message, remedy)};
}

void Context::reject_unknown(Location location, std::string message, std::string hint) const {
  if (module.host.missing_headers.empty())
    reject(location, std::move(message), std::move(hint));
  const MissingHeader& header = module.host.missing_headers.front();
  reject_with_note(location, std::move(message), std::move(hint),
                   {header.location, fmt::format("'{}' was not found; if it declares this name, "
                                                 "give its folder with -I",
                                                 header.name)});
}

} // namespace brooksim::check
