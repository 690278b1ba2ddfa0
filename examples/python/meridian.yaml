# The models that the Python examples use.
models:
  - {match: "cov-*", task: mean, manifold: spd, dim: 3}
  - {match: "line-*", task: pca, dim: 8, rank: 2}
  - {match: "search-*", task: oracle, oracle: gradient, manifold: sphere, dim: 3, init: [1, 0, 0]}
