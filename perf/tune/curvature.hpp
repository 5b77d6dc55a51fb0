// The normal equations of a least-squares problem with a few dense columns and many sparse ones.
#pragma once

#include <Eigen/Dense>
#include <Eigen/Sparse>

namespace perf {

// Each residual's derivatives: by the first unknowns, and by the rest.
struct Slopes {
  Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> dense;
  Eigen::SparseMatrix<double> sparse;
};

class Curvature {
 public:
  explicit Curvature(const Slopes& slopes);

  // The x for which (curvature + damping) x = gradient.
  [[nodiscard]] Eigen::VectorXd solve(const Eigen::VectorXd& gradient, double damping) const;

 private:
  [[nodiscard]] Eigen::VectorXd times(const Eigen::VectorXd& x) const;

  Eigen::MatrixXd dense_;
  decltype(Slopes::dense) across_;
  Eigen::SparseMatrix<double> sparse_;
};

}  // namespace perf
