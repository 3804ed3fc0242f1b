"""An agent served by Google ADK. Its model is scripted: it calls a tool and then answers."""

import socket
import sys
from collections.abc import AsyncGenerator

import uvicorn
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import LlmAgent
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai.types import Content, GenerateContentResponseUsageMetadata, Part


class Scripted(BaseLlm):
    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        is_first = len(llm_request.contents) == 1
        part = Part.from_function_call(name="weather", args={}) if is_first else Part(text="Sunny.")
        usage = GenerateContentResponseUsageMetadata(prompt_token_count=30, candidates_token_count=4)
        yield LlmResponse(content=Content(role="model", parts=[part]), usage_metadata=usage)


def weather() -> str:
    """Tells the weather."""
    return "sunny"


listener = socket.create_server(("127.0.0.1", 0))
port = listener.getsockname()[1]
agent = LlmAgent(name="forecaster", model=Scripted(model="scripted"), tools=[weather])
print(f"listening on 127.0.0.1:{port}", file=sys.stderr, flush=True)
uvicorn.Server(uvicorn.Config(to_a2a(agent, host="127.0.0.1", port=port))).run([listener])
