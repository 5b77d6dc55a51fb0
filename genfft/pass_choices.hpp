// The schedules that one pass of a fixed kernel could have, with the model's times.
#pragma once

#include <span>
#include <vector>

#include "lib/model/cost/cost_model.hpp"

namespace genfft {

using namespace kilnfft::detail;

// Kernels are chosen for a batch that fills the GPU many times over.
inline constexpr std::int64_t batch_points = std::int64_t{1} << 26;

struct Choice {
  KernelSpec kernel;
  Demand demand;
  double microseconds = never;
};

// Its static part, for an H200.
const CostModel& model();
int registers_for(const Schedule& schedule);

// Each candidate kernel like `kernel` that does one pass like `outline`, the best first.
std::vector<Choice> pass_choices(KernelSpec kernel, const Schedule& outline,
                                 std::span<const int> lengths, const Repertoire& repertoire,
                                 const Traffic& traffic);

// Of a pass whose lanes are `neighbours` packed transforms, or columns of as many.
Traffic packed_traffic(const Schedule& outline, std::span<const int> lengths,
                       std::int64_t neighbours, Format input, Format output);

int product(std::span<const int> lengths);

}  // namespace genfft
