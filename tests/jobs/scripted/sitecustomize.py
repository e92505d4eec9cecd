"""Registers the job kinds of this directory in each worker that has it on its ``PYTHONPATH``."""

from ontosub.jobs.registry import JOB_KINDS, JobKind

JOB_KINDS.update(scripted=JobKind("scripted_job"), other=JobKind("scripted_job"), killed=JobKind("killed_run"))
