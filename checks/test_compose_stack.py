"""The compose file's containers, started with no `.env`."""

import json
import os
import pty
import subprocess
import time
from collections.abc import Iterator

import pytest
from playwright.sync_api import expect

from support import process, rpc
from support.browser import opened_tab, running_chromium
from support.compose import PORTS, Project, card_at, docker, fresh_project
from support.page import plan
from support.paths import AGENTS, CARAVAN, INSTALLED, SCRIPTED
from support.report import UZBEKISTAN, assert_trip, run_caravan


@pytest.fixture(scope="module")
def stack(image: str) -> Iterator[Project]:
    with fresh_project(image) as project:
        project.compose("up", "--wait")
        yield project


def test_up_starts_four_healthy_agents_and_caravan(stack: Project) -> None:
    health = {service: it["State"]["Health"]["Status"] for service, it in stack.containers().items()}

    assert health == dict.fromkeys(PORTS, "healthy")


def test_no_process_is_root(stack: Project) -> None:
    for container in stack.containers().values():
        _heading, *rows = docker("top", container["Id"], "-o", "uid,pid").splitlines()
        assert {row.split()[0] for row in rows} == {"10000"}
    assert stack.compose("run", "--rm", "--entrypoint", "id", "orchestrator", "-u").strip() == "10000"


def test_ports_are_published_on_loopback_only(stack: Project) -> None:
    services = json.loads(stack.compose("--profile", "*", "config", "--format", "json", shell={}))["services"]

    ports = [(name, port) for name, service in services.items() for port in service.get("ports", [])]
    assert sorted((name, it["host_ip"], int(it["published"]), it["target"]) for name, it in ports) == sorted(
        (agent, "127.0.0.1", port, port) for agent, port in PORTS.items()
    )
    for container in stack.containers().values():
        [[binding]] = container["NetworkSettings"]["Ports"].values()
        assert binding["HostIp"] == "127.0.0.1"


def test_the_image_trusts_certificate_authorities(stack: Project) -> None:
    assert "BEGIN CERTIFICATE" in stack.compose(
        "exec", "planner", "cat", "/etc/ssl/certs/ca-certificates.crt"
    )


@pytest.mark.parametrize("agent", PORTS)
def test_a_card_gives_the_address_that_works_for_its_reader(stack: Project, agent: str) -> None:
    outside, inside = stack.urls_from_host(PORTS)[agent], f"http://{agent}:{PORTS[agent]}"

    from_host = card_at(outside)
    from_network = json.loads(stack.compose("run", "--rm", "orchestrator", "card", inside, "--json"))

    for card, url in [(from_host, outside), (from_network, inside)]:
        assert card["name"] == agent
        assert {card["url"], *(interface["url"] for interface in card["supportedInterfaces"])} == {f"{url}/"}


def test_caravan_on_the_host_uses_the_containers(stack: Project) -> None:
    report = run_caravan("3 days in Lisbon", "--agents", ",".join(stack.urls_from_host().values()))

    assert_trip(report, country="PT", currency="EUR")


def test_the_page_plans_a_trip_with_the_containers(stack: Project) -> None:
    with running_chromium() as browser, opened_tab(browser, stack.server_url()) as tab:
        plan(tab.page, "2 days in Porto")

        expect(tab.page.locator(".trip-map .map-pin").first).to_be_visible()


def test_the_server_and_the_command_line_share_their_runs(stack: Project) -> None:
    answer = process.run([CARAVAN, "send", stack.server_url(), UZBEKISTAN])

    [served] = (it["run"] for it in stack.orchestrator("runs") if it["prompt"] == UZBEKISTAN)
    report = stack.orchestrator("show", served)
    assert_trip(report, country="UZ", currency="UZS")
    assert all(answer.count(step["text"].strip()) == 1 for step in report["steps"])

    typed = stack.orchestrator("2 days in Rome")["run"]
    assert rpc.get(stack.server_url(), typed)["status"]["state"] == "completed"


def test_run_starts_the_agents_and_waits_for_them(project: Project) -> None:
    report = json.loads(project.compose("run", "--rm", "orchestrator", UZBEKISTAN, "--json"))

    assert_trip(report, country="UZ", currency="UZS")
    assert project.containers().keys() == AGENTS.keys()


def test_the_orchestrator_calls_the_containers_and_not_agents_of_its_own(project: Project) -> None:
    project.compose("up", "--wait", "planner", "language", "restaurant")
    # An absent service's name would be looked up outside the machine.
    project.override({"orchestrator": {"extra_hosts": ["currency:127.0.0.1"]}})

    with project.start("run", "--rm", "--no-deps", "orchestrator", "3 days in Lisbon") as run:
        run.finish(code=1)
        assert "http://currency:10004" in run.stderr


@pytest.mark.parametrize("in_terminal", [True, False], ids=["terminal", "pipe"])
def test_ctrl_c_cancels_the_run(project: Project, in_terminal: bool) -> None:
    slow_planner = {"command": ["/scripted", "--port", "10001"], "volumes": [f"{SCRIPTED}:/scripted:ro"]}
    project.override({"planner": slow_planner})
    if not in_terminal:
        # `docker` would get the signal too, and may end compose before that has passed it on.
        project.program = (str(INSTALLED / "compose/bin/docker-compose"),)
    keyboard, terminal = pty.openpty()
    tty = f"--no-TTY={not in_terminal}"

    with (
        os.fdopen(keyboard, "wb", buffering=0) as keys,
        os.fdopen(terminal, "rb"),
        project.start("run", tty, "orchestrator", "600:100", stdin=terminal) as run,
    ):
        run.wait_for("chunk-000000001")
        if in_terminal:
            keys.write(b"\x03")
        else:
            run.press_ctrl_c()
        run.finish(code=130, seconds=20)

    orchestrator = project.containers()["orchestrator"]["Id"]
    assert docker("wait", orchestrator) == "130"
    assert b"canceled" in subprocess.check_output(["docker", "logs", orchestrator], stderr=subprocess.STDOUT)


def test_the_agents_stop_without_being_killed(project: Project) -> None:
    project.compose("up", "--wait")

    began = time.monotonic()
    project.compose("stop")

    assert time.monotonic() - began < 8, "the engine kills a container after 15 s"
    assert [container["State"]["ExitCode"] for container in project.containers().values()] == [0] * len(PORTS)


def test_runs_and_tasks_outlive_their_containers_and_a_change_of_user(project: Project) -> None:
    orchestrator = project.orchestrator

    def in_planner(script: str) -> list[str]:
        return project.compose("exec", "planner", "sh", "-c", script).split()

    waiting = orchestrator("Plan a trip for 3 days", code=3)["run"]
    project.compose("down")

    assert [(it["run"], it["state"]) for it in orchestrator("runs")] == [(waiting, "input-required")]
    resumed = orchestrator("resume", waiting, "--answer", "Lisbon")
    assert resumed["steps"][0]["data"]["destination"]["country"] == "PT"
    # A task that was gone would have been started again, under the next attempt's message id.
    assert in_planner("cat /data/10000/planner.db-wal | grep -ao 'planner-2-[0-9]' | sort -u") == [
        "planner-2-0"
    ]

    project.write_env(CARAVAN_OCI_USER="1234")
    assert_trip(orchestrator("3 days in Lisbon"), country="PT", currency="EUR")
    assert in_planner("stat -c %u:%a /data/*") == ["10000:700", "1234:700"]
    assert in_planner("cd /data/1234 && ls *.db && find . -perm /077") == sorted(f"{it}.db" for it in AGENTS)
