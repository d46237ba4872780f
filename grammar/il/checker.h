// Checks IL line by line, and builds its tree. Its methods lie in one file for each heading below.
// They throw Rejection, which costs only that line.
#pragma once

#include "grammar/il/keywords.h"
#include "grammar/il/shader.h"

#include <set>
#include <unordered_map>

namespace brooksim::il {

class Checker {
public:
  Checker(Shader& shader, const Features& features) : shader_(shader), features_(features) {}

  // shader.cpp

  /// Reads the whole of the shader's source.
  void run();

private:
  /// An `if`, `whileloop` or `switch` whose end has not come.
  struct Open {
    Statement statement;
    bool has_else = false;
    std::set<std::optional<std::uint32_t>> labels; ///< Of a switch.
  };

  struct Macro {
    Location location;
    std::uint32_t outputs = 0, inputs = 0;
    std::vector<syntax::Line> body;
  };

  /// The registers of the shader, or of one expansion of a macro.
  struct Scope {
    const Macro* macro = nullptr;
    std::string prefix; ///< Of its registers' names.
    Location call_site;
    std::unordered_map<std::uint32_t, std::uint32_t> temporaries; ///< By N.
    std::unordered_map<std::uint32_t, Places<std::uint32_t>> literals;
    std::uint32_t first_output = 0, first_input = 0; ///< Among the shader's temporaries.
  };

  void check(const syntax::Line& line);
  void complain(Diagnostic diagnostic);
  void spend(const syntax::Line& line);
  void finish(Location last_line);
  void require_feature(bool is_present, Location location, std::string_view what) const;
  void require_stage(bool is_compute, Location location, std::string_view what) const;

  // structure.cpp
  void steer(const Command& command, Steering steering);
  void begin_shader(const Command& command, bool is_compute);
  void begin_function(const Command& command);
  void end_routine();
  template <class Node>
  Node& open(Location location);
  template <class Node>
  Open& innermost(const Command& command, std::string_view opener);
  void close();
  void add_case(const Command& command, bool is_default);
  void add_jump(const Command& command, Steering steering);
  Condition condition(const Command& command, Test test, std::size_t other_operands = 0);
  void append(Statement statement);

  // macros.cpp
  void define_macro(const Command& command);
  void expand_macro(const Command& command);

  // declarations.cpp
  void declare(const Command& command, Declaration declaration);
  void declare_literal(const Command& command);
  void declare_resource(const Command& command);
  void declare_input(const Command& command);
  void declare_output(const Command& command);
  void declare_group_size(const Command& command);
  void declare_uav(const Command& command, bool is_structured);

  // instructions.cpp
  Instruction instruction(const Command& command, const OpcodeInfo& info);
  void check_memory_access(const Command& command, const Instruction& instruction);

  // operands.cpp
  Source source(const syntax::Operand& operand, Type type);
  Destination destination(const syntax::Operand& operand);
  Register register_of(const syntax::Operand& operand);
  Register named_register(const syntax::Atom& name);
  void add_index(const syntax::Operand& operand, Register& indexed);

  Shader& shader_;
  const Features& features_;
  std::size_t tokens_ = 0;
  bool has_ended_ = false; ///< Or has given up.

  Block* routine_ = nullptr; ///< Main or a function; null between them.
  std::vector<Open> open_;
  std::vector<std::pair<std::uint32_t, Location>> calls_;

  std::map<std::uint32_t, Macro> macros_;
  Macro* recording_ = nullptr;
  std::vector<Scope> scopes_{1};

  std::set<std::uint32_t> positions_; ///< The N of each `vN` that is declared.
  bool has_group_size_ = false;
};

} // namespace brooksim::il
