# The programs that check what is not Java, and the libraries of the Python examples.
channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy
  - python-confluent-kafka=2.13
  - ruff=0.16
  - mypy=2.3
  - biome=2.4
  - typescript=5.9
  - shellcheck=0.11
