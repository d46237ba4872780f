// The HD 4870's figures are from a published record of one. Those of the other cards are from
// their listings, and docs/cal.md says which are inferred.
#include "sdk/cal/targets.h"

#include "sdk/cal/error.h"
#include "sim/cost/compile.h"
#include "sim/cost/estimate.h"
#include "sim/cost/passes/allocate_registers.h"

#include <algorithm>
#include <array>

namespace brooksim::cal {
namespace {

struct Target {
  CALtarget number;
  std::string_view chip;
  CALuint memory_megahertz;
};

constexpr std::array<Target, 4> targets{{
    {CAL_TARGET_770, "rv770", 900},
    {CAL_TARGET_730, "rv730", 1000},
    {CAL_TARGET_710, "rv710", 800},
    {CAL_TARGET_670, "rv670", 1125},
}};

const Target& target_for(const Chip& chip) {
  return *std::ranges::find(targets, chip.name, &Target::chip);
}

constexpr CALuint shared_bytes = 16 * 1024;

CALboolean boolean(bool value) { return value ? CAL_TRUE : CAL_FALSE; }

} // namespace

const Chip& chip_of(unsigned target) {
  for (const Chip& chip : all_chips())
    if (target_of(chip) == (target == CAL_TARGET_7XX ? unsigned{CAL_TARGET_770} : target))
      return chip;
  fail(CAL_RESULT_NOT_SUPPORTED,
       "target {} is not simulated: there are CAL_TARGET_670, 710, 730 and 770", target);
}

CALtarget target_of(const Chip& chip) { return target_for(chip).number; }

CALdeviceattribs attributes_of(const Chip& chip) {
  const Board& board = board_of(chip);
  const CALboolean is_r700 = boolean(chip.has_groups);
  return {.target = target_of(chip),
          .localRAM = 1024,
          .uncachedRemoteRAM = 1731,
          .cachedRemoteRAM = 491,
          .engineClock = board.megahertz,
          .memoryClock = target_for(chip).memory_megahertz,
          .wavefrontSize = chip.wavefront,
          .numberOfSIMD = board.simds,
          .doublePrecision = boolean(chip.has_doubles),
          .localDataShare = is_r700,
          .globalDataShare = is_r700,
          .globalGPR = is_r700,
          .computeShader = is_r700,
          .memExport = CAL_TRUE,
          .pitch_alignment = 256,
          .surface_alignment = 256,
          .numberOfUAVs = chip.has_groups ? 1U : 0U,
          .bUAVMemExport = is_r700,
          .b3dProgramGrid = CAL_FALSE,
          .numberOfShaderEngines = 1};
}

CALfuncInfo function_info(const il::Shader& shader, const Chip& chip) {
  const auto [x, y, z] = shader.is_compute ? shader.group_size : Extent{};
  const unsigned registers = or_call_error([&] { return cost::compile(shader, chip).registers; });
  CALuint scratch = 0;
  for (const auto& [number, length] : shader.arrays)
    scratch += length;
  return {.maxScratchRegsNeeded = scratch,
          .numThreadPerGroup = x * y * z,
          .numThreadPerGroupX = x,
          .numThreadPerGroupY = y,
          .numThreadPerGroupZ = z,
          .numWavefrontPerSIMD = cost::wavefronts_in_flight(registers, board_of(chip)),
          .wavefrontSize = chip.wavefront,
          .numGPRsAvailable = cost::max_registers,
          .numGPRsUsed = registers,
          .LDSSizeAvailable = chip.has_groups ? shared_bytes : 0,
          .LDSSizeUsed = x * y * z * shader.shared.words_per_thread * 4};
}

void get_version(CALuint* major, CALuint* minor, CALuint* imp) {
  required(major, "major") = 1;
  required(minor, "minor") = 4;
  required(imp, "imp") = 1734;
}

} // namespace brooksim::cal
