"""Properties of the export for generated sheets."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ontosub import Upload, export_changes, validate_changes
from ontosub.cli import main
from ontosub.export import ExportError
from ontosub.jobs.kinds.export import load_report
from ontosub.workspace import Workspace
from tests.export.zoo import ZOO, create_edge, create_upload, format_sheet, parse_changes, read_edges
from tests.jobs.polling import execute_in_process

CLASS_NAMES = ["Animal", "Plant", "Mammal", "Pet", "Dog", "Cat", "Fish"]
OUTPUT_NAMES = {"ontology": "new.ttl", "diff": "new.diff", "robot": "new.robot.tsv", "kgcl": "new.kgcl"}

rows_strategy = st.lists(
    st.tuples(
        st.sampled_from(["Mammal", "Pet", "Dog", "Cat", "Fish", "tom"]),
        st.sampled_from([*CLASS_NAMES, "Beast"]),
        st.sampled_from(["", "Animal", "Mammal", "Cat"]),
    ).map(lambda names: " ".join(names).strip()),
    min_size=1,
    max_size=4,
)


def export_bytes(rows, export_format):
    """Return the content of the export, or None if it is refused."""
    try:
        return export_changes(create_upload(), parse_changes(*rows), export_format).download[1]
    except ExportError:
        return None


def compute_closure(edges):
    """Return the transitive closure of `edges` as (subject, parent) pairs."""
    pairs = {(edge.subject, edge.parent) for edge in edges}
    while new_pairs := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= new_pairs
    return pairs


@given(rows_strategy, st.sampled_from(["ontology", "diff", "robot"]), st.randoms())
def test_row_order_does_not_affect_export(rows, export_format, random):
    outcomes = []
    for ordered_rows in rows, rows[::-1], random.sample(rows, len(rows)):
        export = export_changes(create_upload(), parse_changes(*ordered_rows), export_format, refuse_clashes=False)
        outcomes.append((export.download, export.skipped, export.notes, export.validation.check))
    assert outcomes[0] == outcomes[1] == outcomes[2]


@settings(max_examples=150)
@given(rows_strategy)
def test_written_file_entails_accepted_edges_and_has_no_clash(rows):
    export = export_changes(create_upload(), parse_changes(*rows), refuse_clashes=False)
    data = export.download[1]
    closure = compute_closure(read_edges(data))
    accepted_edges = [create_edge(*row.split()[:2]) for row in rows if "Beast" not in row]
    assert all((edge.subject, edge.parent) in closure for edge in accepted_edges if edge.subject != edge.parent)
    animal, plant = create_edge("Animal", "Plant").subject, create_edge("Animal", "Plant").parent
    has_clash = any(a == b or (b == animal and (a, plant) in closure) for a, b in closure)
    assert export.validation.check.ok == (not has_clash)
    if not has_clash:
        assert validate_changes(Upload.from_files({"zoo.ttl": data}), parse_changes(*rows)).added == []


@pytest.fixture(scope="module")
def run_export_job(tmp_path_factory):
    """Return a function that runs the job of the Export page, and returns the content of each format."""
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    project = workspace.projects.create_project("Zoo").id

    run = workspace.jobs.submit_job(project, "run", {}, files={"zoo.ttl": ZOO.encode()}, state="done")
    target = execute_in_process(
        workspace, workspace.jobs.submit_job(project, "current", run=run.id, files={"zoo.ttl": ZOO.encode()})
    )

    def run_job(rows):
        job = execute_in_process(
            workspace, workspace.jobs.submit_job(project, "export", parse_changes(*rows), run=target.id)
        )
        return {name: (job.result_directory / name).read_bytes() for name in load_report(job).files}

    return run_job


@settings(max_examples=15)
@given(rows=rows_strategy)
@example(rows=["Dog Plant Animal"])
def test_page_command_line_and_python_give_same_bytes(run_export_job, tmp_path_factory, rows):
    directory = tmp_path_factory.mktemp("apply")
    (directory / "zoo.ttl").write_text(ZOO, newline="")
    (directory / "edges.tsv").write_text(format_sheet(*(":" + row.replace(" ", " :") for row in rows)))
    page_files = run_export_job(rows)
    for export_format, name in OUTPUT_NAMES.items():
        expected, output_path = export_bytes(rows, export_format), directory / name
        status = main(["apply", str(directory / "zoo.ttl"), str(directory / "edges.tsv"), "--out", str(output_path)])
        assert (status, output_path.exists()) == ((1, False) if expected is None else (0, True))
        assert page_files.get(export_format) == expected
        assert expected is None or output_path.read_bytes() == expected
