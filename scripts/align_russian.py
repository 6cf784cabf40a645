#!/usr/bin/env python3
"""Train on Debian's festvox-ru from its recordings and phone strings alone, and score the alignment.

Every tenth utterance is left out of training. Prints the share of their phone boundaries that
`diana align` puts within 20 ms of the package's own.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

DIANA = os.environ.get("DIANA", "diana")
VOICE = Path("/usr/share/festival/voices/russian/msu_ru_nsh_clunits")
TOLERANCE = 0.020

Phone = tuple[float, float, str]


def labelled_phones(label_file: Path) -> list[Phone]:
    """Festival's labels give each phone's end. Pauses are dropped, so that diana has to find them."""
    rows = [line.split() for line in label_file.read_text().splitlines()[1:]]
    ends = [float(row[0]) for row in rows]
    return [
        (start, end, row[2]) for start, end, row in zip([0.0, *ends[:-1]], ends, rows, strict=True) if row[2] != "pau"
    ]


def aligned_phones(textgrid: Path) -> list[Phone]:
    phone_tier = textgrid.read_text().split('name = "phones"')[1]
    intervals = re.findall(r'xmin = (\S+)\s+xmax = (\S+)\s+text = "(.+)"', phone_tier)
    return [(float(start), float(end), name) for start, end, name in intervals]


def boundary_errors(wanted: list[Phone], found: list[Phone]) -> list[float]:
    """Each phone's end, and also its start where a pause comes before it."""
    errors, previous_end = [], -1.0
    for (start, end, _), (found_start, found_end, _) in zip(wanted, found, strict=True):
        errors += [found_end - end] if start == previous_end else [found_start - start, found_end - end]
        previous_end = end
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", type=Path, default=VOICE)
    parser.add_argument("--recipe", default="best")
    args = parser.parse_args()
    labels = {path.stem: labelled_phones(path) for path in sorted((args.voice / "lab").glob("*.lab"))}
    held_out = list(labels)[::10]
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for utterance, phones in labels.items():
            folder = work / ("test" if utterance in held_out else "train")
            folder.mkdir(exist_ok=True)
            shutil.copy(args.voice / "wav" / f"{utterance}.wav", folder)
            (folder / f"{utterance}.lab").write_text(" ".join(phone[2] for phone in phones))
        inventory = sorted({phone[2] for phones in labels.values() for phone in phones})
        lexicon, model = work / "phones.dict", work / "russian.diana"
        lexicon.write_text("".join(f"{phone}\t{phone}\n" for phone in inventory))
        for command in (
            ["train", work / "train", "--recipe", args.recipe, "-o", model],
            ["align", work / "test", "--model", model, "-o", work / "aligned"],
        ):
            subprocess.run([DIANA, *map(str, command), "--lexicon", str(lexicon), "--quiet"], check=True)
        errors = [
            error
            for utterance in held_out
            for error in boundary_errors(labels[utterance], aligned_phones(work / f"aligned/{utterance}.TextGrid"))
        ]
    share = sum(abs(error) <= TOLERANCE for error in errors) / len(errors)
    print(f"{share:.1%} of {len(errors)} boundaries in {len(held_out)} utterances are within 20 ms")
    print(f"diana's are later by a median of {1000 * statistics.median(errors):.1f} ms")


if __name__ == "__main__":
    main()
