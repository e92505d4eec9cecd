from tests.workspace.fixtures import *  # noqa: F403

collect_ignore = ["scripted"]
