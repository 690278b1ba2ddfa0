"""Sends rows in the binary layout, and compares their principal components with numpy's."""

import numpy as np
from client import Meridian, as_binary

rng = np.random.default_rng(1)
rows = rng.standard_normal((100_000, 2)) @ rng.standard_normal((2, 8)) + 0.1 * rng.standard_normal((100_000, 8))

meridian = Meridian()
total = meridian.count("line-1") + len(rows)
meridian.send("line-1", *(as_binary(batch) for batch in np.array_split(rows, 100)))

pca = meridian.estimate("line-1", n=total)
batch_components = np.linalg.eigh(np.cov(rows.T)).eigenvectors[:, ::-1][:, :2]
print("cosines with the batch components:", abs(pca["point"].T @ batch_components).diagonal().round(4))
