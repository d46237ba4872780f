// Bounds the time and memory of macro expansion, from what Wave's hooks tell of it.
#pragma once

#include "grammar/brook/input_limits.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <bit>

namespace brooksim {

/// Each step rejects `call`, the outermost one, once a limit is passed.
class ExpansionBudget {
public:
  /// In tokens, of which a long one counts as many: the time that Wave's `#` takes grows with the
  /// square of the length.
  template <class List>
  static std::size_t size_of(const List& tokens) {
    std::size_t size = 0;
    for (const auto& token : tokens) {
      const std::size_t length = token.get_value().size();
      size += 1 + length / 16 + (length / 32) * (length / 32);
    }
    return size;
  }

  /// A call begins, whose definition has `uses` parameters in it. Wave tells us nothing more until
  /// it has copied the arguments that often, so they are paid for in advance.
  void enter(std::size_t arguments, std::size_t uses, Location call) {
    if (open_.empty())
      in_call_ = 0;
    // Calls that follow one another with nothing between them also make Wave recurse.
    const auto stack_used = stack_start_ - std::bit_cast<std::intptr_t>(__builtin_frame_address(0));
    if (open_.size() >= max_nesting || stack_used > max_stack_bytes)
      reject(call, fmt::format("macros are nested more than {} deep", max_nesting));
    open_.push_back({std::max<std::size_t>(uses, 1)});
    spend(arguments, call);
  }

  /// Wave announces `__VA_OPT__` as a call too, but one that ends without being rescanned.
  void enter_va_opt() { open_.push_back({open_.back().copies, true}); }

  void arguments_substituted(std::size_t size, Location call) {
    if (open_.back().is_va_opt)
      return open_.pop_back();
    open_.back().copies = 1;
    spend(size, call);
  }

  void leave(std::size_t size, Location call) {
    open_.pop_back();
    spend(size, call);
  }

  bool within_call() const { return !open_.empty(); }

private:
  struct OpenCall {
    std::size_t copies; ///< How often it will copy what is made now.
    bool is_va_opt = false;
  };

  static constexpr std::intptr_t max_stack_bytes = 2 << 20;

  void spend(std::size_t size, Location call) {
    in_call_ += size * (open_.empty() ? 1 : open_.back().copies);
    in_all_ += size;
    if (in_call_ > max_macro_steps_in_a_call || in_all_ > max_macro_steps)
      reject(call,
             fmt::format("macro expansion copies more than {} tokens",
                         in_all_ > max_macro_steps ? max_macro_steps : max_macro_steps_in_a_call));
  }

  std::intptr_t stack_start_ = std::bit_cast<std::intptr_t>(__builtin_frame_address(0));
  std::vector<OpenCall> open_;
  std::size_t in_call_ = 0, in_all_ = 0;
};

} // namespace brooksim
