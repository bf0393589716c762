"""This server against boardgame.io and Colyseus: medians of runs taken in turn.

python -m bench.side_by_side FOLDER [--tables 200] [--think-ms 400] [--peers ours colyseus]

FOLDER is an installed copy of the peers' load harness, and Node 22 or newer is on the PATH.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

PEERS = ("ours", "boardgameio", "colyseus")
FIGURES = {
    "moves": "moves",
    "server_cpu_us_per_move": "CPU µs a move",
    "latency_p50_ms": "median ms",
    "latency_p99_ms": "p99 ms",
    "bytes_per_move": "bytes a move",
    "rss_kib_per_connection": "KiB a socket",
    "rss_kib_per_connection_after_play": "and after play",
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Other options are passed on to the harness.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--runs", type=int, default=3)
    args, options = parser.parse_known_args()
    euchre = Path(sys.executable).with_name("euchre")
    runs: dict[str, list[dict[str, float]]] = {peer: [] for peer in args.peers}
    for _ in range(args.runs):
        for peer in args.peers:
            command = ["node", "run.mjs", peer, "--euchre", str(euchre), *options]
            done = subprocess.run(command, cwd=args.folder, capture_output=True, text=True)
            if done.returncode:
                sys.exit(done.stderr)
            runs[peer].append(json.loads(done.stdout))
    for figure, name in FIGURES.items():
        for peer in args.peers:
            values = [run[figure] for run in runs[peer]]
            print(f"{name:16}{peer:12}{statistics.median(values):10,.1f}   of {values}")


if __name__ == "__main__":
    main()
