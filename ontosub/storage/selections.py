"""Sets of entity ids, stored with a run under a key that is short enough for a URL."""

import hashlib
from collections.abc import Iterable

import msgspec

from ontosub.storage.database import WorkspaceError, translate_errors
from ontosub.storage.jobs import Job


def save_selection(run: Job, entity_ids: Iterable[int]) -> str:
    """Store `entity_ids` in the directory of `run`, and return their key."""
    content = msgspec.json.encode(sorted({int(entity_id) for entity_id in entity_ids}))
    key = hashlib.sha256(content).hexdigest()[:12]
    with translate_errors(run.directory):
        (run.directory / f"selection-{key}.json").write_bytes(content)
    return key


def load_selection(run: Job, key: str) -> list[int]:
    """Return the entity ids that were saved with `run` under `key`."""
    try:
        return msgspec.json.decode(
            (run.directory / f"selection-{bytes.fromhex(key).hex()}.json").read_bytes(), type=list[int]
        )
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise WorkspaceError("That selection is not part of this run. Select the region again on the map.") from error
