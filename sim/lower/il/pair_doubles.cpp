#include "sim/ir/builder.h"
#include "sim/ir/walk.h"
#include "sim/lower/il/variables.h"

#include <map>

namespace brooksim::il {
namespace {

using core::index;
using core::Op;

class DoublePairer {
public:
  DoublePairer(core::Kernel& kernel, const std::vector<std::uint32_t>& words)
      : kernel_(kernel), builder_(kernel), words_(words), halves_(words.size()) {}

  void run() {
    survey(kernel_.body);
    bool has_pairs = false;
    for (std::size_t low = 0; low < halves_.size(); ++low)
      if (words_[low] % 2 == 0 && double_of(core::Variable(low))) {
        core::VariableInfo& info = kernel_.variables[low];
        info.scalar = Scalar::Double;
        info.name += kernel_.variables[index(*halves_[low].partner)].name.back();
        has_pairs = true;
      }
    if (has_pairs)
      kernel_.body = rewrite(std::move(kernel_.body));
  }

private:
  struct Half {
    std::optional<core::Variable> partner;
    bool is_written_otherwise = false;
    bool holds_double = false;
  };

  /// The variable of the low half stands for the pair.
  std::optional<core::Variable> double_of(core::Variable variable) const {
    const Half& half = halves_[index(variable)];
    if (!half.partner || half.is_written_otherwise)
      return std::nullopt;
    const Half& other = halves_[index(*half.partner)];
    if (other.is_written_otherwise || !(half.holds_double || other.holds_double))
      return std::nullopt;
    return words_[index(variable)] % 2 == 0 ? variable : *half.partner;
  }

  void survey(const core::Block& block) {
    for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
      core::for_each_block(*stmt, [&](const core::Block& inner) { survey(inner); });
      if (const auto* let = std::get_if<core::Let>(&stmt->node))
        survey(*let);
      const auto* low = std::get_if<core::Write>(&stmt->node);
      if (!low)
        continue;
      const auto* high =
          stmt + 1 == block.end() ? nullptr : std::get_if<core::Write>(&stmt[1].node);
      const std::uint32_t word = words_[index(low->variable)];
      if (!high || word % 2 != 0 || words_[index(high->variable)] != word + 1 ||
          kernel_.variables[index(low->variable)].name.empty()) {
        halves_[index(low->variable)].is_written_otherwise = true;
        continue;
      }
      meet(low->variable, high->variable);
      meet(high->variable, low->variable);
      halves_[index(low->variable)].holds_double |= wholes_.contains({low->value, Op::LowWord});
      ++stmt;
    }
  }

  void survey(const core::Let& let) {
    if (const auto* read = std::get_if<core::Read>(&let.definition))
      reads_.emplace(let.result, read->variable);
    const auto* apply = std::get_if<core::Apply>(&let.definition);
    if (apply && (apply->op == Op::LowWord || apply->op == Op::HighWord))
      wholes_[{let.result, apply->op}] = apply->operands[0];
    if (apply && apply->op == Op::FromWords && reads_.contains(apply->operands[0]))
      halves_[index(reads_.at(apply->operands[0]))].holds_double = true;
  }

  void meet(core::Variable variable, core::Variable partner) {
    Half& half = halves_[index(variable)];
    half.is_written_otherwise |= half.partner && half.partner != partner;
    half.partner = partner;
  }

  std::optional<core::Value> whole_of(core::Value low, core::Value high) const {
    const auto first = wholes_.find({low, Op::LowWord}),
               second = wholes_.find({high, Op::HighWord});
    if (first == wholes_.end() || second == wholes_.end() || first->second != second->second)
      return std::nullopt;
    return first->second;
  }

  void replace_operands(core::Stmt& stmt) const {
    core::for_each_operand(stmt, [&](core::Value& value) {
      if (const auto found = replacements_.find(value); found != replacements_.end())
        value = found->second;
    });
  }

  core::Block rewrite(core::Block block) {
    return builder_.block([&] {
      std::map<core::Variable, core::Value> fresh; // Read since the last statement with an effect.
      for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
        builder_.location = stmt->location;
        replace_operands(*stmt);
        core::for_each_block(*stmt, [&](core::Block& inner) { inner = rewrite(std::move(inner)); });
        if (auto* let = std::get_if<core::Let>(&stmt->node))
          rewrite(*let, fresh);
        else
          fresh.clear();
        if (auto* low = std::get_if<core::Write>(&stmt->node); low && double_of(low->variable)) {
          const core::Value high = std::get<core::Write>((++stmt)->node).value;
          const std::optional<core::Value> whole = whole_of(low->value, high);
          builder_.write(low->variable,
                         whole ? *whole : builder_.apply(Op::FromWords, low->value, high).value);
        } else {
          builder_.append(std::move(*stmt));
        }
      }
    });
  }

  void rewrite(core::Let& let, std::map<core::Variable, core::Value>& fresh) {
    const auto* read = std::get_if<core::Read>(&let.definition);
    if (const auto pair = read ? double_of(read->variable) : std::nullopt) {
      if (!fresh.contains(*pair))
        fresh[*pair] = builder_.read(*pair);
      let.definition =
          core::Apply{read->variable == *pair ? Op::LowWord : Op::HighWord, {fresh[*pair]}};
    }
    const auto* apply = std::get_if<core::Apply>(&let.definition);
    if (apply && (apply->op == Op::LowWord || apply->op == Op::HighWord))
      wholes_[{let.result, apply->op}] = apply->operands[0];
    if (apply && apply->op == Op::FromWords)
      if (const std::optional<core::Value> whole = whole_of(apply->operands[0], apply->operands[1]))
        replacements_[let.result] = *whole;
  }

  core::Kernel& kernel_;
  core::Builder builder_;
  const std::vector<std::uint32_t>& words_;
  std::vector<Half> halves_; ///< By variable.
  std::map<core::Value, core::Variable> reads_;
  std::map<std::pair<core::Value, Op>, core::Value> wholes_; ///< The double that a word is half of.
  std::map<core::Value, core::Value> replacements_;
};

} // namespace

void pair_doubles(core::Kernel& kernel, const std::vector<std::uint32_t>& words) {
  DoublePairer(kernel, words).run();
}

} // namespace brooksim::il
