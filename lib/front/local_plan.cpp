#include "lib/front/local_plan.hpp"

#include <algorithm>

#include "lib/cost_models.hpp"
#include "lib/itinerary.hpp"
#include "lib/plan_family.hpp"
#include "lib/planner.hpp"
#include "lib/validate.hpp"

namespace kilnfft::front {
namespace {

constexpr Placement placements[] = {Placement::out_of_place, Placement::in_place};

// Empty if the layout is sound.
std::string refusal_of(const Problem& problem) {
  try {
    detail::normalised(problem);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

// As in cuFFT, a layout is not refused until it is run, since it may suit the other placement.
LocalPlan::LocalPlan(const Request& request, double scale, detail::Device& device) {
  std::vector<Problem> problems;
  for (const Placement placement : placements) {
    std::string& refusal = refusals_[static_cast<int>(placement)];
    refusal = refusal_of(request.problem(request.type().kind, placement, scale));
    for (const Kind kind : detail::directions_of(request.type().kind)) {
      if (refusal.empty()) problems.push_back(request.problem(kind, placement, scale));
    }
  }
  plans_ = detail::PlanFamily::make(problems, device);
  for (const Plan& plan : plans_) work_bytes_ = std::max(work_bytes_, plan.workspace_bytes());
}

std::size_t LocalPlan::estimate_work_bytes(const Request& request,
                                           const detail::DeviceDescription& device) {
  std::size_t bytes = 0;
  for (const Placement placement : placements) {
    const Problem problem = request.problem(request.type().kind, placement, 1);
    if (!refusal_of(problem).empty()) continue;
    const Problem sound = detail::normalised(problem);
    const detail::Strategy strategy =
        detail::choose_strategy(sound, *detail::cost_model_for(device));
    bytes = std::max(bytes, detail::make_itinerary(sound, strategy, device).workspace_bytes());
  }
  return bytes;
}

std::string LocalPlan::describe() const {
  std::string text;
  for (const Plan& plan : plans_) {
    if (plan.problem().kind != Kind::inverse) text += plan.describe();
  }
  for (const std::string& refusal : refusals_) text += refusal.empty() ? "" : refusal + "\n";
  return text;
}

void LocalPlan::execute(Kind kind, const void* input, void* output, void* work,
                        Stream stream) const {
  require(input != nullptr && output != nullptr, Code::exec_failed, "the data is a null pointer");
  const Placement placement = input == output ? Placement::in_place : Placement::out_of_place;
  const auto plan = std::ranges::find_if(plans_, [&](const Plan& each) {
    return each.problem().kind == kind && each.problem().placement == placement;
  });
  if (plan == plans_.end())
    throw Failure(Code::invalid_value, refusals_[static_cast<int>(placement)]);
  require(work != nullptr || plan->workspace_bytes() == 0, Code::no_workspace,
          "the plan has no work area");
  plan->execute(input, output, {work, work_bytes_}, stream);
}

}  // namespace kilnfft::front
