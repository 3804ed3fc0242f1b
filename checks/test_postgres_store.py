"""The Rust tests that need a real PostgreSQL."""

import os
import re
import subprocess

from support.paths import ROOT
from support.postgres import Postgres


def test_the_store_and_its_replicas_on_postgres(postgres: Postgres) -> None:
    command = ["cargo", "test", "--locked", "--workspace", "--test", "store", "--", "--ignored"]
    variables = os.environ | {"TEST_POSTGRES_URL": postgres.url}

    done = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True, timeout=1800)

    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^test \S*postgres\S* \.\.\. ok$", done.stdout, re.MULTILINE), "no test ran"
