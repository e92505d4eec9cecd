import numpy as np

from ontosub.embeddings.neighbors import center_and_normalize
from ontosub.jobs.kinds.map import load_map
from ontosub.jobs.kinds.run import load_run
from tests.jobs.polling import execute_in_process


def test_a_map_shows_the_runs_own_vectors_and_trains_an_embedding_that_it_lacks(workspace, finished_run):
    run = load_run(finished_run)
    own, other = (
        load_map(execute_in_process(workspace, workspace.jobs.request_job(finished_run, "map", name)), run.ontology)
        for name in ("inme", "come")
    )
    assert np.array_equal(own.directions, center_and_normalize(run.vectors["inme"]))
    assert other.positions.shape == own.positions.shape
    assert not np.allclose(other.positions, own.positions)
