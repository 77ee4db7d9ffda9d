"""What the tests of revisions share."""

MAKEFILE = "solver: solver.sh\n\tsh -n $< && install $< $@\n"


def solver(microseconds, answer=42):
    line = f"sweepbench: kernel_s={microseconds / 1e6:.12f} checksum={answer}"
    return {"Makefile": MAKEFILE, "solver.sh": f"#!/bin/sh\necho {line}\n"}


def configure(project, revisions, variant=None, **config):
    built = {"build": ["make"], "command": ["{source_dir}/solver"]}
    variants = [{"name": "solver", **(variant or built)}]
    project.configure(revisions=revisions, variants=variants, **config)


def times(project):
    return {row["revision"]: round(1e6 * float(row["kernel_s"])) for row in project.summary()}


def edit(project, microseconds, **answer):
    project.write("solver.sh", solver(microseconds, **answer)["solver.sh"])
