// The public face: checks a call's arguments, then hands over.
#include <cstdint>

#include "kilnfft/kilnfft.hpp"
#include "lib/cost_models.hpp"
#include "lib/executable.hpp"
#include "lib/plan_family.hpp"
#include "lib/planner.hpp"
#include "lib/validate.hpp"

namespace kilnfft {
namespace {

using detail::Executable;

constexpr std::size_t workspace_alignment = 16;

// A buffer of one call.
struct Region {
  const char* name;
  const void* pointer;
  detail::Span span;

  [[nodiscard]] std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(pointer); }
  [[nodiscard]] std::uintptr_t begin() const { return address() + span.begin; }
  [[nodiscard]] std::uintptr_t end() const { return address() + span.end; }
};

[[noreturn]] void refuse(const Executable& plan, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, to_string(plan.problem()) + ": " + cause);
}

void check_pointer(const Executable& plan, const Region& region, std::size_t alignment,
                   Stream stream) {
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

void check_apart(const Executable& plan, const Region& a, const Region& b) {
  if (a.begin() < b.end() && b.begin() < a.end()) {
    refuse(plan, std::string("the ") + a.name + " and the " + b.name + " overlap");
  }
}

void check_data(const Executable& plan, const Region& input, const Region& output, Stream stream) {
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

void run(const Executable& plan, const void* input, void* output, const Workspace* workspace,
         Stream stream) {
  if (plan.output_span().empty()) return;
  const Region source{"input", input, plan.input_span()};
  const Region target{"output", output, plan.output_span()};
  check_data(plan, source, target, stream);

  const std::size_t needed = plan.workspace_bytes();
  if (workspace != nullptr && needed > 0) {
    if (workspace->bytes < needed) {
      refuse(plan, "the workspace holds " + std::to_string(workspace->bytes) +
                       " bytes, but the plan needs " + std::to_string(needed));
    }
    const Region scratch{"workspace", workspace->data, {0, static_cast<std::int64_t>(needed)}};
    check_pointer(plan, scratch, workspace_alignment, stream);
    check_apart(plan, scratch, source);
    check_apart(plan, scratch, target);
  }
  plan.enqueue(static_cast<const std::byte*>(input), static_cast<std::byte*>(output),
               workspace != nullptr ? static_cast<std::byte*>(workspace->data) : nullptr, stream);
}

}  // namespace

std::vector<Plan> detail::PlanFamily::make(std::span<const Problem> problems, Device& device) {
  const auto model = cost_model_for(device.description());
  TableBuilder tables(device);
  std::vector<Plan> plans;
  Problem chosen_for;
  Strategy strategy;
  for (const Problem& problem : problems) {
    // An inverse that follows its forward twin needs no choosing.
    Problem forward = normalised(problem);
    if (forward.kind == Kind::inverse) forward.kind = Kind::forward;
    if (forward != chosen_for) strategy = choose_strategy(chosen_for = forward, *model);
    plans.push_back(Plan(std::make_shared<const Executable>(problem, strategy, device, tables)));
  }
  tables.await();
  return plans;
}

void load_cost_table(const std::string& path) {
  detail::use_cost_table(path, detail::current_device().description());
}

// An unsound problem is refused even where there is no GPU.
Plan::Plan(const Problem& problem) {
  detail::normalised(problem);
  *this = detail::PlanFamily::make({&problem, 1}, detail::current_device()).front();
}

Plan::Plan(std::shared_ptr<const Executable> executable) : executable_(std::move(executable)) {}

void Plan::execute(const void* input, void* output, Stream stream) const {
  run(executable(), input, output, nullptr, stream);
}

void Plan::execute(const void* input, void* output, Workspace workspace, Stream stream) const {
  run(executable(), input, output, &workspace, stream);
}

const Problem& Plan::problem() const { return executable().problem(); }
std::size_t Plan::workspace_bytes() const { return executable().workspace_bytes(); }
std::string Plan::describe() const { return executable().description(); }

const Executable& Plan::executable() const {
  if (!executable_) throw Error(ErrorCode::invalid_argument, "the plan has been moved from");
  return *executable_;
}

}  // namespace kilnfft
