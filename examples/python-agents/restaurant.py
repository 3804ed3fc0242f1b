"""The restaurant agent, on AutoGen."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from a2a.types import AgentSkill
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.messages import ModelClientStreamingChunkEvent
from autogen_core.model_context import UnboundedChatCompletionContext
from autogen_core.models import AssistantMessage, LLMMessage, ModelFamily, ModelInfo, UserMessage
from autogen_ext.models.openai import OpenAIChatCompletionClient

from adapter import Said, serve
from options import Model

SKILL = AgentSkill(
    id="restaurant",
    name="Local food",
    description="Says what to eat at a destination, and where along the plan",
    tags=["travel", "restaurant", "food", "dishes", "レストラン", "食事", "料理"],
    examples=["What should I eat in Hanoi?", "台北でおすすめの料理は？"],
)
INSTRUCTIONS = (
    "You advise a traveller on food. Suggest local dishes, and districts or markets near the plan's stops "
    "to eat them in. Respect any diet. Invent no restaurant. Answer briefly, in the user's language."
)
# AutoGen must be told what a model can do, unless it knows the name.
TEXT_ONLY = ModelInfo(
    family=ModelFamily.UNKNOWN,
    vision=False,
    function_calling=False,
    json_output=False,
    structured_output=False,
)


async def answer(model: Model, conversation: list[Said]) -> AsyncGenerator[str, None]:
    *earlier, request = conversation
    client = OpenAIChatCompletionClient(
        model=model.name,
        base_url=model.base_url,
        api_key=model.api_key,
        max_tokens=model.max_tokens,
        model_info=TEXT_ONLY,
    )
    agent = AssistantAgent(
        SKILL.id,
        client,
        system_message=INSTRUCTIONS,
        model_context=UnboundedChatCompletionContext([_message(said) for said in earlier]),
        model_client_stream=True,
    )
    try:
        async with aclosing(agent.run_stream(task=request["content"])) as events:
            async for event in events:
                if isinstance(event, ModelClientStreamingChunkEvent):
                    yield event.content
    finally:
        # AutoGen leaves an abandoned stream open.
        await client.close()


def _message(said: Said) -> LLMMessage:
    if said["role"] == "user":
        return UserMessage(content=said["content"], source="user")
    return AssistantMessage(content=said["content"], source=SKILL.id)


if __name__ == "__main__":
    serve(SKILL, answer, default_port=10013)
