#include "sim/lower/emit/listing.h"

#include "base/quotation.h"
#include "sim/ir/primitives.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

namespace brooksim::emit {
namespace {

constexpr std::string_view place_letters = "xyzw";
constexpr std::size_t remark_column = 48;

struct Line {
  std::string text;
  Location origin;
};

using Lines = std::vector<Line>;

std::string with_remark(const std::string& text, const std::string& remark) {
  return remark.empty() ? text : fmt::format("{:{}} ; {}", text, remark_column - 1, remark);
}

/// ".xy", ".x_z_", or nothing for all four.
template <class T>
std::string write_mask(const Places<T>& places) {
  std::string mask;
  for (unsigned place = 0; place < place_count; ++place)
    mask += places[place] ? place_letters[place] : '_';
  const std::size_t first = mask.find_first_not_of('_');
  const std::string run = mask.substr(first, mask.find_last_not_of('_') + 1 - first);
  return run == place_letters ? "" : '.' + (run.find('_') == run.npos ? run : mask);
}

/// A place that is not read repeats a neighbour.
template <class T>
std::array<T, place_count> filled(const Places<T>& places) {
  std::array<T, place_count> all{};
  for (unsigned place = 0; place < place_count; ++place)
    all[place] = places[place].value_or(place > 0 ? all[place - 1] : first_of(places));
  return all;
}

std::string swizzle(const Places<char>& letters) {
  const std::array<char, place_count> all = filled(letters);
  if (std::ranges::count(all, all[0]) == place_count)
    return {'.', all[0]};
  for (unsigned place = 0; place < place_count; ++place)
    if (letters[place] && letters[place] != place_letters[place])
      return '.' + std::string(all.begin(), all.end());
  return "";
}

std::string negation(const Source& source) {
  std::string negated;
  bool keeps_some = false;
  for (unsigned place = 0; place < place_count; ++place)
    if (source.places[place] && source.places[place]->negated)
      negated += place_letters[place];
    else if (source.places[place])
      keeps_some = true;
  return negated.empty() ? "" : fmt::format("_neg({})", keeps_some ? negated : place_letters);
}

/// The declarations of what the runtime binds. It asks for every name, used or not.
class Declarations {
public:
  explicit Declarations(const Shader& shader) : shader_(shader), kernel_(shader.kernel) {}

  Lines write() && {
    const Bindings& bindings = shader_.bindings;
    add(kernel_.group_size > 0 ? "il_cs_2_0" : "il_ps_2_0");
    add(fmt::format("; Kernel {} of {}{}{}", kernel_.name, as_one_line(kernel_.location.file->path),
                    shader_.technique.translated ? ", with address translation" : "",
                    bindings.passes > 1
                        ? fmt::format(", pass {} of {}", shader_.pass + 1, bindings.passes)
                        : ""));
    threads();
    for (const BoundStream& bound : bindings.streams)
      stream(bound);
    for (unsigned number = 0; number < bindings.arrays.size(); ++number) {
      const typed::Variable& array = *kernel_.parameters[bindings.arrays[number]];
      buffer({Binding::Kind::Constant, number}, array_length(array) * leaves(array.type).size(),
             array.name, array.location);
    }
    const Binding last = constant_buffer(bindings);
    if (!bindings.constants.empty())
      buffer(last, bindings.constants.size(), "", kernel_.location);
    for (unsigned slot = 0; const BoundConstant& constant : bindings.constants)
      add(fmt::format("; {}[{}]: {}", to_string(last), slot++, describe(kernel_, constant)));
    return std::move(lines_);
  }

private:
  void add(std::string text) { lines_.push_back({std::move(text), kernel_.location}); }

  void threads() {
    if (kernel_.group_size == 0)
      return add("dcl_input_position_interp(linear_noperspective) vWinCoord0.xy__");
    add(fmt::format("dcl_num_thread_per_group {}", kernel_.group_size));
    if (const std::uint32_t slots = shared_slots(kernel_); slots > 0) {
      add(fmt::format("dcl_lds_size_per_thread {}", slots * place_count));
      add("dcl_lds_sharing_mode _wavefrontRel");
    }
  }

  void stream(const BoundStream& bound) {
    const typed::Variable& parameter = *kernel_.parameters[bound.parameter];
    const std::string name = parameter.name + leaves(parameter.type)[bound.leaf].path;
    std::string text;
    if (bound.binding.kind == Binding::Kind::Input)
      text = with_remark(fmt::format("dcl_resource_id({})_type(2d,unnorm)"
                                     "_fmtx(float)_fmty(float)_fmtz(float)_fmtw(float)",
                                     bound.binding.number),
                         name);
    else if (bound.binding.kind == Binding::Kind::Global)
      text = "; g[]: " + name;
    else if (bound.pass == shader_.pass)
      text = with_remark("dcl_output_generic " + to_string(bound.binding), name);
    else
      return;
    lines_.push_back({std::move(text), parameter.location});
  }

  void buffer(Binding binding, std::size_t slots, const std::string& name, Location location) {
    if (slots > limits::constant_array_elements)
      throw Error(location,
                  fmt::format("{} would have {} slots, and a constant buffer has at most {}",
                              to_string(binding), slots, limits::constant_array_elements),
                  "each field of a struct takes a slot; pass an array as a stream with -c");
    lines_.push_back(
        {with_remark(fmt::format("dcl_cb {}[{}]", to_string(binding), slots), name), location});
  }

  const Shader& shader_;
  const typed::Kernel& kernel_;
  Lines lines_;
};

class Lister {
public:
  Lister(const Code& code, Location kernel)
      : code_(code), kernel_(kernel), names_(code.registers.size()) {}

  /// Everything after the declarations of the bindings.
  Lines write() && {
    for (const Instruction& instruction : code_.instructions)
      list(instruction);
    Lines all = std::move(literals_);
    for (const Function& function : functions_) {
      all.insert(all.end(), function.lines.begin(), function.lines.end());
      if (&function == &functions_.front() && functions_.size() > 1)
        all.push_back({"endmain", kernel_});
    }
    all.push_back({"end", kernel_});
    return all;
  }

private:
  struct Function {
    Lines lines;
    unsigned depth = 0;
    Location quoted; ///< The line of source that the last comment showed.
  };

  using LiteralWords = std::array<std::uint32_t, place_count>;

  Function& function() { return functions_[open_.back()]; }

  void add(const std::string& text, Location origin) {
    function().lines.push_back(
        {std::string(2 * std::size_t{function().depth}, ' ') + text, origin});
  }

  void quote(Location location) {
    const Location line{location.file, location.line};
    if (!line.file || std::exchange(function().quoted, line) == line)
      return;
    add(fmt::format("; {}{}: {}",
                    line.file == kernel_.file ? "" : as_one_line(line.file->path) + ':', line.line,
                    quoter_.line_at(line)),
        location);
  }

  void list(const Instruction& instruction) {
    const Form form = instruction.form;
    const Location origin = instruction.location;
    if (form == Form::Else || form == Form::EndIf || form == Form::EndLoop || form == Form::EndCall)
      --function().depth;
    else
      quote(origin);
    if (form == Form::Call) {
      const std::size_t number = functions_.size();
      add(fmt::format("call {}", number), origin);
      functions_.emplace_back();
      open_.push_back(number);
      add(fmt::format("func {}", number), origin);
    } else {
      add(text_of(instruction), origin);
    }
    if (form == Form::If || form == Form::Else || form == Form::Loop || form == Form::Call)
      ++function().depth;
    else if (form == Form::EndCall)
      open_.pop_back();
  }

  std::string text_of(const Instruction& instruction) {
    std::vector<std::string> operands;
    std::string meaning;
    if (computes(instruction.form)) {
      const Register holder = *code_[first_of(instruction.results)].holder;
      operands.push_back(name_of(holder) + write_mask(instruction.results));
      meaning = code_.registers[core::index(holder)].meaning;
    }
    for (const Source& source : instruction.sources)
      operands.push_back(text_of(source, instruction.location));
    if (instruction.form == Form::Store)
      operands[0] += write_mask(instruction.sources[1].places);
    return with_remark(fmt::format("{}{}{}", instruction.opcode, operands.empty() ? "" : " ",
                                   fmt::join(operands, ", ")),
                       meaning);
  }

  std::string text_of(const Source& source, Location origin) {
    if (!source.array.empty())
      return source.places[0]
                 ? fmt::format("{}[{}]", source.array, text_of(Source{source.places}, origin))
                 : source.array;
    std::optional<Register> holder;
    Places<char> letters;
    for (unsigned place = 0; place < place_count; ++place)
      if (source.places[place]) {
        const WordInfo& word = code_[source.places[place]->word];
        holder = word.holder ? word.holder : holder;
        letters[place] = word.holder ? place_letters[word.place] : '0';
      }
    return (holder ? name_of(*holder) + swizzle(letters) : literal(source, origin)) +
           negation(source);
  }

  const std::string& name_of(Register holder) {
    std::string& name = names_[core::index(holder)];
    if (name.empty())
      name = code_.registers[core::index(holder)].name;
    if (name.empty())
      name = fmt::format("r{}", temporaries_++);
    return name;
  }

  std::string literal(const Source& source, Location origin) {
    Places<std::uint32_t> bits;
    for (unsigned place = 0; place < place_count; ++place)
      if (source.places[place])
        bits[place] = code_[source.places[place]->word].bits;
    const LiteralWords words = filled(bits);
    const auto [entry, is_new] = literal_numbers_.try_emplace(words, literal_numbers_.size());
    if (is_new)
      literals_.push_back({with_remark(fmt::format("dcl_literal l{}, 0x{:08X}", entry->second,
                                                   fmt::join(words, ", 0x")),
                                       numbers_in(source)),
                           origin});
    const bool is_scalar = std::ranges::count(words, words[0]) == place_count;
    return fmt::format("l{}{}", entry->second, is_scalar ? ".x" : "");
  }

  /// The literals as the source might have written them.
  std::string numbers_in(const Source& source) const {
    std::vector<std::string> numbers;
    for (unsigned place = 0; place < place_count; ++place) {
      if (!source.places[place])
        continue;
      const WordInfo& word = code_[source.places[place]->word];
      if (word.kind == core::Kind::Float) {
        numbers.push_back(fmt::format("{}", core::from_bits<float>(word.bits)));
      } else if (word.kind == core::Kind::Double && place % 2 == 0 && source.places[place + 1]) {
        const core::Bits high = code_[source.places[++place]->word].bits;
        numbers.push_back(fmt::format("{}", core::from_bits<double>(high << 32 | word.bits)));
      } else {
        numbers.push_back(std::to_string(static_cast<std::int32_t>(word.bits)));
      }
    }
    if (std::ranges::adjacent_find(numbers, std::not_equal_to{}) == numbers.end())
      numbers.resize(1);
    return fmt::format("{}", fmt::join(numbers, ", "));
  }

  const Code& code_;
  Location kernel_;
  std::vector<Function> functions_{1}; ///< Main comes first.
  std::vector<std::size_t> open_{0};
  std::vector<std::string> names_; ///< The name of each register, once it has appeared.
  unsigned temporaries_ = 0;
  std::map<LiteralWords, std::size_t> literal_numbers_;
  Lines literals_;
  Quoter quoter_;
};

} // namespace

EmittedShader listing(const Shader& shader, const Code& code) {
  EmittedShader result;
  for (const Lines& part :
       {Declarations(shader).write(), Lister(code, shader.kernel.location).write()})
    for (const auto& [text, origin] : part) {
      result.text += text + '\n';
      result.origins.push_back(origin);
    }
  return result;
}

} // namespace brooksim::emit
