"""Builds `grammar/wordnet/` from Debian's `wordnet-base` and `wamerican` packages.

    python scripts/build_dictionary.py /usr/share/wordnet /usr/share/dict/american-english

The word list only selects the entries of WordNet that are in common use.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

OUT = Path(__file__).resolve().parent.parent / "grammar" / "wordnet"
PARTS = {"noun": "N", "adj": "A", "verb": "V", "adv": "R"}
PERSON_FILE = "18"  # WordNet's lexicographer file noun.person
SENSES_KEPT = 5
BROAD = 120  # a noun with this many kinds below its main senses may include almost anything


def rows(path: Path) -> Iterator[list[str]]:
    lines = path.read_text("latin-1").splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def main(wordnet: Path, word_list: Path) -> None:
    common = {
        word for word in word_list.read_text("utf-8").split() if re.fullmatch("[a-z]{2,}", word)
    }
    parents, people, spellings = {}, set(), {}
    for row in rows(wordnet / "data.noun"):
        parents[row[0]] = [row[i + 1] for i, pointer in enumerate(row) if pointer == "@"]
        spellings[row[0]] = row[4 : 4 + 2 * int(row[3], 16) : 2]
        if row[1] == PERSON_FILE:
            people.add(row[0])

    def above(sense: str) -> set[str]:
        return {sense}.union(*map(above, parents[sense]))

    kinds: dict[str, int] = defaultdict(int)
    for sense in parents:
        for ancestor in above(sense):
            kinds[ancestor] += 1
    flags: dict[str, str] = defaultdict(str)
    senses = {}
    for part, letter in PARTS.items():
        for row in rows(wordnet / f"index.{part}"):
            if row[0] in common:
                flags[row[0]] += letter
                if part == "noun":
                    every = row[-int(row[2]) :]  # a crane is no poet, although Crane is one
                    plain = [sense for sense in every if row[0] in spellings[sense]]
                    found = senses[row[0]] = (plain or every)[:SENSES_KEPT]
                    flags[row[0]] += "P" * (found[0] in people)
                    flags[row[0]] += "B" * (max(kinds[sense] for sense in found[:2]) > BROAD)
    # Senses that no kept noun names are skipped over, which keeps the tables small.
    named = {sense for found in senses.values() for sense in found}
    ids = {sense: f"{number:x}" for number, sense in enumerate(sorted(named), 1)}

    def nearest(sense: str) -> set[str]:
        return set().union(*({p} if p in named else nearest(p) for p in parents[sense]))

    words = [" ".join([w, flags[w], *(ids[s] for s in senses.get(w, ()))]) for w in sorted(flags)]
    links = [" ".join(ids[s] for s in [sense, *sorted(nearest(sense))]) for sense in sorted(named)]
    (OUT / "words.txt").write_text("\n".join(words) + "\n", "utf-8")
    (OUT / "senses.txt").write_text("\n".join(links) + "\n", "utf-8")
    header = (wordnet / "data.noun").read_text("latin-1").splitlines()
    notice = [re.sub(r"^ +\d+ ", "", line).rstrip() for line in header if line.startswith("  ")]
    origin = "words.txt and senses.txt are derived from WordNet 3.0, under this licence:\n\n"
    (OUT / "NOTICE").write_text(origin + "\n".join(notice) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
