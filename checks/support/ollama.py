"""A real Ollama server with a model that is small enough for tests, and useless for anything else."""

from collections.abc import Iterator
from contextlib import contextmanager

from support.paths import INSTALLED
from support.process import run, serving

MODEL = "smol"
MODELS_FOLDER = INSTALLED / "ollama-models"

_PROGRAM = INSTALLED / "ollama/bin/ollama"
# Ollama refuses a request with tools unless the template has a place for them.
_CHAT_FORMAT = '''TEMPLATE """{{- if .Tools }}<|im_start|>system
Tools: {{ .Tools }}<|im_end|>
{{ end }}{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''


@contextmanager
def serving_ollama() -> Iterator[str]:
    variables = {"OLLAMA_HOST": "127.0.0.1:0", "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(MODELS_FOLDER)}
    with serving([_PROGRAM, "serve"], variables) as (url, server):
        modelfile = server.folder / "Modelfile"
        modelfile.write_text(f"FROM {INSTALLED / 'smol'}\n{_CHAT_FORMAT}PARAMETER num_thread 1\n")
        run([_PROGRAM, "create", MODEL, "--file", modelfile], {"OLLAMA_HOST": url})
        yield url
