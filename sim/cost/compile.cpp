#include "sim/cost/compile.h"

#include "sim/cost/passes/allocate_registers.h"
#include "sim/cost/passes/classify_reuse.h"
#include "sim/cost/passes/coalesce.h"
#include "sim/cost/passes/group_operands.h"
#include "sim/cost/passes/remove_dead_code.h"
#include "sim/cost/passes/schedule.h"
#include "sim/cost/select/select.h"

#include <set>

namespace brooksim::cost {

Code compile(const il::Shader& shader, const Chip& chip) {
  Code code = select_instructions(shader);
  remove_dead_code(code);
  classify_reuse(code);
  coalesce(code);
  group_operands(code);
  schedule(code, chip);
  allocate_registers(code);
  return code;
}

/// An export stays only if a jump may depend on reading it back.
Code compile_control_flow(const il::Shader& shader) {
  const Code whole = select_instructions(shader);
  for (std::set<Space> read_back;;) {
    Code code = whole;
    for (Block& block : code.blocks)
      std::erase_if(block.instructions, [&](const Instruction& instruction) {
        return instruction.unit() == Unit::Export &&
               !read_back.contains(describe(instruction.opcode).space);
      });
    remove_dead_code(code);
    const std::size_t before = read_back.size();
    for_each_instruction(code, [&](const Instruction& instruction) {
      if (const Space space = describe(instruction.opcode).space; space != Space::None)
        read_back.insert(space);
    });
    if (read_back.size() == before) {
      coalesce(code);
      return code;
    }
  }
}

} // namespace brooksim::cost
