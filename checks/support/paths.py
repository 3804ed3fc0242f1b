"""Where the repository, the installed tools and the built binaries are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CHECKS = ROOT / "checks"
# Ollama imports no model through a symbolic link.
INSTALLED = (ROOT / ".checks").resolve()
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"

CARAVAN = BUILT / "caravan"
SCRIPTED = BUILT / "examples" / "scripted"
AGENTS = {
    "planner": BUILT / "travel-planner-agent",
    "language": BUILT / "language-agent",
    "restaurant": BUILT / "restaurant-agent",
    "currency": BUILT / "currency-agent",
}
