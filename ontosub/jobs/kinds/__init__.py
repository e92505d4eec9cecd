"""One module for each entry of `JOB_KINDS`."""
