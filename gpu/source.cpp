// Writes a kernel as OpenCL C, one work-item for each instance and one statement for each of the
// core tree's. Values are v0, v1, ..., variables a0, memories m0, their claims c0, labels end0.
//
// OpenCL leaves a barrier undefined unless all work-items reach the same one, while the core tree
// lets instances wait at different barriers, or end. So a kernel with barriers becomes a loop
// around the only real one. An instance that reaches barrier k sets `at` to k and jumps to it; in
// the next round it skips every statement up to k, and goes on from there with `at` zero.
#include "gpu/source.h"

#include "gpu/operations.h"
#include "gpu/strides.h"
#include "grammar/match.h"
#include "sim/model/walk.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace brooksim::opencl {
namespace {

using namespace core;

// Where launch_words() puts things. The constants follow the buffers' extents, two words each.
constexpr std::size_t origin_word = 0, domain_word = 3, extents_word = 6;

constexpr std::size_t max_unrolled_statements = 128;

// count_laps gives 0 if it cannot tell: the two sides never meet, or one of them would wrap.
constexpr const char* stride_helpers = R"(
int count_laps(uint a, uint a_step, uint b, uint b_step, int or_equal) {
  const long gap = (long)as_int(b) - as_int(a) + or_equal;
  const long closing = (long)as_int(a_step) - as_int(b_step);
  if (gap <= 0 || gap > INT_MAX || closing <= 0) return 0;
  const long laps = (uint)(gap - 1) / (uint)closing + 1;
  return as_int(a) + laps * as_int(a_step) == as_int(a + (uint)laps * a_step) &&
         as_int(b) + laps * as_int(b_step) == as_int(b + (uint)laps * b_step) ? laps : 0;
}
bool stays_whole(float first, float step, int laps) {
  return first == trunc(first) && step == trunc(step) && fabs(first) + laps * fabs(step) < 0x1p23f;
}
bool stays_inside(uint first, uint step, int laps, uint size) {
  return first < size && (ulong)(first + (long)(laps - 1) * as_int(step)) < size;
}
)";

std::size_t buffer_count(const Kernel& kernel) {
  return kernel.memories.size() -
         std::ranges::count(kernel.memories, Access::Shared, &MemoryInfo::access);
}

std::size_t constant_word(const Kernel& kernel, std::size_t slot) {
  return extents_word + 3 * buffer_count(kernel) + 2 * slot;
}

unsigned count_barriers(const Block& block);

unsigned count_barriers(const Stmt& stmt) {
  return match(
      stmt.node, [](const Barrier&) { return 1U; },
      [](const If& s) { return count_barriers(s.then_block) + count_barriers(s.else_block); },
      [](const Region& s) { return count_barriers(s.body); }, [](const auto&) { return 0U; });
}

unsigned count_barriers(const Block& block) {
  unsigned count = 0;
  for (const Stmt& stmt : block)
    count += count_barriers(stmt);
  return count;
}

/// Integers are held unsigned, because narrowing to a signed type is not defined.
std::string_view storage_type(Scalar scalar) {
  constexpr std::string_view names[] = {"uchar", "uchar", "ushort", "ushort",
                                        "uint",  "uint",  "float",  "double"};
  return names[index(scalar)];
}

std::string name(Value value) { return fmt::format("v{}", index(value)); }

class Writer {
public:
  /// With `claiming`, writes the kernel that only claims.
  Writer(const Kernel& kernel, const StridedLoops& strided_loops, Arithmetic arithmetic,
         bool claiming)
      : kernel_(kernel), strided_loops_(strided_loops), arithmetic_(arithmetic),
        claiming_(claiming), claimed_(claimed_memories(kernel, arithmetic)),
        products_(kernel.values.size()) {}

  std::string write() && {
    signature();
    for (std::size_t i = 0; i < kernel_.values.size(); ++i)
      line("{} v{};", type_name(kernel_.values[i]), i);
    for (std::size_t i = 0; i < kernel_.variables.size(); ++i)
      line("{} a{};", type_name(kind_of(kernel_.variables[i].scalar)), i);
    if (kernel_.group_size > 0)
      group_body();
    else
      plain_body();
    line("}}");
    return std::move(text_);
  }

private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  void signature() {
    line("__kernel");
    if (kernel_.group_size > 0)
      line("__attribute__((reqd_work_group_size({}, 1, 1)))", kernel_.group_size);
    line("void {}(", claiming_ ? "claim" : "run");
    for (std::size_t i = 0; i < buffer_count(kernel_); ++i) {
      const MemoryInfo& memory = kernel_.memories[i];
      const bool gather = memory.access == Access::Gather;
      line("__global {}{}* {}m{},", gather ? "const " : "", storage_type(memory.format.scalar),
           gather ? "restrict " : "", i);
    }
    for (const Memory memory : claimed_)
      line("__global uint* c{},", index(memory));
    line("const Words w) {{");
    line("const uint sign_bit = 0x80000000u | w.at[{}] >> 31;", domain_word);
  }

  /// The range is rounded up to whole work-groups, so the surplus leaves at once.
  void plain_body() {
    for (unsigned axis = 0; axis < 3; ++axis) {
      line("const uint g{0} = get_global_id({0}), p{0} = w.at[{1}] + g{0};", axis,
           origin_word + axis);
      line("if (g{} >= w.at[{}]) return;", axis, domain_word + axis);
    }
    line("const uint rank = (g2 * w.at[{}] + g1) * w.at[{}] + g0 + 1;", domain_word + 1,
         domain_word);
    block(kernel_.body);
  }

  void group_body() {
    line("const uint t = get_global_id(0), rank = t + 1, member = get_local_id(0);");
    line("const uint p0 = t % w.at[{0}], p1 = t / w.at[{0}] % w.at[{1}], "
         "p2 = t / w.at[{0}] / w.at[{1}];",
         domain_word, domain_word + 1);
    for (std::size_t i = buffer_count(kernel_); i < kernel_.memories.size(); ++i) {
      const MemoryInfo& memory = kernel_.memories[i];
      const std::uint32_t length = memory.shared_length * memory.format.width;
      line("__local {} m{}[{}] __attribute__((aligned(16)));", storage_type(memory.format.scalar),
           i, length);
      line("for (uint i = member; i < {}; i += {}) m{}[i] = 0;", length, kernel_.group_size, i);
    }
    // Of the three flags, one is being set, one read by stragglers and one cleared.
    line("__local uint waiting[3];\n"
         "if (member == 0) waiting[0] = 0;\n"
         "barrier(CLK_LOCAL_MEM_FENCE);\n"
         "uint at = 0;\n"
         "for (uint turn = 0;; turn = (turn + 1) % 3) {{");
    resumable_block(kernel_.body);
    line("at = UINT_MAX;\n"
         "wait:\n"
         "if (at != UINT_MAX) atomic_or(&waiting[turn], 1u);\n"
         "if (member == 0) waiting[(turn + 1) % 3] = 0;\n"
         "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
         "if (!waiting[turn]) break;\n"
         "}}");
  }

  void resumable_block(const Block& statements) {
    for (auto next = statements.begin(); next != statements.end();) {
      if (count_barriers(*next) > 0) {
        resumable_statement(*next++);
        continue;
      }
      line("if (at == 0) {{");
      while (next != statements.end() && count_barriers(*next) == 0)
        statement(*next++);
      line("}}");
    }
  }

  void resumable_statement(const Stmt& stmt) {
    line("if (at <= {}) {{", barriers_ + count_barriers(stmt));
    if (const auto* choice = std::get_if<If>(&stmt.node)) {
      line("if (at ? at <= {} : {}) {{", barriers_ + count_barriers(choice->then_block),
           name(choice->condition));
      resumable_block(choice->then_block);
      line("}} else {{");
      resumable_block(choice->else_block);
      line("}}");
    } else if (const auto* region = std::get_if<Region>(&stmt.node)) {
      line("{}{{", region->repeats ? "for (;;) " : "");
      resumable_block(region->body);
      line("}} end{}:;", index(region->label));
    } else {
      line("if (at == 0) {{ at = {}; goto wait; }}\nat = 0;", ++barriers_);
    }
    line("}}");
  }

  void block(const Block& statements) {
    for (const Stmt& stmt : statements)
      statement(stmt);
  }

  void statement(const Stmt& stmt) {
    match(
        stmt.node, [&](const Let& s) { line("{} = {};", name(s.result), definition(s)); },
        [&](const Declare& s) { line("a{} = 0;", index(s.variable)); },
        [&](const Write& s) { line("a{} = {};", index(s.variable), name(s.value)); },
        [&](const Load& s) { load(s); }, [&](const Store& s) { store(s); },
        [&](const If& s) {
          line("if ({}) {{", name(s.condition));
          block(s.then_block);
          line("}} else {{");
          block(s.else_block);
          line("}}");
        },
        [&](const Region& s) { region(s); },
        [&](const Leave& s) { line("goto {};", end_of(s.label)); }, [](const Barrier&) {},
        [](const Hazard&) {});
  }

  void region(const Region& region) {
    if (strided_)
      copied_labels_.insert(region.label);
    if (const auto found = strided_loops_.find(region.label); found != strided_loops_.end())
      unclamped_copy(region, found->second);
    line("{}{{", region.repeats ? "for (;;) " : "");
    block(region.body);
    line("}} {}:;", end_of(region.label));
  }

  std::string end_of(Label label) const {
    return fmt::format("{}{}", copied_labels_.contains(label) ? "copy_end" : "end", index(label));
  }

  /// It comes before the loop as written, and like that is left only by a jump.
  void unclamped_copy(const Region& loop, const StridedLoop& strided) {
    const auto both = [](Progression it) { return name(it.first) + ", " + name(it.step); };
    preparing_ = true;
    block(strided.preparation);
    preparing_ = false;
    line("{{ const int laps = count_laps({}, {}, {});\nif (laps > 0)", both(strided.lesser),
         both(strided.greater), strided.or_equal);
    for (const Progression counted : strided.floats)
      line("if (stays_whole({}, laps))", both(counted));
    for (const auto& [result, load] : strided.loads)
      for (unsigned axis = 0; axis < load.coordinates.size(); ++axis)
        line("if (stays_inside({}, laps, {}))", both(load.coordinates[axis]),
             size(load.memory, axis));
    std::size_t statements = 0;
    for_each_statement(loop.body, [&](const Stmt&) { ++statements; });
    if (statements <= max_unrolled_statements)
      line("#pragma unroll 16");
    line("for (int lap = 0;; ++lap) {{");
    strided_ = &strided;
    block(loop.body);
    strided_ = nullptr;
    copied_labels_.clear();
    line("}} }}");
  }

  std::string definition(const Let& let) {
    if (strided_ && let.result == strided_->test) // In a form that the driver can unroll.
      return "lap < laps";
    const Kind kind = kernel_.kind(let.result);
    return match(
        let.definition, [&](const Literal& d) { return literal(kind, d.bits); },
        [&](const Apply& d) { return apply(d, let.result); },
        [](const Read& d) { return fmt::format("a{}", index(d.variable)); },
        [&](const Constant& d) {
          const std::size_t word = constant_word(kernel_, d.slot);
          return kind == Kind::Double
                     ? fmt::format("as_double(upsample(w.at[{}], w.at[{}]))", word + 1, word)
                     : fmt::format("as_{}(w.at[{}])", type_name(kind), word);
        },
        [](const Position& d) { return fmt::format("p{}", d.axis); },
        [](const PositionInGroup&) { return std::string("member"); },
        [&](const Size& d) { return size(d.memory, d.axis); });
  }

  /// OpenCL C fuses only within one expression, so under Native a sum repeats its products.
  std::string apply(const Apply& apply, Value result) {
    const unsigned count = arity(apply.op);
    const Kind kind = kernel_.kind(apply.operands[count - 1]);
    const bool sum = apply.op == Op::Add || apply.op == Op::Subtract;
    std::array<std::string, 3> operands;
    for (unsigned i = 0; i < count; ++i) {
      const std::string& product = products_[index(apply.operands[i])];
      operands[i] = sum && !product.empty() ? product : name(apply.operands[i]);
    }
    if (preparing_ && apply.op == Op::FloatToSigned) // Drivers fold a cast, and so learn a stride.
      return fmt::format("fabs({0}) < 0x1p30f ? (uint)(int){0} : {1}", operands[0],
                         expression(arithmetic_, apply.op, kind, operands));
    std::string text = expression(arithmetic_, apply.op, kind, operands);
    if (arithmetic_ == Arithmetic::Native && apply.op == Op::Multiply && is_real(kind))
      products_[index(result)] = text;
    return text;
  }

  std::string size(Memory memory, unsigned axis) const {
    const MemoryInfo& info = kernel_.memories[index(memory)];
    if (info.access == Access::Shared)
      return fmt::format("{}u", axis == 0 ? info.shared_length : 1);
    return fmt::format("w.at[{}]", extents_word + 3 * index(memory) + axis);
  }

  static std::vector<std::string> names(const std::vector<Value>& coordinates) {
    if (coordinates.empty())
      return {"p0", "p1", "p2"};
    std::vector<std::string> result(coordinates.size());
    std::ranges::transform(coordinates, result.begin(), [](Value value) { return name(value); });
    return result;
  }

  /// Sets `e` to the number of the element.
  void locate(Memory memory, const std::vector<std::string>& coordinates) {
    line("uint e = {};", coordinates.back());
    for (unsigned axis = coordinates.size() - 1; axis-- > 0;)
      line("e = e * {} + {};", size(memory, axis), coordinates[axis]);
  }

  /// Element `e` as a vector, which is moved in one piece. Only widths 2 and 4 are laid out so.
  std::string whole_element(Memory memory) const {
    const MemoryInfo& info = kernel_.memories[index(memory)];
    return fmt::format("(({} {}{}*)m{})[e]", info.access == Access::Shared ? "__local" : "__global",
                       storage_type(info.format.scalar), info.format.width, index(memory));
  }

  void locate(const Load& load) {
    if (strided_ && strided_->loads.contains(load.results[0])) {
      const auto [first, step] = strided_->loads.at(load.results[0]).element;
      line("const int e = as_int({}) + lap * as_int({});", name(first), name(step));
      return;
    }
    std::vector<std::string> coordinates = names(load.coordinates);
    for (unsigned axis = 0; axis < coordinates.size(); ++axis)
      coordinates[axis] = fmt::format("min((uint)max(as_int({}), 0), {} - 1)", coordinates[axis],
                                      size(load.memory, axis));
    locate(load.memory, coordinates);
  }

  void load(const Load& load) {
    const auto [scalar, width] = kernel_.memories[index(load.memory)].format;
    line("{{");
    locate(load);
    const bool whole = width % 2 == 0;
    if (whole)
      line("const {}{} x = {};", storage_type(scalar), width, whole_element(load.memory));
    const char* widen = scalar == Scalar::Char    ? "as_char"
                        : scalar == Scalar::Short ? "as_short"
                                                  : "";
    for (unsigned c = 0; c < width; ++c)
      line("{} = {}({});", name(load.results[c]), widen,
           whole ? fmt::format("x.s{}", c)
                 : fmt::format("m{}[e * {} + {}]", index(load.memory), width, c));
    line("}}");
  }

  void store(const Store& store) {
    const MemoryInfo& info = kernel_.memories[index(store.memory)];
    const auto [scalar, width] = info.format;
    const bool claimed = std::ranges::count(claimed_, store.memory) > 0;
    if (claiming_ && info.access == Access::Output)
      return;

    // Read as unsigned, a negative coordinate is too large as well.
    const std::vector<std::string> coordinates = names(store.coordinates);
    for (unsigned axis = 0; axis < coordinates.size(); ++axis)
      line("if ({} < {})", coordinates[axis], size(store.memory, axis));
    line("{{");
    locate(store.memory, coordinates);
    if (!claimed && width % 2 == 0 &&
        std::ranges::count(store.values, std::optional<Value>()) == 0) {
      line("{}{} x;", storage_type(scalar), width);
      for (unsigned c = 0; c < width; ++c)
        line("x.s{} = {};", c, name(*store.values[c]));
      line("{} = x;", whole_element(store.memory));
    } else {
      for (unsigned c = 0; c < width; ++c)
        if (store.values[c])
          store_component(fmt::format("{}[e * {} + {}]", index(store.memory), width, c),
                          *store.values[c], claimed);
    }
    line("}}");
  }

  /// `place` is the memory's number and a subscript.
  void store_component(const std::string& place, Value value, bool claimed) {
    if (!claimed)
      line("m{} = {};", place, name(value));
    else if (claiming_)
      line("atomic_max(&c{}, rank);", place);
    else
      line("if (c{0} == rank) m{0} = {1};", place, name(value));
  }

  const Kernel& kernel_;
  const StridedLoops& strided_loops_;
  Arithmetic arithmetic_;
  bool claiming_;
  std::vector<Memory> claimed_;
  std::vector<std::string> products_; ///< For each value, its expression if it may be fused.
  unsigned barriers_ = 0;             ///< How many have been written.
  bool preparing_ = false;            ///< While the preparation of a StridedLoop is being written.
  const StridedLoop* strided_ = nullptr; ///< While its unclamped copy is being written.
  std::set<Label> copied_labels_;        ///< Those inside that copy.
  std::string text_;
};

} // namespace

std::vector<Memory> claimed_memories(const Kernel& kernel, Arithmetic arithmetic) {
  bool reads_scatter = false;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    if (const auto* load = std::get_if<Load>(&stmt.node))
      reads_scatter |= kernel.memories[index(load->memory)].access == Access::Scatter;
  });
  std::vector<Memory> memories;
  if (arithmetic == Arithmetic::R700 && !reads_scatter)
    for (std::uint32_t i = 0; i < kernel.memories.size(); ++i)
      if (kernel.memories[i].access == Access::Scatter)
        memories.push_back(Memory{i});
  return memories;
}

bool uses_doubles(const Kernel& kernel) {
  return std::ranges::count(kernel.values, Kind::Double) > 0 ||
         std::ranges::count(kernel.variables, Scalar::Double, &VariableInfo::scalar) > 0 ||
         std::ranges::any_of(kernel.memories, [](const MemoryInfo& memory) {
           return memory.format.scalar == Scalar::Double;
         });
}

std::string to_source(Kernel kernel, Arithmetic arithmetic) {
  const StridedLoops loops = find_strided_loops(kernel);
  std::string text = prelude(arithmetic, uses_doubles(kernel));
  if (!loops.empty())
    text += stride_helpers;
  text += fmt::format("typedef struct {{ uint at[{}]; }} Words;\n",
                      constant_word(kernel, kernel.constants.size()));
  if (!claimed_memories(kernel, arithmetic).empty())
    text += Writer(kernel, loops, arithmetic, true).write();
  return text + Writer(kernel, loops, arithmetic, false).write();
}

std::vector<std::uint32_t> launch_words(const Kernel& kernel, const Launch& launch) {
  std::vector<std::uint32_t> words;
  words.reserve(constant_word(kernel, kernel.constants.size()));
  const auto append = [&](const Extent& three) {
    words.insert(words.end(), three.begin(), three.end());
  };
  append(launch.domain.origin);
  append(launch.domain.extent);
  for (const Buffer* buffer : launch.buffers)
    append(buffer->extent);
  for (const Bits constant : launch.constants) {
    words.push_back(static_cast<std::uint32_t>(constant));
    words.push_back(static_cast<std::uint32_t>(constant >> 32));
  }
  return words;
}

} // namespace brooksim::opencl
