"""What `.env` turns on, and what the user's shell does not. No hosted model is ever called here."""

import json
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

import pytest

from support import rpc
from support.compose import FREE_PORTS, Project, docker, relayed_model, stand_in_image
from support.model import mark_in, marked_prompt
from support.oci_account import COMPARTMENT, write_oci_folder
from support.ollama import MODEL, MODELS_FOLDER
from support.paths import AGENTS, ROOT
from support.report import assert_trip

SETTINGS = tomllib.loads((ROOT / "config/default.toml").read_text())
OWN_MODELS = {agent: SETTINGS["agents"][agent]["default_model"] for agent in AGENTS}
NO_MODELS = dict.fromkeys(AGENTS, "none")

KEYS = ["OCI_COMPARTMENT_ID", "GEMINI_API_KEY", "GOOGLE_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY"]
SHELL_WITH_KEYS = FREE_PORTS | dict.fromkeys(KEYS, "from-the-shell") | {"CARAVAN_MODEL": "xai/from-the-shell"}


@pytest.mark.parametrize("copied", [False, True], ids=["no-env", "unedited-env"])
def test_keys_in_the_shell_reach_nothing(project: Project, copied: bool) -> None:
    if copied:
        project.write_env()

    project.compose("up", "--wait", shell=SHELL_WITH_KEYS)

    assert "from-the-shell" not in project.compose("--profile", "*", "config", shell=SHELL_WITH_KEYS)
    assert project.backends() == NO_MODELS
    for container in project.containers().values():
        assert "from-the-shell" not in json.dumps(container)
        [mounted] = (it["Source"] for it in container["Mounts"] if it["Type"] == "bind")
        assert mounted in ("/dev/null", str(project.folder / "config/workflows"))


def test_a_key_turns_on_only_its_own_agent(project: Project) -> None:
    project.write_env(GEMINI_API_KEY="from-the-file")

    project.compose("up", "--wait", shell=SHELL_WITH_KEYS)

    assert project.backends() == NO_MODELS | {"language": OWN_MODELS["language"]}
    assert "GEMINI_API_KEY=from-the-file" in project.containers()["language"]["Config"]["Env"]
    seen = project.compose("run", "--rm", "--entrypoint", "env", "orchestrator", shell=SHELL_WITH_KEYS)
    assert "GEMINI_API_KEY=from-the-file" in seen and "from-the-shell" not in seen


def test_all_keys_give_each_agent_its_own_backend(project: Project, tmp_path: Path) -> None:
    oci_folder = write_oci_folder(tmp_path / ".oci").parent
    owner = os.getuid() or 1234
    for path in (oci_folder, *oci_folder.iterdir()):
        os.chown(path, owner, -1)
    project.write_env(
        "CARAVAN_OCI_DIR=",
        CARAVAN_OCI_USER=str(owner),
        OCI_COMPARTMENT_ID=COMPARTMENT,
        GEMINI_API_KEY="not-a-key",
        ANTHROPIC_API_KEY="not-a-key",
        OPENAI_API_KEY="not-a-key",
    )

    project.compose("up", "--wait", shell=FREE_PORTS | {"HOME": str(tmp_path)})

    assert project.backends() == OWN_MODELS
    [mount] = (it for it in project.containers()["planner"]["Mounts"] if it["Type"] == "bind")
    assert (mount["Source"], mount["RW"]) == (str(oci_folder), False)
    assert project.compose("exec", "planner", "id").startswith(f"uid={owner} gid=10000")


def test_oci_for_all_leaves_caravan_without_a_model_and_healthy(project: Project) -> None:
    project.write_env(CARAVAN_MODEL=OWN_MODELS["planner"], OCI_COMPARTMENT_ID=COMPARTMENT)

    project.compose("up", "--wait", "--no-deps", "caravan")

    assert "CARAVAN_MODEL=oci/" in " ".join(project.containers()["caravan"]["Config"]["Env"])
    assert project.containers()["caravan"]["State"]["Health"]["Status"] == "healthy"


def test_the_host_uses_the_model_and_key_in_the_file(project: Project) -> None:
    with relayed_model() as (model, relay):
        project.override(relay)
        project.write_env(CARAVAN_MODEL="openai/for-all", OPENAI_API_KEY="from-the-file")
        with (project.folder / ".env").open("a") as env:
            print(f"OPENAI_BASE_URL={model.url}/v1\nCARAVAN_AGENTS__HOST__MODEL=openai/host", file=env)
        project.compose("up", "--wait", shell=SHELL_WITH_KEYS)
        served, typed = marked_prompt(1), marked_prompt(2)

        message = rpc.message(served) | {"metadata": {"workflow": "routed"}}
        rpc.call(project.server_url(), "message/send", message=message, configuration={"blocking": True})
        project.compose("run", "--rm", "orchestrator", typed, "--workflow=routed", shell=SHELL_WITH_KEYS)

    calls = {(call.step.mark, call.caller) for call in model.ledger if call.step.agent == "host"}
    assert calls == {(mark_in(served), "from-the-file"), (mark_in(typed), "from-the-file")}


def test_one_provider_for_all_wins_over_other_keys(project: Project) -> None:
    project.write_env("CARAVAN_MODEL=anthropic/", ANTHROPIC_API_KEY="not-a-key", OPENAI_API_KEY="not-a-key")

    project.compose("up", "--wait")

    assert project.backends() == dict.fromkeys(AGENTS, OWN_MODELS["restaurant"])


def test_the_local_model_is_the_one_that_the_profile_pulls(project: Project) -> None:
    project.write_env("COMPOSE_PROFILES=", "OLLAMA_HOST=", "CARAVAN_MODEL=ollama/")

    services = json.loads(project.compose("config", "--format", "json"))["services"]

    pulled = services["ollama-pull"]["environment"]["MODEL"]
    assert {services[agent]["environment"]["CARAVAN_MODEL"] for agent in AGENTS} == {f"ollama/{pulled}"}


@pytest.fixture(scope="module")
def ollama_image(ollama: str) -> Iterator[str]:
    """Holds the model that the `ollama` fixture made, so that the profile has nothing to pull."""
    image = stand_in_image("ollama", MODELS_FOLDER)
    yield image
    docker("rmi", image)


def test_the_ollama_profile_serves_the_agents(project: Project, ollama_image: str) -> None:
    short_answers = {"environment": {"CARAVAN_LLM__MAX_TOKENS": "8", "CARAVAN_LLM__TEMPERATURE": "0"}}
    project.override(
        dict.fromkeys(["ollama", "ollama-pull"], {"image": ollama_image})
        | dict.fromkeys(AGENTS, short_answers)
    )
    project.write_env(
        "COMPOSE_PROFILES=", "OLLAMA_HOST=", CARAVAN_OLLAMA_MODEL=MODEL, CARAVAN_MODEL=f"ollama/{MODEL}"
    )

    report = json.loads(project.compose("run", "--rm", "orchestrator", "Lisbon", "--json", seconds=600))

    assert_trip(report, country="PT", currency="EUR")
    assert all(step["data"]["advice"]["text"].strip() for step in report["steps"])
    assert project.containers()["ollama-pull"]["State"]["Status"] == "exited"
