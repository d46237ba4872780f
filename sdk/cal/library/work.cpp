// Runs and copies. Each is done when its call returns, so an event is only a number.

#include "sdk/cal/library/driver.h"

namespace brooksim::cal {
namespace {

Allocation& allocation_of(Driver& driver, CommandContext& context, CALmem mem) {
  return driver.resources[context.mems[mem]].allocation;
}

/// Does `work` in the context, and gives its event.
template <class Work>
CALresult submit(const char* function, CALevent* event, CALcontext context, const Work& work) {
  return driver_call(function, [&](Driver& driver) {
    CALevent& result = cleared(event, "event");
    work(driver, driver.contexts[context]);
    result = ++driver.last_event;
  });
}

/// As submit(), for a run. The tools hear of one that is refused.
template <class Work>
CALresult submit_run(const char* function, CALevent* event, CALcontext context, const Work& work) {
  return submit(function, event, context, [&](Driver& driver, CommandContext& user) {
    try {
      work(driver, user);
    } catch (const CallError& error) {
      driver.session.device().skip(
          {"main",
           {.message = fmt::format("{} runs nothing: {}", function, error.what()),
            .hint = "test the result of each call; calGetErrorString() gives this text"}});
      throw;
    }
  });
}

void run_module(Driver& driver, CommandContext& context, const LoadedModule& module,
                const Grid& grid) {
  BoundAllocations bound;
  for (const auto& [binding, mem] : module.bound)
    if (context.mems.all.contains(mem)) // It is 0 if unbound, and may have been released since.
      bound[binding] = &allocation_of(driver, context, mem);
  module.shader->run(bound, grid);
}

void run_grid(Driver& driver, CommandContext& context, const CALprogramGrid& grid) {
  const LoadedModule& module = context.modules[context.funcs[grid.func]];
  const il::Shader& shader = module.shader->shader();
  if (!shader.is_compute)
    fail(CAL_RESULT_ERROR, "this is a pixel shader, which calCtxRunProgram runs");
  const auto [x, y, z] = shader.group_size;
  if (const auto [width, height, depth] = grid.gridBlock; width != x || height != y || depth != z)
    fail(CAL_RESULT_ERROR, "gridBlock is {}x{}x{}, but the shader declares groups of {}x{}x{}",
         width, height, depth, x, y, z);
  const auto [width, height, depth] = grid.gridSize;
  run_module(driver, context, module, {.groups = {width, height, depth}});
}

void copy_resource(Device& device, Allocation& from, Allocation& to) {
  const Allocation::Description &source = from.description(), &target = to.description();
  if (source.format != target.format)
    fail(CAL_RESULT_ERROR, "the two resources differ in format");
  const Extent extent = source.shape.extent(), room = target.shape.extent();
  if (extent[0] > room[0] || extent[1] > room[1])
    fail(CAL_RESULT_ERROR, "the source is {}, and the destination only {}", to_string(source.shape),
         to_string(target.shape));
  if (from.is_mapped() || to.is_mapped())
    fail(CAL_RESULT_ERROR, "the {} is still mapped", from.is_mapped() ? "source" : "destination");
  if (&from == &to)
    return;
  const Resource& texels = from.resource(il::View::Texels);
  device.copy(texels, {.extent = extent}, to.resource(il::View::Texels), {.extent = extent}, {});
  to.written(il::View::Texels);
}

void require_event(Driver& driver, CALcontext context, CALevent event) {
  driver.contexts[context];
  if (event == 0 || event > driver.last_event)
    fail(CAL_RESULT_BAD_HANDLE, "{} is not an event", event);
}

} // namespace

CALresult wait_for_events(CALcontext context, CALevent* events, CALuint count, CALuint /*flags*/) {
  return driver_call("calCtxWaitForEvents", [&](Driver& driver) {
    for (const CALevent event : std::span(&required(events, "events"), count))
      require_event(driver, context, event);
  });
}

} // namespace brooksim::cal

using namespace brooksim::cal;

CALresult calCtxRunProgram(CALevent* event, CALcontext context, CALfunc func,
                           const CALdomain* domain) {
  return submit_run(__func__, event, context, [&](Driver& driver, CommandContext& user) {
    const LoadedModule& module = user.modules[user.funcs[func]];
    if (module.shader->shader().is_compute)
      fail(CAL_RESULT_ERROR, "this is a compute shader, which calCtxRunProgramGrid runs");
    const auto [x, y, width, height] = required(domain, "domain");
    run_module(driver, user, module, {.pixels = {{x, y, 0}, {width, height, 1}}});
  });
}

CALresult calCtxRunProgramGrid(CALevent* event, CALcontext context, CALprogramGrid* grid) {
  return submit_run(__func__, event, context, [&](Driver& driver, CommandContext& user) {
    run_grid(driver, user, required(grid, "grid"));
  });
}

CALresult calCtxRunProgramGridArray(CALevent* event, CALcontext context,
                                    CALprogramGridArray* grids) {
  return submit_run(__func__, event, context, [&](Driver& driver, CommandContext& user) {
    const CALprogramGridArray& array = required(grids, "grids");
    for (const CALprogramGrid& grid : std::span(&required(array.gridArray, "gridArray"), array.num))
      run_grid(driver, user, grid);
  });
}

CALresult calMemCopy(CALevent* event, CALcontext context, CALmem source, CALmem destination,
                     CALuint /*flags*/) {
  return submit(__func__, event, context, [&](Driver& driver, CommandContext& user) {
    if (!user.mems.all.contains(source) || !user.mems.all.contains(destination))
      fail(CAL_RESULT_ERROR, "the {} is not a mem of this context",
           user.mems.all.contains(source) ? "destination" : "source");
    copy_resource(driver.session.device(), allocation_of(driver, user, source),
                  allocation_of(driver, user, destination));
  });
}

CALresult calCtxIsEventDone(CALcontext context, CALevent event) {
  return driver_call(__func__, [&](Driver& driver) { require_event(driver, context, event); });
}

CALresult calCtxFlush(CALcontext context) {
  return driver_call(__func__, [&](Driver& driver) { driver.contexts[context]; });
}
