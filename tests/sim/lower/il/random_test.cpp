// Random control flow over a few registers, which each hold integers, floats and doubles by turns.
// The oracle is a plain interpreter of the IL tree, which knows nothing of joins, webs or types.
#include "tests/sim/lower/il/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace brooksim::il_test {
namespace {

constexpr unsigned function_count = 3, array_size = 3;

class ShaderWriter {
public:
  explicit ShaderWriter(unsigned seed) : dice_(seed) {}

  std::string write() && {
    text_ = fmt::format("dcl_indexed_temp_array x0[{}]\ndcl_literal l10, 0, 1, 2.5, 12\n"
                        "mov r9, l10.w\nftoi r0, v0.x\nmov r1, v0\nimul r2, r0, l10\n",
                        array_size);
    block(4, {});
    text_ += "ixor r0, r0, r1\niadd r2, r2, r3\nimad o0, r0, l3, r2\nendmain\n";
    for (unsigned function = 0; function < function_count; ++function) {
      text_ += fmt::format("func {}\n", function);
      block(2, {.first_callee = function + 1});
      text_ += "ret\n";
    }
    return pixel_shader(text_);
  }

private:
  struct Place {
    bool can_break = false, can_continue = false;
    unsigned first_callee = 0;
  };

  unsigned below(unsigned count) { return dice_() % count; }
  std::string any(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::string storage() { return any({"r0", "r1", "r2", "r3", "r0", "r1", "x0[1]", "x0[r0.x]"}); }
  std::string source() {
    const std::string from = below(5) == 0 ? "l10" : storage();
    return from + any({"", "", ".x", ".y", ".zw", ".wzyx", ".x000"});
  }

  void instruction() {
    const std::string opcode =
        any({"mov", "mov", "iadd", "ixor", "ult", "add", "itof", "dadd", "cmov_logical"});
    text_ += opcode + " " + (below(12) == 0 ? "o0" : storage());
    text_ += opcode == "dadd" ? any({".xy", ".zw"}) : any({"", ".x", ".y", ".xy", ".zw"});
    const std::size_t count =
        std::ranges::find(il::all_opcodes(), opcode, &il::OpcodeInfo::name)->source_count();
    for (std::size_t i = 0; i < count; ++i)
      text_ += ", " + source();
    text_ += "\n";
  }

  /// Leaves a small number in r8.x.
  void test(const char* mask = "l1") { text_ += fmt::format("and r8.x, {}, {}\n", source(), mask); }

  void jump(const std::string& name, const char* always) {
    test();
    text_ += below(4) == 0 && always ? always : name + any({"_logicalz r8.x", "_logicalnz r8.x"});
    text_ += "\n";
  }

  void block(unsigned depth, Place place) {
    for (unsigned count = 1 + below(7); count > 0; --count) {
      const unsigned roll = below(32);
      if (roll < 6 && depth > 0)
        construct(roll, depth - 1, place);
      else if (roll / 2 == 3 && place.can_break)
        jump("break", "break");
      else if (roll == 8 && place.can_continue)
        jump("continue", "continue");
      else if (roll == 9 && (place.first_callee > 0 || below(4) == 0))
        jump("ret", "ret_dyn");
      else if (roll == 10 && below(8) == 0)
        jump("discard", nullptr);
      else if (roll / 2 == 6 && place.first_callee < function_count)
        text_ += fmt::format("call {}\n",
                             place.first_callee + below(function_count - place.first_callee));
      else
        instruction();
    }
  }

  void construct(unsigned roll, unsigned depth, Place place) {
    if (roll < 3) {
      test();
      text_ += "if_logicalnz r8.x\n";
      block(depth, place);
      if (below(2) == 0) {
        text_ += "else\n";
        block(depth, place);
      }
      text_ += "endif\n";
    } else if (roll < 5) { // All loops together run twelve trips.
      text_ += "whileloop\nbreak_logicalz r9.x\niadd r9.x, r9, l1_neg(x)\n";
      block(depth, {true, true, place.first_callee});
      text_ += "endloop\n";
    } else {
      test("l3");
      text_ += "switch r8.x\n";
      for (const char* label : {"case 1\n", "default\n", "case 0\n"}) {
        text_ += label;
        block(depth, {true, place.can_continue, place.first_callee});
      }
      text_ += "endswitch\n";
    }
  }

  std::mt19937 dice_;
  std::string text_;
};

/// Runs one pixel.
class TreeInterpreter {
public:
  using Value = il::Places<std::uint32_t>;

  TreeInterpreter(const il::Shader& shader, unsigned x)
      : shader_(shader), position_{Word(x + 0.5F).bits, Word(0.5F).bits, 0, Word(1.0F).bits} {}

  Value output() && { return run(shader_.main) == il::Jump::Discard ? Value{} : output_; }

private:
  using Outcome = std::optional<il::Jump>;

  Outcome run(const il::Block& block) {
    for (const il::Statement& statement : block)
      if (const Outcome jump =
              std::visit([&](const auto& node) { return run(node); }, statement.node))
        return jump;
    return std::nullopt;
  }

  static Outcome run(il::Jump jump) { return jump; }
  static Outcome except(il::Jump ended, Outcome jump) {
    return jump == ended ? std::nullopt : jump;
  }
  Outcome run(const il::Call& call) {
    return except(il::Jump::Return, run(shader_.functions.at(call.function)));
  }

  Outcome run(const il::If& branch) {
    const bool is_zero = read(branch.condition.sources[0])[0] == 0;
    return run(is_zero == (branch.condition.relation == il::Relation::Eq) ? branch.then_block
                                                                          : branch.else_block);
  }

  Outcome run(const il::Loop& loop) {
    for (;;)
      if (const Outcome jump = except(il::Jump::Continue, run(loop.body)))
        return except(il::Jump::Break, jump);
  }

  Outcome run(const il::Switch& choice) {
    auto next =
        std::ranges::find(choice.cases, std::optional(read(choice.selector)[0]), &il::Case::value);
    if (next == choice.cases.end())
      next = std::ranges::find_if(choice.cases, [](const il::Case& one) { return !one.value; });
    for (; next != choice.cases.end(); ++next)
      if (const Outcome jump = run(next->body))
        return except(il::Jump::Break, jump);
    return std::nullopt;
  }

  Outcome run(const il::Instruction& instruction) {
    std::array<Value, 3> sources{};
    std::ranges::transform(instruction.sources, sources.begin(),
                           [&](const il::Source& source) { return read(source); });
    const auto& [to, mask] = instruction.destination;
    Value& target = to.file == il::File::Output      ? output_
                    : to.file == il::File::Temporary ? temporaries_[to.number]
                                                     : array_[std::min(index(to), array_size)];
    for (unsigned place = 0; place < 4; ++place)
      if (mask[place] != il::Pick::Keep)
        target[place] = compute(instruction.opcode, sources, place);
    return std::nullopt;
  }

  static std::uint32_t compute(il::Opcode opcode, const std::array<Value, 3>& sources,
                               unsigned place) {
    using enum il::Opcode;
    using core::evaluate, core::Kind, core::Op;
    const std::uint32_t a = sources[0][place], b = sources[1][place], c = sources[2][place];
    const auto whole = [&](int i) { return core::Bits{sources[i][1]} << 32 | sources[i][0]; };
    const std::map<il::Opcode, core::Bits> results{
        {Mov, a},
        {CmovLogical, a != 0 ? b : c},
        {IAdd, a + b},
        {IMul, a * b},
        {IMad, a * b + c},
        {And, a & b},
        {Xor, a ^ b},
        {ULt, a < b ? ~0U : 0},
        {Add, evaluate(Op::Add, Kind::Float, a, b)},
        {ItoF, evaluate(Op::SignedToFloat, Kind::Int, a)},
        {FtoI, evaluate(Op::FloatToSigned, Kind::Float, a)},
        {DAdd, evaluate(Op::Add, Kind::Double, whole(0), whole(1)) >> (place % 2 * 32)}};
    return results.at(opcode);
  }

  std::uint32_t index(const il::Register& of) {
    return of.offset + (of.index ? read(*of.index)[0] : 0);
  }

  Value read(const il::Source& source) {
    const il::Register& from = source.from;
    const Value words = from.file == il::File::Literal    ? from.literal
                        : from.file == il::File::Position ? position_
                        : from.file == il::File::Temporary
                            ? temporaries_[from.number]
                            : array_[index(from) < array_size ? index(from) : 0];
    Value result{};
    for (unsigned place = 0; place < 4; ++place)
      if (const auto pick = static_cast<unsigned>(source.swizzle[place]); pick < 4)
        result[place] = source.modifiers.negate[place] ? 0 - words[pick] : words[pick];
    return result;
  }

  const il::Shader& shader_;
  Value position_, output_{};
  std::map<std::uint32_t, Value> temporaries_;
  std::array<Value, array_size + 1> array_{}; ///< The last takes the stores that are dropped.
};

} // namespace

TEST_CASE("random shaders give what an interpreter of their tree does") {
  constexpr std::uint32_t pixels = 8;
  const std::string_view engine = GENERATE("interp", "sim", "bundles");
  const unsigned count = engine == "interp" ? 600 : engine == "sim" ? 40 : 200;
  for (unsigned seed = 0; seed < count; ++seed) {
    const std::string text = ShaderWriter(seed).write();
    const il::Shader shader = compile(text);
    Words expected;
    for (unsigned x = 0; x < pixels; ++x)
      for (const std::uint32_t word : TreeInterpreter(shader, x).output())
        expected.emplace_back(word);
    INFO("on " << engine << ", with seed " << seed << ":\n" << text);
    REQUIRE(run(engine, text, {{"o0", {Words(4 * pixels)}}}, {.domain = {.extent = {pixels, 1, 1}}})
                .at("o0")
                .words == expected);
  }
}

} // namespace brooksim::il_test
