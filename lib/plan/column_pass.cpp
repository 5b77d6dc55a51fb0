#include "lib/plan/column_pass.hpp"

#include "lib/gpu/cost_models.hpp"
#include "lib/search/kernel_search.hpp"

namespace kilnfft::detail {

ColumnPass::ColumnPass(Precision precision, std::int64_t length, std::int64_t columns,
                       std::int64_t first, std::int64_t count, Device& device)
    : device_(device) {
  const Schedule outline{precision, Flow::descend, {Order::across}, {Order::across}};
  Pass pass{.leaf = {.schedule = outline, .length = length},
            .axis = {length, {count, count, columns}},
            .lanes = {count, {1, 1, 1}},
            .columns = columns,
            .first_column = first};
  const auto model = cost_model_for(device.description());
  const Shortlist<Choice> choices =
      KernelSearch(precision, *model).choose({{traffic_of(pass, model->device)}}, Effort::refine);
  if (choices.empty()) {
    throw Error(ErrorCode::unsupported_device,
                "this build's catalogue has no kernel for columns of " + std::to_string(length));
  }
  pass.leaf = choices.best().leaves[0];
  device.prepare(*pass.leaf.kernel);
  TableBuilder tables(device);
  for (const bool is_inverse : {false, true}) {
    pass.input.conjugates = pass.output.conjugates = is_inverse;
    launches_[is_inverse ? 1 : 0] = bind({.passes = {pass}}, device.description(), tables);
  }
  tables_ = std::move(tables).finish();
}

bool ColumnPass::can_do(Precision precision, std::int64_t length, const Device& device) {
  return KernelSearch(precision, *cost_model_for(device.description())).can_do_directly(length);
}

void ColumnPass::enqueue(Kind kind, const std::byte* input, std::byte* output,
                         Stream stream) const {
  const BoundLaunch& launch = launches_[kind == Kind::inverse ? 1 : 0];
  device::ProgramArguments arguments = launch.arguments.producer;
  arguments.pass.input = input;
  arguments.pass.output = output;
  tables_->use_on(stream);
  device_.launch(launch.grid, &arguments, stream);
}

}  // namespace kilnfft::detail
