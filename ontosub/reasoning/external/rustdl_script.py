"""A script that classifies the document on standard input with rustdl, and prints the result as JSON."""

import json
import sys

if __name__ == "__main__":
    import rustdl

    # Its own timeouts are disabled: they skip subsumption tests, so the result would depend on the machine's load.
    result = rustdl.classify_bytes(
        sys.stdin.buffer.read(),
        format="ofn",
        saturation_only="--saturation-only" in sys.argv,
        per_pair_timeout_ms=0,
        global_timeout_ms=0,
    )
    unsatisfiable = set(result.unsatisfiable)
    classes = [name for name in result.classes if name not in unsatisfiable]
    response = {
        "inconsistent": result.inconsistent,
        "unsatisfiable": sorted(unsatisfiable),
        "parents": {name: result.direct_subsumers(name) for name in classes},
        "equivalents": {name: result.equivalent_classes(name) for name in classes},
    }
    json.dump(response, sys.stdout)
