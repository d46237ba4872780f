// Checks all signatures, so that a kernel may call a later one; then the bodies; then the calls
// between kernels as a whole.
#include "grammar/brook/kernel/check.h"

#include "grammar/brook/input_limits.h"
#include "grammar/brook/kernel/body.h"
#include "grammar/brook/kernel/signature.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::check {
namespace {

/// Follows calls down from each kernel. They are all inlined, so they may not go round in a circle.
class CallGraph {
public:
  explicit CallGraph(const Context& context) : context_(context) {}

  void add(const typed::Kernel& kernel, Uses uses) { nodes_[&kernel].uses = std::move(uses); }

  bool discards(const typed::Kernel& kernel) { return nodes_[&kernel].uses.discard.has_value(); }

  void check(const typed::Kernel& kernel, std::size_t depth = 0) {
    Node& node = nodes_[&kernel];
    if (node.state != State::Unseen)
      return;
    node.state = State::Open;
    try {
      for (const CallSite& call : node.uses.calls)
        follow(kernel, node, call, depth);
    } catch (const Rejection&) {
      node.state = State::Done; // So that its other callers are not blamed for recursion.
      throw;
    }
    node.state = State::Done;
  }

private:
  enum class State { Unseen, Open, Done };

  struct Node {
    Uses uses;
    State state = State::Unseen;
    std::size_t height = 0; ///< The longest chain of calls from here.
  };

  void follow(const typed::Kernel& caller, Node& node, const CallSite& call, std::size_t depth) {
    const Node& callee = nodes_[call.callee];
    if (callee.state == State::Open)
      reject(
          call.location,
          call.callee == &caller
              ? fmt::format("'{}' calls itself, but kernels cannot recurse", caller.name)
              : fmt::format("'{}' calls '{}', which leads back to it, but kernels cannot recurse",
                            caller.name, call.callee->name),
          "the card has no stack and every call is inlined: use a loop");
    if (depth < max_nesting)
      check(*call.callee, depth + 1);
    node.height = std::max(node.height, callee.height + 1);
    if (depth + node.height > max_nesting)
      reject(call.location,
             fmt::format("calls of kernels are nested more than {} deep", max_nesting));

    if (callee.uses.discard && caller.is_reduction)
      reject_with_note(
          call.location,
          fmt::format("a reduction cannot call '{}', which discards", call.callee->name), "",
          {*callee.uses.discard, "it does so here"});
    if (!node.uses.discard)
      node.uses.discard = callee.uses.discard;

    if (!callee.uses.position)
      return;
    if (caller.is_reduction)
      reject_with_note(call.location,
                       fmt::format("a reduction cannot call '{}', which asks for its position",
                                   call.callee->name),
                       "", {*callee.uses.position, "it asks here"});
    context_.refuse_under_1_4(
        call.location,
        fmt::format("fails on a call of '{}', which asks for its position", call.callee->name),
        "pass the position to it as a parameter");
    node.uses.position = node.uses.position.value_or(*callee.uses.position);
  }

  const Context& context_;
  std::unordered_map<const typed::Kernel*, Node> nodes_;
};

/// Null if the signature is too broken for the body to be checked.
std::unique_ptr<typed::Kernel> declare_kernel(Context& context,
                                              const syntax::FunctionDefinition& definition) {
  auto kernel = std::make_unique<typed::Kernel>();
  const bool usable = context.attempt([&] { check_signature(context, definition, *kernel); });
  const KernelName name{usable && has_all_parameters(*kernel) ? kernel.get() : nullptr,
                        context.kernels.size()};
  const auto [entry, is_new] = context.kernels.emplace(kernel->name, name);
  if (!is_new && entry->second.kernel)
    context.report({Severity::Error,
                    kernel->location,
                    fmt::format("the kernel '{}' is defined twice", kernel->name),
                    "Brook+ has no overloading: give each its own name",
                    {{entry->second.kernel->location, "the first definition is here"}}});
  return usable ? std::move(kernel) : nullptr;
}

} // namespace

void check_kernels(Context& context, std::span<const syntax::FunctionDefinition> definitions) {
  std::vector<std::unique_ptr<typed::Kernel>>& kernels = context.module.kernels;
  for (const syntax::FunctionDefinition& definition : definitions)
    kernels.push_back(context.has_given_up() ? nullptr : declare_kernel(context, definition));

  CallGraph graph(context);
  for (std::size_t i = 0; i < kernels.size(); ++i)
    if (kernels[i])
      graph.add(*kernels[i], check_body(context, *kernels[i], definitions[i]));
  std::erase(kernels, nullptr);
  for (const auto& kernel : kernels) {
    std::erase(kernel->parameters, nullptr);
    context.attempt([&] { graph.check(*kernel); });
    kernel->discards = graph.discards(*kernel);
  }
}

} // namespace brooksim::check
