#include "gpu/listing.h"

#include "base/quotation.h"
#include "gpu/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace brooksim::opencl {
namespace {

/// What OpenCL promises of any device.
constexpr std::size_t least_argument_bytes = 1024;

std::string with_indentation(const std::string& source) {
  constexpr std::ptrdiff_t deepest = 40;
  std::string text;
  std::ptrdiff_t depth = 0;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view code = std::string_view(line).substr(0, line.find("//"));
    const std::ptrdiff_t level =
        std::clamp<std::ptrdiff_t>(depth - code.starts_with('}'), 0, deepest);
    if (!line.empty() && line[0] != ' ') // The helpers come indented.
      text.append(2 * level, ' ');
    text += line + '\n';
    depth += std::ranges::count(code, '{') - std::ranges::count(code, '}');
  }
  return text;
}

class CallGuide {
public:
  CallGuide(const core::Kernel& lowered, const core::Kernel& kernel, const Signature& signature,
            const Names& names)
      : lowered_(lowered), kernel_(kernel), signature_(signature), names_(names) {}

  std::string write(Arithmetic arithmetic) && {
    line("Kernel {} of {}, with {}.", kernel_.name, as_one_line(kernel_.location.file->path),
         arithmetic == Arithmetic::R700 ? "the R700's arithmetic" : "the device's own arithmetic");
    line("Build it with: {}", build_options(arithmetic));
    launch();
    arguments();
    words();
    return std::move(text_);
  }

private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += "// " + fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  void paragraph() { text_ += "//\n"; }

  void launch() {
    paragraph();
    if (kernel_.group_size > 0)
      line("Enqueue `run` on one axis, in work-groups of {}, with a work-item for each instance.",
           kernel_.group_size);
    else
      line("Enqueue `run` on three axes, over the domain. The range may be rounded up.");
    if (std::ranges::any_of(signature_.buffers, &Signature::Slot::is_claims))
      line("First enqueue `claim` in the same way. It settles which of colliding stores wins.");
    if (lowered_.is_reduction)
      line("This is one pass of the reduction: each instance folds a block of the input into one\n"
           "// element of the output. Repeat it on that output until the wanted size is left.");
  }

  std::string describe(const Signature::Slot& slot) const {
    const core::MemoryInfo& memory = kernel_.memories[index(slot.memory)];
    if (slot.is_claims)
      return fmt::format("{}: a uint for each component of {}, zeroed before each launch",
                         names_.claims(slot.memory), memory.name);
    return fmt::format("{}: {} {}, which is {}", names_(slot.memory), to_string(memory.format),
                       memory.name, slot.is_written ? "written" : "read");
  }

  void arguments() {
    paragraph();
    line("Arguments. A buffer holds its elements packed, row after row; a float3 takes 12 bytes.");
    unsigned number = 0;
    for (const Signature::Slot& slot : signature_.buffers)
      if (!slot.is_pooled)
        line("  {:<3}{}", number++, describe(slot));
    if (signature_.has_pool())
      line("  {:<3}pool: the other buffers, side by side", number++);
    line("  {:<3}w: these uints, {}", number,
         signature_.words_by_value ? "as one struct" : "in a buffer");
  }

  void word_range(std::size_t first, std::size_t count, const std::string& meaning) {
    line("       {:<8} {}",
         count == 1 ? std::to_string(first) : fmt::format("{}..{}", first, first + count - 1),
         meaning);
  }

  std::string describe_constant(std::size_t slot) const {
    if (slot >= lowered_.constants.size())
      return fmt::format("the block's size on {}", "xyz"[slot - lowered_.constants.size()]);
    const std::string& name = names_.constant(slot);
    return fmt::format("the bits of {}", name.empty() ? fmt::format("constant c{}", slot) : name);
  }

  void words() {
    word_range(origin_word, 3, "the domain's origin: x, y, z");
    word_range(domain_word, 3, "its width, height and depth; an unused axis has 1");
    for (const Signature::Slot& slot : signature_.buffers)
      if (!slot.is_claims)
        word_range(extent_word(slot.memory), 3, "those of " + names_(slot.memory));
    for (std::size_t slot = 0; slot < kernel_.constants.size(); ++slot)
      word_range(constant_word(kernel_, slot), 2,
                 describe_constant(slot) + (kernel_.constants[slot] == core::Kind::Double
                                                ? ", the low word first"
                                                : ", and a 0"));
    for (std::size_t word = word_count(kernel_); const Signature::Slot& slot : signature_.buffers)
      if (slot.is_pooled)
        word_range(word++, 1,
                   fmt::format("the offset / {} in the pool of {}", Signature::pool_alignment,
                               describe(slot)));
  }

  const core::Kernel& lowered_;
  const core::Kernel& kernel_;
  const Signature& signature_;
  const Names& names_;
  std::string text_;
};

} // namespace

std::string listing(const core::Kernel& lowered, Arithmetic arithmetic) {
  const core::Kernel kernel = prepare(lowered, arithmetic);
  const Signature signature = signature_of(kernel, arithmetic, least_argument_bytes);
  const Names names(lowered, kernel);
  return CallGuide(lowered, kernel, signature, names).write(arithmetic) + '\n' +
         with_indentation(to_source(kernel, arithmetic, signature, names, Comments::With));
}

} // namespace brooksim::opencl
