"""Sends covariance matrices as JSON, and reads their geometric mean back."""

import numpy as np
from client import Meridian, as_json

rng = np.random.default_rng(1)
windows = rng.standard_normal((500, 3, 200)) * np.array([[1.0], [2.0], [3.0]])  # (window, channel, time)
covariances = windows @ windows.transpose(0, 2, 1) / 200

meridian = Meridian()
total = meridian.count("cov-1") + len(covariances)
meridian.send("cov-1", *(as_json(x=covariance) for covariance in covariances))

mean = meridian.estimate("cov-1", n=total)["point"]
print("standard deviations:", np.sqrt(mean.diagonal()).round(1))
