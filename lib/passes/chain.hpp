// A problem as a chain of steps, an axis each, any run of which can be one task.
//
// The first step reads the input and the last writes the output. Between them the data is complex,
// in working precision, and transformed in place: in the output if that can hold it, and otherwise
// in the stash, a part of the batch at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lib/passes/batch.hpp"
#include "lib/passes/task.hpp"

namespace kilnfft::detail {

// Whether the real axis is done as a complex one of half its length.
bool is_halved(const Problem& problem);
// Whether, besides, the real array's strides let it be read or written two samples at a time.
bool has_pairs(const Problem& problem);

class Chain {
 public:
  struct Options {
    bool moves_pairs = false;              // has_pairs(), and the pointer is aligned to match
    bool pairs_apart = false;              // the split or merge is a step of its own
    std::int64_t longest_convolution = 1;  // the length that it transforms
  };

  // The problem must be normalised.
  Chain(const Problem& problem, Options options);

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] Task task(std::size_t first, std::size_t count = 1) const;

  // Unless one task does all the steps: how the batch is cut, the chain of each part, and the
  // stash that such a chain needs.
  [[nodiscard]] std::vector<Part> parts(const DeviceDescription& device) const;
  [[nodiscard]] Chain of_part(const Part& part, const Part& largest) const;
  [[nodiscard]] Chain of_first_part(const DeviceDescription& device) const;
  [[nodiscard]] std::int64_t stash_bytes() const;

 private:
  struct Step {
    std::size_t axis = 0;
    std::int64_t length = 1;  // of its complex transform
    Pairing pairing = Pairing::none;
    bool is_only_pairing = false;
  };

  Chain(Problem problem, Options options, double rounds, std::int64_t stashed_members);

  void add_steps();
  void lay_out_middle();
  // Of a task that `starts` the chain, `ends` it, or does both or neither.
  [[nodiscard]] Task homes_of(bool starts, bool ends) const;
  [[nodiscard]] Conversion conversion_of(bool starts, bool ends) const;
  void convert_real_end(Conversion& conversion, std::vector<Dimension>& dimensions) const;
  [[nodiscard]] std::int64_t member_bytes() const;
  [[nodiscard]] std::size_t real_axis() const { return problem_.axes.size() - 1; }

  Problem problem_;
  Options options_;
  double rounds_;                 // how many such parts make up the batch
  std::int64_t stashed_members_;  // that the workspace has room for, in the largest part
  std::vector<Step> steps_;
  std::vector<Dimension> dimensions_;  // axes and then loops, with the lengths of the complex side
  Home middle_ = Home::output;
  std::vector<std::int64_t> middle_strides_;
};

}  // namespace kilnfft::detail
