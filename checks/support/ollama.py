"""A real Ollama server with a model that is small enough for tests, and useless for anything else."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import NamedTemporaryFile

from support.paths import INSTALLED
from support.process import run, serving

MODEL = "smol"
MODELS_FOLDER = INSTALLED / "ollama-models"

_PROGRAM = INSTALLED / "ollama/bin/ollama"
# Ollama refuses a request with tools unless the template has a place for them.
_CHAT_FORMAT = """{{- if .Tools }}<|im_start|>system
Tools: {{ .Tools }}<|im_end|>
{{ end }}{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


@contextmanager
def serving_ollama() -> Iterator[str]:
    variables = {"OLLAMA_HOST": "127.0.0.1:0", "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(MODELS_FOLDER)}
    with serving([_PROGRAM, "serve"], variables) as (url, _):
        add_model(url, MODEL, _CHAT_FORMAT)
        yield url


def add_model(url: str, name: str, template: str) -> str:
    """The same weights under this name and chat template."""
    weights = (INSTALLED / "smol").resolve()
    with NamedTemporaryFile("w") as modelfile:
        modelfile.write(f'FROM {weights}\nTEMPLATE """{template}"""\n')
        modelfile.write("PARAMETER stop <|im_end|>\nPARAMETER num_thread 1\n")
        modelfile.flush()
        run([_PROGRAM, "create", name, "--file", modelfile.name], {"OLLAMA_HOST": url})
    return name
