// Contexts, their modules, and the binding of resources to a module's names.

#include "sdk/cal/images.h"
#include "sdk/cal/library/driver.h"
#include "sdk/cal/targets.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace brooksim::cal {

void destroy_context(Driver& driver, CALcontext context) {
  for (const auto& [mem, resource] : driver.contexts[context].mems.all)
    --driver.resources[resource].mems;
  driver.contexts.erase(context);
}

} // namespace brooksim::cal

using namespace brooksim::cal;

CALresult calCtxCreate(CALcontext* context, CALdevice device) {
  return driver_call(__func__, [&](Driver& driver) {
    CALcontext& result = cleared(context, "context");
    driver.devices[device];
    driver.contexts.all.emplace(result = driver.new_handle(), CommandContext{device});
  });
}

CALresult calCtxDestroy(CALcontext context) {
  return driver_call(__func__, [&](Driver& driver) { destroy_context(driver, context); });
}

CALresult calCtxGetMem(CALmem* mem, CALcontext context, CALresource resource) {
  return driver_call(__func__, [&](Driver& driver) {
    CALmem& result = cleared(mem, "mem");
    CommandContext& user = driver.contexts[context];
    OwnedResource& owned = driver.resources[resource];
    if (owned.owner != user.device &&
        owned.allocation.description().place == Allocation::Place::Local)
      fail(CAL_RESULT_ERROR, "the resource is in the memory of another device");
    ++owned.mems;
    user.mems.all[result = driver.new_handle()] = resource;
  });
}

CALresult calCtxReleaseMem(CALcontext context, CALmem mem) {
  return driver_call(__func__, [&](Driver& driver) {
    CommandContext& user = driver.contexts[context];
    --driver.resources[user.mems[mem]].mems;
    user.mems.erase(mem);
  });
}

CALresult calCtxSetMem(CALcontext context, CALname name, CALmem mem) {
  return driver_call(__func__, [&](Driver& driver) {
    CommandContext& user = driver.contexts[context];
    const auto [module, binding] = user.names[name];
    if (mem != 0)
      user.mems[mem];
    user.modules[module].bound[binding] = mem;
  });
}

CALresult calImageRead(CALimage* image, const CALvoid* buffer, CALuint size) {
  return driver_call(__func__, [&](Driver&) {
    CALimage& result = cleared(image, "image");
    result = decode_image({&required(static_cast<const char*>(buffer), "buffer"), size});
  });
}

CALresult calImageFree(CALimage image) {
  return driver_call(__func__, [&](Driver&) { free_image(image); });
}

CALresult calModuleLoad(CALmodule* module, CALcontext context, CALimage image) {
  return driver_call(__func__, [&](Driver& driver) {
    CALmodule& result = cleared(module, "module");
    CommandContext& user = driver.contexts[context];
    const brooksim::Chip& chip = driver.session.options().profile.chip;
    const std::vector<TargetShader> shaders = shaders_of(image);
    const auto code = std::ranges::find(shaders, target_of(chip), &TargetShader::target);
    if (code == shaders.end())
      fail(CAL_RESULT_ERROR, "the image has no code for the {}; --chip chooses another", chip.name);

    result = driver.new_handle();
    LoadedShader& shader =
        driver.shaders.try_emplace(code->shader, *code->shader, driver.session).first->second;
    LoadedModule& loaded = user.modules.all[result] = {&shader, driver.new_handle()};
    user.funcs.all[loaded.main] = result;
    for (const brooksim::Binding binding : shader.names())
      user.names.all[loaded.names[binding] = driver.new_handle()] = {result, binding};
  });
}

CALresult calModuleUnload(CALcontext context, CALmodule module) {
  return driver_call(__func__, [&](Driver& driver) {
    CommandContext& user = driver.contexts[context];
    user.funcs.erase(user.modules[module].main);
    for (const auto& [binding, name] : user.modules[module].names)
      user.names.erase(name);
    user.modules.erase(module);
  });
}

CALresult calModuleGetEntry(CALfunc* func, CALcontext context, CALmodule module,
                            const CALchar* entry) {
  return driver_call(__func__, [&](Driver& driver) {
    CALfunc& result = cleared(func, "func");
    const LoadedModule& loaded = driver.contexts[context].modules[module];
    if (std::string_view(&required(entry, "entry")) != "main")
      fail(CAL_RESULT_ERROR, "the module has no entry '{}': its only one is 'main'", entry);
    result = loaded.main;
  });
}

CALresult calModuleGetName(CALname* name, CALcontext context, CALmodule module,
                           const CALchar* variable) {
  return driver_call(__func__, [&](Driver& driver) {
    CALname& result = cleared(name, "name");
    required(variable, "variable");
    std::vector<std::string> known;
    for (const auto& [binding, handle] : driver.contexts[context].modules[module].names)
      if (known.emplace_back(to_string(binding)) == variable)
        result = handle;
    if (result == 0)
      fail(CAL_RESULT_ERROR, "the module has no '{}': its names are {}", variable,
           fmt::join(known, ", "));
  });
}

CALresult calModuleGetFuncInfo(CALfuncInfo* info, CALcontext context, CALmodule module,
                               CALfunc func) {
  return driver_call(__func__, [&](Driver& driver) {
    required(info, "info");
    const LoadedModule& loaded = driver.contexts[context].modules[module];
    if (func != loaded.main)
      fail(CAL_RESULT_BAD_HANDLE, "{} is not the handle of this module's func", func);
    *info = function_info(loaded.shader->shader(), driver.session.options().profile.chip);
  });
}
