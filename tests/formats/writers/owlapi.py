"""Run OWLAPI, the library that Protégé and ROBOT use, as an independent parser and serializer."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

JAR_DIRECTORY = Path("/usr/share/java")
JAR_PATTERNS = (
    "owlapi-api*", "owlapi-impl*", "owlapi-parsers*", "owlapi-oboformat*", "owlapi-rio*", "owlapi-tools*",
    "rdf4j-*", "caffeine*", "guava*", "hppc*", "commons-*", "atinject*", "slf4j-api*", "slf4j-nop*", "xz*",
    "jsonld*", "jackson-*", "http*", "jaxb-api*",
)  # fmt: skip


def run_java(source, *args, options=()):
    """Run the Java source file `source` with OWLAPI on the class path."""
    if not (shutil.which("javac") and (JAR_DIRECTORY / "owlapi-api.jar").exists()):
        pytest.skip("needs a JDK and Debian's libowlapi-java")
    jars = sorted({str(jar.resolve()) for pattern in JAR_PATTERNS for jar in JAR_DIRECTORY.glob(pattern + ".jar")})
    java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:MaxRAMPercentage=50", "-Dfile.encoding=UTF-8"]
    subprocess.run([*java, *options, "-cp", os.pathsep.join(jars), source, *args], check=True, timeout=600)


def dump_axioms(paths, save=False):
    """Parse `paths` in one Java process, for `read_axioms` and, with `save`, for `read_saved_bytes`."""
    run_java(Path(__file__).with_name("AxiomDumper.java"), *paths, options=[f"-Dsave={save}"])


def read_axioms(path):
    """Return the axioms that OWLAPI parsed from `path`, without the ids that it generates for blank nodes."""
    dump_path = Path(f"{path}.axioms")
    assert dump_path.exists(), Path(f"{path}.error").read_text("utf-8")[:3000]
    return {re.sub(r"_:[\w-]+|Error[0-9]+", "_", line) for line in dump_path.read_text("utf-8").split("\n") if line}


def read_saved_bytes(path):
    return Path(f"{path}.saved").read_bytes()
