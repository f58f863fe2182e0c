"""Print DVC's experiments side by side. `make compare` calls this."""

import checkout  # noqa: F401
from advtopics.experiments.compare import experiments_table

print(experiments_table())
