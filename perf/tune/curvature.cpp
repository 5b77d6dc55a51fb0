#include "perf/tune/curvature.hpp"

namespace perf {

using Vector = Eigen::VectorXd;

Curvature::Curvature(const Slopes& slopes)
    : dense_(slopes.dense.transpose() * slopes.dense),
      across_(slopes.sparse.transpose() * slopes.dense),
      sparse_(slopes.sparse.transpose() * slopes.sparse) {}

Vector Curvature::times(const Vector& x) const {
  const auto few = x.head(dense_.rows());
  const auto many = x.tail(sparse_.rows());
  Vector product(x.size());
  product << dense_ * few + across_.transpose() * many, across_ * few + sparse_ * many;
  return product;
}

// By conjugate gradients, since plans tie so many kernels together that a factorisation would fill
// in. The dense unknowns are nearly dependent, so the preconditioner inverts their block exactly.
Vector Curvature::solve(const Vector& gradient, double damping) const {
  constexpr int most_steps = 300;
  constexpr double tolerance = 1e-6;
  const Eigen::Index few = dense_.rows();
  const Eigen::LDLT<Eigen::MatrixXd> block(dense_ + damping * Eigen::MatrixXd::Identity(few, few));
  const Vector diagonal = Vector(sparse_.diagonal()).array() + damping;
  const auto precondition = [&](const Vector& residual) {
    Vector scaled(residual.size());
    scaled << block.solve(residual.head(few)),
        residual.tail(diagonal.size()).cwiseQuotient(diagonal);
    return scaled;
  };

  Vector x = Vector::Zero(gradient.size());
  Vector residual = gradient;
  Vector direction = precondition(residual);
  double size = residual.dot(direction);
  const double goal = tolerance * size;
  for (int step = 0; step < most_steps && size > goal; ++step) {
    const Vector bent = times(direction) + damping * direction;
    const double length = size / direction.dot(bent);
    x += length * direction;
    residual -= length * bent;
    const Vector scaled = precondition(residual);
    const double next_size = residual.dot(scaled);
    direction = scaled + next_size / size * direction;
    size = next_size;
  }
  return x;
}

}  // namespace perf
