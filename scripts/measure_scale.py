#!/usr/bin/env python3
"""Measures CPU time and peak memory at a usual size and at ten times that size.

    scripts/measure_scale.py stimuli STIMULI [OPTION...]   36,400 and 364,000 stimuli, every frame, to a pipe
    scripts/measure_scale.py lexicon STIMULI [OPTION...]   100,000 and 1,000,000 made-up words
    scripts/measure_scale.py train CORPUS [OPTION...]      the corpus once and ten times

The options go to diana, which is $DIANA or else on the path. Large inputs are links to the given ones, so this
needs Linux or macOS and little disk space.
"""

import itertools
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

VOWELS = ["AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW"]
CONSONANTS = [
    "B",
    "CH",
    "D",
    "DH",
    "F",
    "G",
    "HH",
    "JH",
    "K",
    "L",
    "M",
    "N",
    "NG",
    "P",
    "R",
    "S",
    "SH",
    "T",
    "TH",
    "V",
    "W",
    "Y",
    "Z",
    "ZH",
]


def repeated_stimuli(stimuli: Path, count: int, work: Path) -> list[str]:
    files = sorted(stimuli.resolve().rglob("*.wav"))
    for index, file in zip(range(count), itertools.cycle(files)):
        folder = work / f"{index // len(files)}" / file.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / file.name).symlink_to(file)
    return ["recognize", str(work), "--frames"]


def made_up_lexicon(stimuli: Path, count: int, work: Path) -> list[str]:
    """Words of two to four random syllables share fewer beginnings than real ones, so they cost more."""
    choices = random.Random(1)
    with (work / "words.dict").open("w") as lexicon:
        for index in range(count):
            shapes = [CONSONANTS, VOWELS] * choices.randint(2, 4) + [CONSONANTS]
            print(f"w{index}", *map(choices.choice, shapes), file=lexicon)
    return ["recognize", str(stimuli), "--lexicon", str(work / "words.dict")]


def repeated_corpus(corpus: Path, count: int, work: Path) -> list[str]:
    for index in range(count):
        (work / f"{index}").symlink_to(corpus.resolve())
    return ["train", str(work), "-o", str(work / "model.diana")]


def measure(arguments: list[str]) -> str:
    command = [os.environ.get("DIANA", "diana"), *arguments, "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        assert run.stdout is not None
        output = run.stdout
        lines = sum(block.count(b"\n") for block in iter(lambda: output.read(1 << 20), b""))
        _, status, usage = os.wait4(run.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return f"{usage.ru_utime + usage.ru_stime:.1f} CPU s, {megabytes:.0f} MB, {lines} lines"


def main() -> None:
    jobs = {
        "stimuli": (repeated_stimuli, 36_400),
        "lexicon": (made_up_lexicon, 100_000),
        "train": (repeated_corpus, 1),
    }
    if len(sys.argv) < 3 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    prepare, usual = jobs[sys.argv[1]]
    for count in usual, 10 * usual:
        with tempfile.TemporaryDirectory() as work:
            print(
                f"{sys.argv[1]} {count}:",
                measure(prepare(Path(sys.argv[2]), count, Path(work)) + sys.argv[3:]),
                flush=True,
            )


if __name__ == "__main__":
    main()
