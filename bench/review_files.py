"""How the review grades the players in a folder of EGN files.

python -m bench.review_files FOLDER
"""

import argparse
from collections import defaultdict
from pathlib import Path

from app.bots.review import Verdict
from app.records.egn.read import read_file
from app.records.grading import steps
from bench.review import summary, timed_verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description="Review every EGN file in a folder.")
    parser.add_argument("folder", type=Path)
    by_player: dict[str, list[Verdict]] = defaultdict(list)
    for path in sorted(parser.parse_args().folder.glob("*.egn")):
        for record in read_file(path.read_bytes()):
            verdicts, seconds = timed_verdicts(list(steps(record)))
            print(f"{path.name:32} {summary(verdicts)}; {seconds:.1f} s of CPU")
            for verdict in verdicts:
                by_player[record.seats[verdict.seat].name or "?"].append(verdict)
    print()
    for name, verdicts in sorted(by_player.items()):
        print(f"{name:32} {summary(verdicts)}")
    print(f"{'Everybody':32} {summary([each for own in by_player.values() for each in own])}")


if __name__ == "__main__":
    main()
