"""Spreads a sweep over a Dask cluster, and prints its table as CSV.

    python dask_sweep.py duel.toml ability.Fireball.data.Damage=90..110:10 --runs 100000

It starts a cluster on this machine, unless it is given a `--scheduler`. Each worker needs this package, and
the rules at the same path. The table has the same bytes as that of `tickwright simulate --csv`.
"""

import argparse
import sys
from contextlib import ExitStack

from distributed import Client, LocalCluster

from tickwright import Report, Simulation


def spread(simulation: Simulation, client: Client, shards: int) -> Report:
    """Each task plays a share of the runs, of every variant, on one thread."""
    parts = [client.submit(simulation.shard, index, shards, threads=1) for index in range(shards)]
    return simulation.merge(client.gather(parts))


def local_cluster(workers: int) -> LocalCluster:
    """One that only this machine can reach."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Without a dashboard it still serves health checks, and would want port 8787 for them.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Spreads a sweep over a Dask cluster.")
    parser.add_argument("rules", help="a .toml file, or a folder of them")
    parser.add_argument("vary", nargs="+", metavar="PATH=VALUES")
    parser.add_argument("--scenario")
    parser.add_argument("--runs", type=int)
    parser.add_argument("--shards", type=int, default=16)
    parser.add_argument("--workers", type=int, default=2, help="of the local cluster")
    parser.add_argument("--scheduler", metavar="ADDRESS")
    given = parser.parse_args()

    vary = {path: values for path, _, values in (it.partition("=") for it in given.vary)}
    simulation = Simulation(given.rules, given.scenario, runs=given.runs, vary=vary)
    with ExitStack() as stack:
        cluster = given.scheduler or stack.enter_context(local_cluster(given.workers))
        report = spread(simulation, stack.enter_context(Client(cluster)), given.shards)
    sys.stdout.buffer.write(report.csv.encode())


if __name__ == "__main__":
    main()
