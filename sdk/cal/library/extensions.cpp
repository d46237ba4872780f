// The procedures that calExtGetProc hands out, and among them the counters.

#include "sdk/cal/library/driver.h"
#include "sdk/include/CAL/cal_ext_counter.h"

#include <algorithm>
#include <utility>

namespace brooksim::cal {
namespace {

CALresult create_counter(CALcounter* counter, CALcontext context, CALcountertype type) {
  return driver_call("calCtxCreateCounter", [&](Driver& driver) {
    CALcounter& result = cleared(counter, "counter");
    CommandContext& user = driver.contexts[context];
    if (number_of(type) > CAL_COUNTER_INPUT_CACHE_HIT_RATE)
      fail(CAL_RESULT_INVALID_PARAMETER, "{} is not a CALcountertype", number_of(type));
    user.counters.all[result = driver.new_handle()] = {};
  });
}

CALresult destroy_counter(CALcontext context, CALcounter counter) {
  return driver_call("calCtxDestroyCounter",
                     [&](Driver& driver) { driver.contexts[context].counters.erase(counter); });
}

CALresult begin_counter(CALcontext context, CALcounter counter) {
  return driver_call("calCtxBeginCounter", [&](Driver& driver) {
    if (std::exchange(driver.contexts[context].counters[counter], CounterState::Running) ==
        CounterState::Running)
      fail(CAL_RESULT_ALREADY, "the counter is running already");
  });
}

CALresult end_counter(CALcontext context, CALcounter counter) {
  return driver_call("calCtxEndCounter", [&](Driver& driver) {
    CounterState& state = driver.contexts[context].counters[counter];
    if (state != CounterState::Running)
      fail(CAL_RESULT_ERROR, "the counter is not running");
    state = CounterState::Ended;
  });
}

/// Neither time on the card nor its cache is simulated. So that a run repeats, the card is never
/// idle and its cache never hits.
CALresult get_counter(CALfloat* result, CALcontext context, CALcounter counter) {
  return driver_call("calCtxGetCounter", [&](Driver& driver) {
    cleared(result, "result");
    if (driver.contexts[context].counters[counter] != CounterState::Ended)
      fail(CAL_RESULT_ERROR, "the counter has not been begun and ended");
  });
}

struct Procedure {
  CALextid extension;
  std::string_view name;
  CALextproc address;
};

/// Those of the extension. Throws CallError if it has none.
std::vector<Procedure> procedures_of(CALuint extension) {
  const auto address = [](auto* function) { return reinterpret_cast<CALextproc>(function); };
  std::vector<Procedure> procedures{
      {CAL_EXT_COUNTERS, "calCtxCreateCounter", address(create_counter)},
      {CAL_EXT_COUNTERS, "calCtxDestroyCounter", address(destroy_counter)},
      {CAL_EXT_COUNTERS, "calCtxBeginCounter", address(begin_counter)},
      {CAL_EXT_COUNTERS, "calCtxEndCounter", address(end_counter)},
      {CAL_EXT_COUNTERS, "calCtxGetCounter", address(get_counter)},
      {CAL_EXT_RES_CREATE, "calResCreate1D", address(create_resource_1d)},
      {CAL_EXT_RES_CREATE, "calResCreate2D", address(create_resource_2d)},
      {CAL_EXT_COMPUTE_SHADER, "calCtxRunProgramGrid", address(calCtxRunProgramGrid)},
      {CAL_EXT_COMPUTE_SHADER, "calCtxRunProgramGridArray", address(calCtxRunProgramGridArray)},
      {CAL_EXT_COMPUTE_SHADER, "calModuleGetFuncInfo", address(calModuleGetFuncInfo)},
      {CAL_EXT_WAIT_FOR_EVENTS, "calCtxWaitForEvents", address(wait_for_events)},
  };
  std::erase_if(procedures, [&](const Procedure& each) { return each.extension != extension; });
  if (procedures.empty())
    fail(CAL_RESULT_NOT_SUPPORTED, "extension {:#x} is not supported", extension);
  return procedures;
}

} // namespace
} // namespace brooksim::cal

using namespace brooksim::cal;

CALresult calExtSupported(CALextid id) {
  return driver_call(__func__, [&](Driver&) { procedures_of(number_of(id)); });
}

CALresult calExtGetVersion(CALuint* major, CALuint* minor, CALextid id) {
  return driver_call(__func__, [&](Driver&) {
    procedures_of(number_of(id));
    required(major, "major") = 1;
    required(minor, "minor") = 0;
  });
}

CALresult calExtGetProc(CALextproc* proc, CALextid id, const CALchar* name) {
  return driver_call(__func__, [&](Driver&) {
    CALextproc& result = cleared(proc, "proc");
    const std::vector<Procedure> procedures = procedures_of(number_of(id));
    const auto found =
        std::ranges::find(procedures, std::string_view(&required(name, "name")), &Procedure::name);
    if (found == procedures.end())
      fail(CAL_RESULT_NOT_SUPPORTED, "extension {:#x} has no '{}'", number_of(id), name);
    result = found->address;
  });
}
