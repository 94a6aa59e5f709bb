"""Prints every speed and memory table, with the peers measured in the same run.

python -m benchmarks [--quick] [--idle]
"""

import argparse

from benchmarks import first_request, latency, pictures, scale, throughput
from benchmarks.tables import show

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="fewer samples, and no `pii mask` of 5 MB")
parser.add_argument("--idle", action="store_true", help="also wait 15 minutes, for the idle memory")
options = parser.parse_args()

show(throughput.HEADER, throughput.rows(options.quick))
show(latency.HEADER, latency.rows())
show(first_request.HEADER, first_request.rows())
show(pictures.HEADER, pictures.rows(options.quick))
show(scale.HEADER, scale.rows(options.idle))
