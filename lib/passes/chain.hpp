// A problem as a chain of links, an axis each, any run of which can be one task.
//
// The first link reads the input and the last writes the output. Between them the data is complex,
// in working precision, and transformed in place: in the output if that can hold it, and otherwise
// in the stash, a part of the batch at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lib/passes/batch.hpp"
#include "lib/passes/recipe.hpp"
#include "lib/passes/task.hpp"
#include "lib/problem/validate.hpp"

namespace kilnfft::detail {

class Chain {
 public:
  Chain(const CheckedProblem& problem, EndOptions options);
  Chain(const CheckedProblem& problem, const Strategy& strategy);

  [[nodiscard]] std::size_t size() const { return links_.size(); }
  [[nodiscard]] Task task(std::size_t first, std::size_t count = 1) const;
  [[nodiscard]] std::vector<Task> tasks(const Recipes& recipes) const;

  // Unless one task does all the links: how the batch is cut, the chain of each part, and the
  // stash that such a chain needs.
  [[nodiscard]] std::vector<Part> parts(const DeviceDescription& device) const;
  [[nodiscard]] Chain of_part(const Part& part, const Part& largest) const;
  [[nodiscard]] Chain of_first_part(const DeviceDescription& device) const;
  [[nodiscard]] std::int64_t stash_bytes() const;

 private:
  struct Link {
    std::size_t axis = 0;
    std::int64_t length = 1;  // of its complex transform
    bool pairs = false;
    bool is_only_pairing = false;
  };

  Chain(Problem problem, EndOptions options, double rounds, std::int64_t stashed_members);

  void add_links();
  void lay_out_middle();
  // Of a task that `starts` the chain, `ends` it, or does both or neither.
  [[nodiscard]] Task homes_of(bool starts, bool ends) const;

  [[nodiscard]] std::int64_t member_bytes() const;
  [[nodiscard]] std::size_t real_axis() const { return problem_.axes.size() - 1; }

  Problem problem_;
  EndOptions options_;
  double rounds_;                 // how many such parts make up the batch
  std::int64_t stashed_members_;  // that the workspace has room for, in the largest part
  std::vector<Link> links_;
  std::vector<Dimension> dimensions_;  // axes and then loops, with the lengths of the complex side
  Home middle_ = Home::output;
  std::vector<std::int64_t> middle_strides_;
};

}  // namespace kilnfft::detail
