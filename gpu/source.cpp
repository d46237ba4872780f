// Writes a kernel as OpenCL C, one work-item for each instance and one statement for each of the
// core tree's. names.h has the identifiers; labels are end0, end1, ...
//
// OpenCL leaves a barrier undefined unless all work-items reach the same one, while the core tree
// lets instances wait at different barriers, or end. So a kernel with barriers becomes a loop
// around the only real one. An instance that reaches barrier k sets `at` to k and jumps to it; in
// the next round it skips every statement up to k, and goes on from there with `at` zero.
// With fences, which are to be passed in order, only the instances of the greatest `urgency` go on
// in each round.
#include "gpu/source.h"

#include "base/match.h"
#include "base/quotation.h"
#include "gpu/operations.h"
#include "sim/ir/analysis/strided_loops.h"
#include "sim/ir/pipeline.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

namespace brooksim::opencl {
namespace {

using namespace core;

/// Of a loop that the driver is asked to unroll. An estimate: in a longer one, counting costs
/// little.
constexpr std::size_t max_unrolled_statements = 128;

// count_iterations gives 0 if it cannot tell: the two sides never meet, or one of them would wrap.
constexpr const char* stride_helpers = R"(
int count_iterations(uint a, uint a_step, uint b, uint b_step, int or_equal) {
  const long gap = (long)as_int(b) - as_int(a) + or_equal;
  const long closing = (long)as_int(a_step) - as_int(b_step);
  if (gap <= 0 || gap > INT_MAX || closing <= 0) return 0;
  const long iterations = (uint)(gap - 1) / (uint)closing + 1;
  return as_int(a) + iterations * as_int(a_step) == as_int(a + (uint)iterations * a_step) &&
         as_int(b) + iterations * as_int(b_step) == as_int(b + (uint)iterations * b_step) ? iterations : 0;
}
bool stays_whole(float first, float step, int iterations) {
  return first == trunc(first) && step == trunc(step) && fabs(first) + iterations * fabs(step) < 0x1p23f;
}
bool stays_inside(uint first, uint step, int iterations, uint size) {
  return first < size && (ulong)(first + (long)(iterations - 1) * as_int(step)) < size;
}
)";

bool has_fence(const Kernel& kernel) {
  bool found = false;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    const auto* barrier = std::get_if<Barrier>(&stmt.node);
    found |= barrier && barrier->is_fence;
  });
  return found;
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

class Writer {
public:
  /// With `claiming`, writes the kernel that only claims.
  Writer(const Kernel& kernel, const Signature& signature, const StridedLoops& strided_loops,
         const Names& names, Numerics numerics, Comments comments, bool claiming)
      : kernel_(kernel), signature_(signature), strided_loops_(strided_loops), names_(names),
        numerics_(numerics), comments_(comments), claiming_(claiming),
        claimed_(claimed_memories(kernel, numerics.arithmetic)), products_(kernel.values.size()),
        literals_(kernel.values.size()) {}

  std::string write() && {
    signature();
    declare_locals();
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

  std::string name(auto id) const { return names_(id); }

  /// All come first, since jumps pass their definitions.
  void declare_locals() {
    constexpr std::size_t line_length = 80;
    std::array<std::string, 4> lists; // by Kind
    const auto flush = [&](Kind kind) {
      if (!lists[index(kind)].empty())
        line("{} {};", type_name(kind), std::exchange(lists[index(kind)], {}));
    };
    const auto add = [&](auto id) {
      std::string& list = lists[index(kernel_.kind(id))];
      list += (list.empty() ? "" : ", ") + name(id);
      if (list.size() > line_length)
        flush(kernel_.kind(id));
    };
    const auto add_all = [&](const Block& block) {
      for_each_statement(block, [&](const Stmt& stmt) {
        for_each_result(stmt, add);
        if (const auto* declare = std::get_if<Declare>(&stmt.node))
          add(declare->variable);
      });
    };
    add_all(kernel_.body);
    for (const auto& [label, loop] : strided_loops_)
      add_all(loop.preheader);
    for (const Kind kind : {Kind::Bool, Kind::Int, Kind::Float, Kind::Double})
      flush(kind);
  }

  /// The place comes last, so that a backslash in the text cannot continue the comment.
  void quote(Location location) {
    const Location start{location.file, location.line};
    if (comments_ == Comments::With && start.file && std::exchange(quoted_, start) != start)
      line("// {}  ({}:{})", quoter_.line_at(start), as_one_line(start.file->path), start.line);
  }

  std::string in_decimal(const Let& let) const {
    const auto* literal = std::get_if<Literal>(&let.definition);
    const Kind kind = kernel_.kind(let.result);
    if (comments_ == Comments::Without || !literal || !is_real(kind))
      return "";
    return kind == Kind::Float ? fmt::format(" // {}", from_bits<float>(literal->bits))
                               : fmt::format(" // {}", from_bits<double>(literal->bits));
  }

  std::string declaration(const Signature::Slot& slot) const {
    if (slot.is_claims)
      return "__global uint* " + names_.claims(slot.memory);
    const MemoryInfo& memory = kernel_.memories[index(slot.memory)];
    const bool gather = memory.access == Access::Gather;
    return fmt::format("__global {}{}* {}{}", gather ? "const " : "",
                       storage_type(memory.format.scalar), gather ? "restrict " : "",
                       name(slot.memory));
  }

  void signature() {
    line("__kernel");
    if (kernel_.group_size > 0)
      line("__attribute__((reqd_work_group_size({}, 1, 1)))", kernel_.group_size);
    line("void {}(", claiming_ ? "claim" : "run");
    for (const Signature::Slot& slot : signature_.buffers)
      if (!slot.is_pooled)
        line("    {},", declaration(slot));
    if (signature_.has_pool())
      line("    __global uchar* pool,");
    if (signature_.words_by_value)
      line("    const Words w) {{");
    else
      line("    __global const uint* restrict words) {{\nconst Words w = {{words}};");
    std::size_t offset_word = word_count(kernel_);
    for (const Signature::Slot& slot : signature_.buffers)
      if (slot.is_pooled)
        line("{} = (__global void*)(pool + (size_t)w.at[{}] * {});", declaration(slot),
             offset_word++, Signature::pool_alignment);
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
      const std::string array = name(static_cast<Memory>(i));
      line("__local {} {}[{}] __attribute__((aligned(16)));", storage_type(memory.format.scalar),
           array, length);
      line("for (uint i = member; i < {}; i += {}) {}[i] = 0;", length, kernel_.group_size, array);
    }
    // Of the three flags, one is being set, one read by stragglers and one cleared.
    line("__local uint waiting[3];\n"
         "if (member == 0) waiting[0] = 0;\n"
         "barrier(CLK_LOCAL_MEM_FENCE);\n"
         "uint at = 0, urgency = 0, greatest = 0;\n"
         "for (uint turn = 0;; turn = (turn + 1) % 3) {{");
    if (has_fence(kernel_))
      line("if (urgency != greatest) goto wait;");
    resumable_block(kernel_.body);
    line("at = UINT_MAX;\n"
         "wait:\n"
         "if (at != UINT_MAX) {};\n"
         "if (member == 0) waiting[(turn + 1) % 3] = 0;\n"
         "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
         "greatest = waiting[turn];\n"
         "if (!greatest) break;\n"
         "}}",
         has_fence(kernel_) ? "atomic_max(&waiting[turn], urgency)"
                            : "atomic_or(&waiting[turn], 1u)");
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
      line("if (at == 0) {{ at = {}; urgency = {}; goto wait; }}\nat = 0;", ++barriers_,
           std::get<Barrier>(stmt.node).is_fence ? "UINT_MAX - at" : "1");
    }
    line("}}");
  }

  void block(const Block& statements) {
    for (const Stmt& stmt : statements)
      statement(stmt);
  }

  void statement(const Stmt& stmt) {
    quote(stmt.location);
    match(
        stmt.node,
        [&](const Let& s) { line("{} = {};{}", name(s.result), definition(s), in_decimal(s)); },
        [&](const Declare& s) { line("{} = 0;", name(s.variable)); },
        [&](const Write& s) { line("{} = {};", name(s.variable), name(s.value)); },
        [&](const Load& s) { load(s); }, [&](const Store& s) { store(s); },
        [&](const If& s) { branch(s); }, [&](const Region& s) { region(s); },
        [&](const Leave& s) { line("goto {};", end_of(s.label)); }, [](const Barrier&) {},
        [](const Hazard&) {}, [](const BoundsCheck&) {});
  }

  void branch(const If& branch) {
    line("if ({}{}) {{", branch.then_block.empty() ? "!" : "", name(branch.condition));
    block(branch.then_block);
    if (!branch.then_block.empty() && !branch.else_block.empty())
      line("}} else {{");
    block(branch.else_block);
    line("}}");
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
    const auto both = [&](Recurrence it) { return name(it.first) + ", " + name(it.step); };
    if (comments_ == Comments::With)
      line("// Only for speed: a copy of the next loop, for when no index needs clamping.");
    in_preheader_ = true;
    block(strided.preheader);
    in_preheader_ = false;
    line("{{ const int iterations = count_iterations({}, {}, {});\nif (iterations > 0)",
         both(strided.lesser), both(strided.greater), strided.or_equal);
    for (const Recurrence counted : strided.floats)
      line("if (stays_whole({}, iterations))", both(counted));
    for (const auto& [result, load] : strided.loads)
      for (unsigned axis = 0; axis < load.coordinates.size(); ++axis)
        line("if (stays_inside({}, iterations, {}))", both(load.coordinates[axis]),
             size(load.memory, axis));
    std::size_t statements = 0;
    for_each_statement(loop.body, [&](const Stmt&) { ++statements; });
    if (statements <= max_unrolled_statements)
      line("#pragma unroll 16");
    line("for (int iteration = 0;; ++iteration) {{");
    strided_ = &strided;
    block(loop.body);
    strided_ = nullptr;
    copied_labels_.clear();
    line("}} }}");
  }

  std::string definition(const Let& let) {
    if (strided_ && let.result == strided_->test) // In a form that the driver can unroll.
      return "iteration < iterations";
    const Kind kind = kernel_.kind(let.result);
    return match(
        let.definition,
        [&](const Literal& d) {
          literals_[index(let.result)] = d.bits;
          return numerics_.device_flushes && kind == Kind::Float ? guarded_float(d.bits)
                                                                 : literal(kind, d.bits);
        },
        [&](const Apply& d) { return apply(d, let.result); },
        [&](const Read& d) { return name(d.variable); },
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

  /// The `x` of `0 - x` or `x * -1`, on integers.
  std::optional<Value> negated_by(const Apply& apply) const {
    const auto [a, b, unused] = apply.operands;
    const auto is = [&](Value value, Bits bits) { return literals_[index(value)] == bits; };
    if ((apply.op == Op::Subtract && is(a, 0)) || (apply.op == Op::Multiply && is(a, UINT32_MAX)))
      return b;
    return apply.op == Op::Multiply && is(b, UINT32_MAX) ? std::optional(a) : std::nullopt;
  }

  /// OpenCL C fuses only within one expression, so under Native a sum repeats its products.
  /// Then it makes no difference whether the other operand is a denormal or a zero.
  bool compares_with_normal_literal(const Apply& apply, Kind kind) const {
    const auto is_normal = [&](Value value) {
      const std::optional<Bits> bits = literals_[index(value)];
      return bits && std::isnormal(std::bit_cast<float>(static_cast<std::uint32_t>(*bits)));
    };
    return kind == Kind::Float && result_kind(apply.op, kind) == Kind::Bool &&
           (is_normal(apply.operands[0]) || is_normal(apply.operands[1]));
  }

  std::string apply(const Apply& apply, Value result) {
    const unsigned count = arity(apply.op);
    const Kind kind = kernel_.kind(apply.operands[count - 1]);
    if (const auto x = kind == Kind::Int ? negated_by(apply) : std::nullopt)
      return expression(numerics_, Op::Negate, kind, {name(*x)}); // See operations.h.
    const bool sum = apply.op == Op::Add || apply.op == Op::Subtract;
    std::array<std::string, 3> operands;
    for (unsigned i = 0; i < count; ++i) {
      const std::string& product = products_[index(apply.operands[i])];
      operands[i] = sum && !product.empty() ? product : name(apply.operands[i]);
    }
    if (numerics_.device_flushes && apply.op == Op::Quotient && kind == Kind::Float &&
        literals_[index(apply.operands[0])] == std::bit_cast<std::uint32_t>(1.0F))
      return expression(numerics_, Op::Reciprocal, kind, {operands[1]});
    if (numerics_.device_flushes && compares_with_normal_literal(apply, kind))
      return expression(Arithmetic::Native, apply.op, kind, operands);
    // Drivers fold a cast, and so learn a stride.
    if (in_preheader_ && apply.op == Op::FloatToSigned)
      return fmt::format("fabs({0}) < 0x1p30f ? (uint)(int){0} : {1}", operands[0],
                         expression(numerics_, apply.op, kind, operands));
    std::string text = expression(numerics_, apply.op, kind, operands);
    if (numerics_.arithmetic == Arithmetic::Native && apply.op == Op::Multiply && is_real(kind))
      products_[index(result)] = text;
    return text;
  }

  std::string size(Memory memory, unsigned axis) const {
    const MemoryInfo& info = kernel_.memories[index(memory)];
    if (info.access == Access::Shared)
      return fmt::format("{}u", axis == 0 ? info.shared_length : 1);
    return fmt::format("w.at[{}]", extent_word(memory) + axis);
  }

  std::vector<std::string> names(const std::vector<Value>& coordinates) const {
    if (coordinates.empty())
      return {"p0", "p1", "p2"};
    std::vector<std::string> result(coordinates.size());
    std::ranges::transform(coordinates, result.begin(), [&](Value value) { return name(value); });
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
    return fmt::format("(({} {}{}*){})[e]", info.access == Access::Shared ? "__local" : "__global",
                       storage_type(info.format.scalar), info.format.width, name(memory));
  }

  void locate(const Load& load) {
    if (strided_ && strided_->loads.contains(load.results[0])) {
      const auto [first, step] = strided_->loads.at(load.results[0]).element;
      line("const int e = as_int({}) + iteration * as_int({});", name(first), name(step));
      return;
    }
    std::vector<std::string> coordinates = names(load.coordinates);
    for (unsigned axis = 0; axis < coordinates.size(); ++axis)
      coordinates[axis] = fmt::format("min((uint)max(as_int({}), 0), {} - 1)", coordinates[axis],
                                      size(load.memory, axis));
    locate(load.memory, coordinates);
  }

  void load(const Load& load) {
    const auto [scalar, width, is_fixed] = kernel_.memories[index(load.memory)].format;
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
                 : fmt::format("{}[e * {} + {}]", name(load.memory), width, c));
    line("}}");
  }

  void store(const Store& store) {
    const MemoryInfo& info = kernel_.memories[index(store.memory)];
    const auto [scalar, width, is_fixed] = info.format;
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
          store_component(store.memory, fmt::format("[e * {} + {}]", width, c), *store.values[c],
                          claimed);
    }
    line("}}");
  }

  void store_component(Memory memory, const std::string& subscript, Value value, bool claimed) {
    const std::string place = name(memory) + subscript, claim = names_.claims(memory) + subscript;
    if (!claimed)
      line("{} = {};", place, name(value));
    else if (claiming_)
      line("atomic_max(&{}, rank);", claim);
    else
      line("if ({} == rank) {} = {};", claim, place, name(value));
  }

  const Kernel& kernel_;
  const Signature& signature_;
  const StridedLoops& strided_loops_;
  const Names& names_;
  Numerics numerics_;
  Comments comments_;
  bool claiming_;
  std::vector<Memory> claimed_;
  std::vector<std::string> products_; ///< For each value, its expression if it may be fused.
  std::vector<std::optional<Bits>> literals_; ///< By value.
  unsigned barriers_ = 0;                     ///< How many have been written.
  bool in_preheader_ = false;            ///< While the preheader of a StridedLoop is being written.
  const StridedLoop* strided_ = nullptr; ///< While its unclamped copy is being written.
  std::set<Label> copied_labels_;        ///< Those inside that copy.
  Quoter quoter_;
  Location quoted_; ///< The line of source that the last comment showed.
  std::string text_;
};

} // namespace

Kernel prepare(const Kernel& lowered, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::Native) // The driver has the intrinsics, and folds in its own way.
    return run_passes(lowered, {});
  return run_passes(lowered, {.expand_intrinsics = expand_intrinsics, .optimize = true});
}

bool uses_doubles(const Kernel& kernel) {
  return std::ranges::count(kernel.values, Kind::Double) > 0 ||
         std::ranges::count(kernel.variables, Scalar::Double, &VariableInfo::scalar) > 0 ||
         std::ranges::any_of(kernel.memories, [](const MemoryInfo& memory) {
           return memory.format.scalar == Scalar::Double;
         });
}

std::string to_source(Kernel kernel, Numerics numerics, const Signature& signature,
                      const Names& names, Comments comments) {
  const Arithmetic arithmetic = numerics.arithmetic;
  const StridedLoops loops = find_strided_loops(kernel);
  std::string text = prelude(numerics, uses_doubles(kernel));
  if (!loops.empty())
    text += stride_helpers;
  text += signature.words_by_value
              ? fmt::format("typedef struct {{ uint at[{}]; }} Words;\n", word_count(kernel))
              : "typedef struct { __global const uint* at; } Words;\n";
  if (!claimed_memories(kernel, arithmetic).empty())
    text += Writer(kernel, signature, loops, names, numerics, comments, true).write();
  return text + Writer(kernel, signature, loops, names, numerics, comments, false).write();
}

std::string build_options(Numerics numerics) {
  // Without -w, some drivers print their warnings on the program's stderr.
  return fmt::format(
      "-cl-std=CL1.2 -w{}{}",
      numerics.arithmetic == Arithmetic::R700 ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
      numerics.device_flushes ? " -cl-denorms-are-zero" : "");
}

} // namespace brooksim::opencl
