"""Mutate sample files. Each result must load or be refused with a `ReadError`.

python -m tests.formats.parsers.fuzzing [SECONDS] [SEED]
"""

import random
import re
import sys
import time
from pathlib import Path

from ontosub.formats import ReadError
from ontosub.ontology.axioms import to_functional_syntax
from ontosub.ontology.summary import summarize_ontology
from tests.formats.parsers.snippets import read_snippet

TEST_DIRECTORY = Path(__file__).parent
_SAMPLE_PATHS = [*(TEST_DIRECTORY.parents[1] / "cases").rglob("*.*"), *TEST_DIRECTORY.glob("all_constructs.*")]
SAMPLES = [path.read_bytes() for path in sorted(_SAMPLE_PATHS)]
_TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)
_SPECIAL_TOKENS = [b"", b"\0", b"\xff", b"\r", b"\n", b"9" * 5000, b"_:b", b"null", b"\\ud800", "²".encode(), b"&#0;"]
_SPECIAL_TOKENS += [bytes([character]) for character in b'"\\()[]{}<>!#:,@^=']


def mutate_bytes(data, rng):
    """Delete, duplicate, swap or replace a few tokens or lines of `data`, or truncate it."""
    tokens = _TOKEN.findall(data) if rng.random() < 0.7 else data.splitlines(keepends=True)
    for _ in range(rng.choice([1, 1, 2, 5])):
        index, other_index = rng.randrange(len(tokens)), rng.randrange(len(tokens))
        kind = rng.randrange(12)
        if kind == 0:
            del tokens[index + 1 :]
        elif kind < 3:
            tokens[index : index + rng.randint(1, 6)] = [b""]
        elif kind < 6:
            tokens[index] = rng.choice(_SPECIAL_TOKENS)
        elif kind < 8:
            tokens[index:index] = tokens[other_index : other_index + rng.randint(1, 6)]
        else:
            tokens[index], tokens[other_index] = tokens[other_index], tokens[index]
    return b"".join(tokens)


def can_parse(data):
    """Return whether `data` parses. Any exception other than `ReadError` propagates."""
    try:
        ontology = read_snippet(data)
    except ReadError as error:
        assert len(str(error).encode(errors="replace")) < 2000
        return False
    summarize_ontology(ontology)
    "".join(map(to_functional_syntax, ontology.axioms)).encode()
    return True


if __name__ == "__main__":
    seconds, seed = (int(argument) for argument in [*sys.argv[1:], *["60", "0"][len(sys.argv) - 1 :]])
    rng, results = random.Random(seed), []
    while time.process_time() < seconds:
        results.append(can_parse(mutate_bytes(rng.choice(SAMPLES), rng)))
    print(f"{len(results):,} inputs: {sum(results):,} loaded, and the others were refused with a message")
