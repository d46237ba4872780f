#include "bench/hosts.h"

#include "base/files.h"
#include "base/match.h"
#include "gpu/device.h"
#include "gpu/opencl.h"

#include <algorithm>

namespace brooksim::bench {
namespace {

OpenClDevice opencl_cpu() {
  const std::vector<OpenClDevice> devices = opencl_devices();
  return choose_device(devices, "cpu");
}

std::size_t bytes_in(const Array& array) { return array.scalars.size() * sizeof(float); }

} // namespace

BrookHost::BrookHost(const std::filesystem::path& file, const Options& options)
    : module_(compile_module(read_source(file), options.front_end())), session_(options) {
  for (const Diagnostic& diagnostic : module_.diagnostics)
    report(diagnostic);
  if (has_errors(module_.diagnostics))
    throw Error("cannot compile " + file.string());
  for (const auto& kernel : module_.kernels)
    kernels_[kernel->name] = &session_.runtime().load(*kernel);
}

void BrookHost::run(const std::string& kernel, const Parameters& parameters) {
  std::vector<Argument> arguments;
  arguments.reserve(parameters.size());
  for (const Parameter& parameter : parameters)
    arguments.push_back(match(
        parameter, [&](const Array* array) -> Argument { return &stream_of(*array); },
        [](const auto& number) -> Argument { return ConstantArgument{&number}; }));
  session_.runtime().call(*kernels_.at(kernel), {.arguments = arguments});
}

std::vector<float> BrookHost::fetch(const Array& array) {
  std::vector<float> scalars(array.scalars.size());
  stream_of(array).write(scalars.data());
  return scalars;
}

const Stream& BrookHost::stream_of(const Array& array) {
  Stream& stream = streams_[&array];
  if (!stream.valid()) {
    stream = session_.runtime().create({element_of(array.format), array.shape});
    if (array.is_input)
      stream.read(array.scalars.data());
  }
  return stream;
}

struct OpenClHost::Handles {
  cl_mem buffer_of(const Array& array) {
    opencl::Owned<cl_mem>& buffer = buffers[&array];
    if (!buffer) {
      buffer.reset(
          opencl::create_buffer(context.get(), CL_MEM_READ_WRITE, bytes_in(array), nullptr));
      if (array.is_input)
        opencl::write_buffer(queue.get(), buffer.get(), CL_TRUE, 0, bytes_in(array),
                             array.scalars.data(), 0, nullptr, nullptr);
    }
    return buffer.get();
  }

  opencl::Owned<cl_context> context;
  opencl::Owned<cl_command_queue> queue;
  opencl::Owned<cl_program> program;
  std::map<std::string, opencl::Owned<cl_kernel>> kernels;
  std::map<const Array*, opencl::Owned<cl_mem>> buffers;
};

OpenClHost::OpenClHost(const std::filesystem::path& file) : handles_(std::make_unique<Handles>()) {
  cl_device_id device = opencl_cpu().id;
  auto& [context, queue, program, kernels, buffers] = *handles_;
  context.reset(opencl::create_context(nullptr, 1, &device, nullptr, nullptr));
  queue.reset(opencl::create_queue(context.get(), device, 0));
  const std::string source = read_file(file);
  const char* text = source.c_str();
  program.reset(opencl::create_program(context.get(), 1, &text, nullptr));
  if (opencl::build_program.unchecked()(program.get(), 1, &device, "-w", nullptr, nullptr) != 0)
    throw Error("cannot compile " + file.string() + ": " +
                opencl::ask<std::string>(opencl::get_build_info, program.get(), device,
                                         CL_PROGRAM_BUILD_LOG));
}

OpenClHost::~OpenClHost() = default;

void OpenClHost::run(const std::string& kernel, const Sizes& items, const Parameters& parameters,
                     const Sizes& group) {
  opencl::Owned<cl_kernel>& handle = handles_->kernels[kernel];
  if (!handle)
    handle.reset(opencl::create_kernel(handles_->program.get(), kernel.c_str()));
  for (cl_uint i = 0; i < parameters.size(); ++i)
    match(
        parameters[i],
        [&](const Array* array) {
          cl_mem buffer = handles_->buffer_of(*array);
          opencl::set_argument(handle.get(), i, sizeof(cl_mem), &buffer);
        },
        [&](const auto& number) { opencl::set_argument(handle.get(), i, sizeof number, &number); });
  opencl::run_kernel(handles_->queue.get(), handle.get(), items.size(), nullptr, items.data(),
                     group.empty() ? nullptr : group.data(), 0, nullptr, nullptr);
}

void OpenClHost::finish() { opencl::finish(handles_->queue.get()); }

std::vector<float> OpenClHost::fetch(const Array& array) {
  std::vector<float> scalars(array.scalars.size());
  opencl::read_buffer(handles_->queue.get(), handles_->buffer_of(array), CL_TRUE, 0,
                      bytes_in(array), scalars.data(), 0, nullptr, nullptr);
  return scalars;
}

std::string OpenClHost::describe_device() { return to_string(opencl_cpu()); }

} // namespace brooksim::bench
