#include "grammar/il/shader.h"

#include "base/match.h"
#include "grammar/brook/input_limits.h"
#include "grammar/il/checker.h"
#include "grammar/il/parse.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <set>

namespace brooksim::il {
namespace {

constexpr std::uint32_t max_shared_words = 4096;

bool is_macro_bracket(const Command& command) {
  return command.name == "mdef" || command.name == "mend";
}

} // namespace

Shader compile_shader(SourceFile source, const Features& features) {
  Shader shader{.source = std::make_unique<SourceFile>(std::move(source))};
  Checker(shader, features).run();
  return shader;
}

void Checker::run() {
  Location last_line{shader_.source.get()};
  try {
    if (shader_.source->text.size() > max_source_bytes)
      reject(last_line, fmt::format("the shader is larger than {} MiB", max_source_bytes >> 20));
    Scanner scanner(*shader_.source);
    LineParser parser;
    while (!has_ended_) {
      const std::vector<Token>& tokens = scanner.next_line();
      if (tokens.empty())
        return finish(last_line);
      last_line = tokens.front().location;
      try {
        check(parser.parse(tokens));
      } catch (Rejection& rejection) {
        complain(std::move(rejection.diagnostic));
      }
    }
    if (shader_.diagnostics.empty())
      finish(last_line);
  } catch (Rejection& rejection) {
    complain(std::move(rejection.diagnostic));
  }
}

void Checker::check(const syntax::Line& line) {
  spend(line);
  const Command command = identify(line);
  if (recording_ && !is_macro_bracket(command))
    return recording_->body.push_back(line);
  if (!shader_.location.file && !is_macro_bracket(command) && !command.name.starts_with("il_")) {
    has_ended_ = true;
    reject(line.location, fmt::format("'{}' comes before the shader's first line", command.name),
           "start with il_ps_2_0 for a pixel shader, or il_cs_2_0 for a compute shader");
  }
  match(
      command.meaning,
      [&](const OpcodeInfo* info) { append({instruction(command, *info), line.location}); },
      [&](Declaration declaration) { declare(command, declaration); },
      [&](Steering steering) { steer(command, steering); });
}

void Checker::complain(Diagnostic diagnostic) {
  if (shader_.diagnostics.size() == max_errors)
    return;
  if (scopes_.size() > 1)
    diagnostic.notes.push_back({scopes_.back().call_site, "in the macro that is called here"});
  shader_.diagnostics.push_back(std::move(diagnostic));
  has_ended_ |= shader_.diagnostics.size() == max_errors;
}

void Checker::spend(const syntax::Line& line) {
  tokens_ += line.tokens;
  if (tokens_ <= max_tokens)
    return;
  has_ended_ = true;
  reject(line.location,
         fmt::format("with its macros expanded, the shader has more than {} tokens", max_tokens));
}

/// What can be checked only when all has been read.
void Checker::finish(Location last_line) {
  if (recording_)
    reject(recording_->location, "this macro has no 'mend'");
  if (!shader_.location.file)
    reject(last_line, "there is no shader here", "one starts with il_ps_2_0 or il_cs_2_0");
  if (!has_ended_) {
    end_routine();
    reject(last_line, "the shader has no 'end'", "add it as the last line");
  }
  for (const auto& [function, location] : calls_)
    if (!shader_.functions.contains(function))
      complain({Severity::Error, location, fmt::format("there is no 'func {}'", function)});
  if (shader_.is_compute && !has_group_size_)
    reject(shader_.location, "a compute shader must declare the size of its groups",
           "add a line such as: dcl_num_thread_per_group 64");
  const std::size_t shared_words = volume(shader_.group_size) * shader_.shared.words_per_thread;
  if (shared_words > max_shared_words)
    reject(shader_.shared.location,
           fmt::format("a group needs {} words of shared memory, and the chip has {}", shared_words,
                       max_shared_words),
           "give each thread fewer words, or each group fewer threads");
  if (shader_.global && shader_.uav)
    reject(shader_.global->location, "an R700 cannot use g[] and a UAV in one shader");
}

void Checker::require_feature(bool is_present, Location location, std::string_view what) const {
  if (!is_present)
    reject(location, fmt::format("the {} has no {}", features_.chip, what), "try --chip rv770");
}

void Checker::require_stage(bool is_compute, Location location, std::string_view what) const {
  if (shader_.is_compute != is_compute)
    reject(location,
           fmt::format("'{}' is only for {} shaders", what, is_compute ? "compute" : "pixel"),
           fmt::format("those start with {}", is_compute ? "il_cs_2_0" : "il_ps_2_0"));
}

std::size_t for_each_instruction(const Shader& shader, const Block& block,
                                 const std::function<void(const Instruction&)>& visit) {
  std::size_t statements = 0;
  std::set<std::uint32_t> called;
  for (std::vector pending{&block}; !pending.empty();) {
    const Block& next = *pending.back();
    pending.pop_back();
    statements += next.size();
    for (const Statement& statement : next)
      match(
          statement.node, [&](const Instruction& node) { visit(node); },
          [&](const If& node) {
            pending.insert(pending.end(), {&node.then_block, &node.else_block});
          },
          [&](const Loop& node) { pending.push_back(&node.body); },
          [&](const Switch& node) {
            for (const Case& one : node.cases)
              pending.push_back(&one.body);
          },
          [&](const Call& node) {
            if (called.insert(node.function).second)
              pending.push_back(&shader.functions.at(node.function));
          },
          [](Jump) {});
  }
  return statements;
}

} // namespace brooksim::il
