"""Minimises xᵀAx on the sphere from noisy gradients: the job asks where, and this program answers."""

import numpy as np
from client import Meridian, as_json

rng = np.random.default_rng(1)
A = np.array([[2.0, -1.0, 0.0], [-1.0, 2.0, -1.0], [0.0, -1.0, 2.0]])

meridian = Meridian()
answered = meridian.estimates.get("search-1", {}).get("query_id", -1)
meridian.send("search-1", as_json(command="reset"))  # makes the model ask its first query

for _ in range(300):
    estimate = meridian.estimate("search-1", query_id=answered + 1)
    answered = estimate["query_id"]
    gradient = 2 * A @ estimate["query"] + 0.1 * rng.standard_normal(3)
    meridian.send("search-1", as_json(x=gradient, query_id=answered))

x = estimate["point"]
print(f"minimum: {x @ A @ x:.2f}, least eigenvalue: {np.linalg.eigvalsh(A)[0]:.2f}")
