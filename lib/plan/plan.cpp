// The public face: checks a call's arguments, then hands over.
#include <algorithm>
#include <cstdint>

#include "kilnfft/kilnfft.hpp"
#include "lib/gpu/cost_models.hpp"
#include "lib/plan/plan_cache.hpp"
#include "lib/problem/overlap.hpp"
#include "lib/problem/validate.hpp"

namespace kilnfft {
namespace {

using detail::PlanBody;

constexpr int workspace_alignment = 16;

// A buffer of one call.
struct Region {
  const char* name;
  const void* pointer;
  const detail::Array& array;

  [[nodiscard]] std::intptr_t address() const { return reinterpret_cast<std::intptr_t>(pointer); }
};

[[noreturn]] void refuse(const PlanBody& plan, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, to_string(plan.problem()) + ": " + cause);
}

void check_pointer(const PlanBody& plan, const Region& region, int alignment, Stream stream) {
  const auto refuse_it = [&](const std::string& fault) {
    refuse(plan, std::string("the ") + region.name + " pointer " + fault);
  };
  if (region.pointer == nullptr) refuse_it("is null");
  if (region.address() % alignment != 0) {
    refuse_it("is not aligned to " + std::to_string(alignment) + " bytes");
  }
  if (!plan.device().can_access(region.pointer, stream)) {
    refuse_it("is not in memory that the GPU can reach");
  }
}

void check_apart(const PlanBody& plan, const Region& a, const Region& b) {
  if (share_a_byte(a.array, b.array, b.address() - a.address())) {
    refuse(plan, std::string("the ") + a.name + " and the " + b.name + " overlap");
  }
}

void check_data(const PlanBody& plan, const Region& input, const Region& output, Stream stream) {
  check_pointer(plan, input, plan.input().element_bytes(), stream);
  check_pointer(plan, output, plan.output().element_bytes(), stream);
  const bool is_same = input.pointer == output.pointer;
  if (plan.problem().placement == Placement::in_place) {
    if (!is_same) refuse(plan, "the plan is in place, but the input and output pointers differ");
    return;
  }
  if (is_same)
    refuse(plan, "the plan is out of place, but the input and output pointers are equal");
  check_apart(plan, input, output);
}

void run(const PlanBody& plan, const void* input, void* output, const Workspace* workspace,
         Stream stream) {
  if (plan.output().span().empty()) return;
  const Region source{"input", input, plan.input()};
  const Region target{"output", output, plan.output()};
  check_data(plan, source, target, stream);

  Workspace checked;
  if (const std::size_t needed = plan.workspace_bytes(); workspace != nullptr && needed > 0) {
    if (workspace->bytes < needed) {
      refuse(plan, "the workspace holds " + std::to_string(workspace->bytes) +
                       " bytes, but the plan needs " + std::to_string(needed));
    }
    const detail::Array words{.is_real = true,
                              .indices = {{static_cast<std::int64_t>(needed / sizeof(float)), 1}}};
    const Region scratch{"workspace", workspace->data, words};
    check_pointer(plan, scratch, workspace_alignment, stream);
    check_apart(plan, scratch, source);
    check_apart(plan, scratch, target);
    checked = {workspace->data, needed};
  }
  plan.enqueue(static_cast<const std::byte*>(input), static_cast<std::byte*>(output), checked,
               stream);
}

}  // namespace

Plan detail::PlanMaker::make(const Problem& problem, Device& device, PlanOptions options,
                             const Plan* twin) {
  return Plan(device.caches().get<PlanCache>().find_or_make(
      problem, options, twin != nullptr ? &twin->body() : nullptr));
}

void detail::PlanMaker::prepare_if_alike(std::span<const Plan> plans) {
  const auto is_like_first = [&](const Plan& plan) {
    return is_alike(plan.body().usual().strategy(), plans.front().body().usual().strategy());
  };
  if (!plans.empty() && std::ranges::all_of(plans, is_like_first))
    plans.front().body().usual().prepare();
}

void load_cost_table(const std::string& path) {
  detail::use_cost_table(path, detail::current_device().description());
}

// An unsound problem is refused even where there is no GPU.
Plan::Plan(const Problem& problem) {
  detail::validate(problem);
  *this = detail::PlanMaker::make(problem, detail::current_device(), {});
}

Plan::Plan(std::shared_ptr<const PlanBody> body) : body_(std::move(body)) {}

void Plan::execute(const void* input, void* output, Stream stream) const {
  run(body(), input, output, nullptr, stream);
}

void Plan::execute(const void* input, void* output, Workspace workspace, Stream stream) const {
  run(body(), input, output, &workspace, stream);
}

const Problem& Plan::problem() const { return body().problem(); }
std::size_t Plan::workspace_bytes() const { return body().workspace_bytes(); }
std::string Plan::describe() const { return body().describe(); }

const PlanBody& Plan::body() const {
  if (!body_) throw Error(ErrorCode::invalid_argument, "the plan has been moved from");
  return *body_;
}

}  // namespace kilnfft
