// A batch over several GPUs: each transforms whole members, and none sends anything.
#include <algorithm>

#include "lib/plan/plan_maker.hpp"
#include "lib/problem/arrays.hpp"
#include "lib/spread/spread_plan.hpp"

namespace kilnfft::spread {
namespace {

class SpreadBatch final : public SpreadPlan {
 public:
  SpreadBatch(const Problem& problem, std::span<detail::Device* const> devices)
      : SpreadPlan(devices),
        problem_(problem),
        shares_(even_shares(problem.loops.front().length, devices.size())) {
    description_ =
        to_string(problem) + ", by members over " + std::to_string(devices.size()) + " GPUs\n";
    for (std::size_t gpu = 0; gpu < devices.size(); ++gpu) {
      std::vector<Problem> problems;
      for (const Placement placement : {Placement::out_of_place, Placement::in_place}) {
        for (const Kind kind : detail::directions_of(problem.kind))
          problems.push_back(part(shares_[gpu].size(), kind, placement));
      }
      plans_.push_back(make_plans(gpu, problems, 0));
    }
  }

  [[nodiscard]] std::vector<std::size_t> bytes_for(SubFormat format) const override {
    return most_bytes({&format, 1});
  }

 private:
  [[nodiscard]] Problem part(std::int64_t members, Kind kind, Placement placement) const {
    std::vector<std::int64_t> lengths(problem_.axes.size());
    std::ranges::transform(problem_.axes, lengths.begin(), &Dimension::length);
    Problem made = Problem::packed(lengths, members, problem_.precision, kind, placement);
    made.scale = problem_.scale;
    return made;
  }

  // In place, a member takes the room of its complex side. A batch is never shuffled, though CuPy
  // labels it so.
  [[nodiscard]] std::int64_t member_bytes(SubFormat format) const {
    const Problem one = part(1, problem_.kind, Placement::out_of_place);
    const std::int64_t input = detail::input_array(one).span().end;
    const std::int64_t output = detail::output_array(one).span().end;
    if (format == SubFormat::input) return input;
    return format == SubFormat::output ? output : std::max(input, output);
  }

  [[nodiscard]] Distribution distribution(SubFormat format, SubFormat /*other*/) const override {
    return Distribution::by_rows({problem_.loops.front().length, 1, member_bytes(format)}, shares_);
  }

  [[nodiscard]] SubFormat result_of(Kind /*kind*/, SubFormat input, SubFormat output,
                                    bool is_in_place) const override {
    if (member_bytes(input) != member_bytes(is_in_place ? SubFormat::in_place : SubFormat::input) ||
        member_bytes(output) !=
            member_bytes(is_in_place ? SubFormat::in_place : SubFormat::output)) {
      throw Unsupported(
          "a real batch goes from the input format to the output one, or stays in the in-place "
          "one");
    }
    return output;
  }

  void enqueue(Kind kind, Spread input, Spread output, std::span<void* const> work) override {
    for (std::size_t gpu = 0; gpu < team_.size(); ++gpu) {
      const bool is_in_place = input.data[gpu] == output.data[gpu];
      for (const Plan& plan : plans_[gpu]) {
        if (plan.problem().kind == kind &&
            (plan.problem().placement == Placement::in_place) == is_in_place) {
          run(gpu, plan, input.data[gpu], output.data[gpu], work);
        }
      }
    }
  }

  Problem problem_;
  std::vector<Range> shares_;
  std::vector<std::vector<Plan>> plans_;  // by GPU
};

}  // namespace

std::unique_ptr<SpreadPlan> spread_batch(const Problem& problem,
                                         std::span<detail::Device* const> devices) {
  return std::make_unique<SpreadBatch>(problem, devices);
}

}  // namespace kilnfft::spread
