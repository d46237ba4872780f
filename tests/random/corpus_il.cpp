// corpus_il: each kernel of the corpus must give the same bits from source and from our IL.
//
// A program that the interpreter can run supplies the calls: the first of each kernel and
// technique, with its real data. A kernel that no such program launches gets a random call.
// Run it from the root of the repository. The programs' own output is thrown away.
#include "base/files.h"
#include "interp/host/host.h"
#include "interp/kernel/reference_engine.h"
#include "session/options.h"
#include "sim/lower/brook/limits.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/runtime_observer.h"
#include "tests/corpus/expectation.h"
#include "tests/random/round_trip.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <set>

namespace brooksim::fuzz {
namespace {

namespace fs = std::filesystem;

/// Kernels that do what docs/il.md says a shader cannot, with a piece of the failure that they must
/// give.
const std::map<std::string, std::string> beyond_il{
    {"corpus/language/parameters/struct_scatter.br: put", "one global buffer"},
    {"corpus/language/parameters/struct_scatter.br: put_fields", "one global buffer"},
    {"corpus/language/parameters/struct_scatter.br: transpose", "one global buffer"},
    {"corpus/sanitize/findings/scatter_range.br: fields", "one global buffer"},
    {"corpus/language/stanford/vout.br: count_up", "cannot push"},
    {"corpus/language/stanford/vout.br: halve_even", "cannot push"},
    {"corpus/native/stanford/stanford.br: above", "cannot push"},
    {"corpus/sanitize/correct/stanford.br: keep_large", "cannot push"},
    {"corpus/sanitize/findings/stanford.br: forget", "cannot push"},
};

struct Tally {
  unsigned real_calls = 0, random_calls = 0, failures = 0;
  std::set<std::string> excused;
};

/// Of a constant or a constant array.
CallArgument from_host(const Type& type, const void* elements, std::uint32_t count) {
  const Element element = element_of(type);
  CallArgument argument{{count}};
  for (const Element::Part& part : element.parts) {
    std::vector<std::byte>& leaf = argument.leaves.emplace_back();
    for (std::size_t i = 0; i < count; ++i) {
      const std::byte* first =
          static_cast<const std::byte*>(elements) + i * element.size + part.offset;
      leaf.insert(leaf.end(), first, first + size_of(part.leaf.type));
    }
  }
  return argument;
}

class Checker : public RuntimeObserver {
public:
  Checker(fs::path program, const Profile& profile, Tally& tally)
      : program_(std::move(program)), profile_(profile), tally_(tally) {}

  Engine& engine() { return *engine_; }

  void launching(const PassEvent& event) override {
    if (!binds_as_declared(event) ||
        !seen_.emplace(&event.source, event.technique.translated).second)
      return;
    RandomCall call{.technique = event.technique, .domain = event.launch.domain};
    for (std::size_t i = 0; i < event.streams.size(); ++i)
      call.arguments.push_back(argument(event, i));
    if (event.launch.groups > 0)
      call.domain = {.extent = {event.launch.groups * event.source.group_size, 1, 1}};
    else if (is_translated(event.first_output.shape)) // ShaderKernel can launch no less.
      call.domain = {.extent = event.first_output.shape.extent()};
    ++tally_.real_calls;
    check(event.source, call);
  }

  void check_the_rest(const Module& module) {
    const Case trial{.seed = 1, .domain = {.extent = {8, 4, 1}}, .profile = profile_};
    for (const auto& kernel : module.kernels)
      if (is_launchable(*kernel) && !seen_.contains({kernel.get(), false}) &&
          !seen_.contains({kernel.get(), true})) {
        ++tally_.random_calls;
        check(*kernel, make_call(trial, *kernel));
      }
  }

private:
  /// If not, as with a `fixed` stream or a `vout`, the launch's buffers would not suit the shader.
  static bool binds_as_declared(const PassEvent& event) {
    return std::ranges::all_of(
               event.kernel.memories,
               [&](const core::MemoryInfo& memory) {
                 return memory.access == core::Access::Shared ||
                        (!memory.is_bookkeeping &&
                         memory.format ==
                             leaves(event.source.parameters[memory.parameter]->type)[memory.leaf]
                                 .type);
               }) &&
           !event.source.pushes();
  }

  CallArgument argument(const PassEvent& event, std::size_t position) {
    const typed::Variable& parameter = *event.source.parameters[position];
    const Argument& given = event.call.arguments[position];
    if (const auto* constant = std::get_if<ConstantArgument>(&given))
      return from_host(parameter.type, constant->value, 1);
    if (const auto* array = std::get_if<ArrayArgument>(&given))
      return from_host(parameter.type, array->elements, array_length(parameter));

    CallArgument result{event.streams[position].info->shape};
    for (std::size_t i = 0; i < event.launch.buffers.size(); ++i) {
      const core::MemoryInfo& memory = event.kernel.memories[i];
      if (memory.parameter != position)
        continue;
      const Buffer& buffer = *event.launch.buffers[i];
      engine_->download(buffer, result.leaves.emplace_back(buffer.size_in_bytes()));
      if (memory.is_resized) // On the card the runtime does that, before the shader runs.
        result.shape = event.first_output.shape;
      result.leaves.back().resize(result.shape.count() * size_of(memory.format));
    }
    return result;
  }

  void check(const typed::Kernel& kernel, const RandomCall& call) {
    Profile profile = profile_;
    profile.switch_quirk(Quirk::PaddingInstances, false); // It needs the runtime.
    const std::optional<Failure> failure = round_trip(*engine_, kernel, profile, call);
    if (!failure)
      return;
    const std::string name = fmt::format("{}: {}", program_.string(), kernel.name);
    const auto excuse = beyond_il.find(name);
    if (excuse != beyond_il.end() &&
        failure->description.find(excuse->second) != std::string::npos) {
      tally_.excused.insert(name);
    } else {
      ++tally_.failures;
      fmt::print(stderr, "FAILED {}: {}\n", name, failure->description);
    }
  }

  fs::path program_;
  const Profile& profile_;
  Tally& tally_;
  std::unique_ptr<Engine> engine_ = make_reference_engine();
  std::set<std::pair<const typed::Kernel*, bool>> seen_;
};

/// Whether it ends well on one card, with nothing given to it.
bool is_plain_run(const test::Expectation& expected, const Options& options) {
  return expected.command == "run" && expected.status == 0 && expected.sources.empty() &&
         expected.arguments.empty() && expected.input.empty() && expected.environment.empty() &&
         std::ranges::count(expected.engines, "interp") > 0 && options.cards.count == 1 &&
         options.cards.vram_size == 0;
}

Options options_of(const test::Expectation& expected) {
  std::string text;
  for (auto word = expected.options.begin(); word != expected.options.end(); ++word)
    if (*word == "--host") // Only the command knows it.
      ++word;
    else
      text += ' ' + quote_option(*word);
  Options options;
  apply_options(text, options);
  return options;
}

void check_program(const fs::path& program, Tally& tally) {
  const std::optional<test::Expectation> expected = test::read_expectation(program);
  const Options options = expected ? options_of(*expected) : Options();
  if (options.timeout > 0) // Its kernel may never end.
    return;
  const Module module = compile_module(read_source(program), options.front_end());
  if (has_errors(module.diagnostics) || has_errors(check_limits(module, options.profile, true)))
    return;

  Checker checker(program, options.profile, tally);
  const HostCode host = check_host({&module, 1});
  if (expected && is_plain_run(*expected, options) && host.has_main &&
      !has_errors(host.diagnostics)) {
    Device device(checker.engine());
    Runtime runtime(device, options.profile);
    runtime.add_observer(checker);
    HostPosition position = nullptr;
    run_host(*host.program, runtime, std::array{program.string()}, position);
  }
  checker.check_the_rest(module);
}

int check_corpus() {
  std::set<fs::path> programs;
  for (const fs::path& path : fs::recursive_directory_iterator("corpus"))
    if (path.extension() == ".br")
      programs.insert(path);
  Tally tally;
  for (const fs::path& program : programs)
    check_program(program, tally);
  for (const auto& [name, excuse] : beyond_il)
    if (!tally.excused.contains(name)) {
      ++tally.failures;
      fmt::print(stderr, "FAILED {}: it no longer gives '{}'\n", name, excuse);
    }
  fmt::print(stderr, "{} calls by programs and {} random ones: {} kernels beyond IL, {} failures\n",
             tally.real_calls, tally.random_calls, tally.excused.size(), tally.failures);
  return tally.failures > 0 || tally.real_calls == 0 ? 1 : 0;
}

} // namespace
} // namespace brooksim::fuzz

int main() try {
  return std::freopen("/dev/null", "w", stdout) ? brooksim::fuzz::check_corpus() : 2;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
