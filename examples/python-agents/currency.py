"""The currency agent, on the OpenAI Agents SDK. Its rates come from a tool."""

from collections.abc import AsyncGenerator

from a2a.types import AgentSkill
from agents import (
    Agent,
    ModelSettings,
    OpenAIChatCompletionsModel,
    Runner,
    function_tool,
    set_tracing_disabled,
)
from currency_converter import CurrencyConverter
from openai import AsyncOpenAI

from adapter import Said, serve
from options import Model

SKILL = AgentSkill(
    id="currency",
    name="Local money",
    description="Names a destination's currency, and converts at the European Central Bank's rates",
    tags=["travel", "currency", "money", "exchange rate", "通貨", "両替", "為替"],
    examples=["What is 50 euros in baht?", "1万円をドルに換算して"],
)
INSTRUCTIONS = (
    "You advise a traveller on money. Name the local currency. Take every rate and converted amount from the "
    "convert tool, and give its date. If the tool has no rate, say that you have none: never give one from "
    "memory. Answer briefly, in the user's language."
)
# The package carries the rates up to the day of its release, so nothing is fetched.
RATES = CurrencyConverter()
RATES_DATE = RATES.bounds["EUR"].last_date


@function_tool
def convert(amount: float, source: str, target: str) -> str:
    """Convert money at the European Central Bank's reference rate.

    Args:
        amount: How much to convert; 1 gives the rate.
        source: The ISO 4217 code of the amount, such as EUR.
        target: The ISO 4217 code to convert it to.
    """
    source, target = source.upper(), target.upper()
    for code in (source, target):
        if code not in RATES.bounds or RATES.bounds[code].last_date < RATES_DATE:
            return f"There is no rate for {code}."
    result = RATES.convert(amount, source, target, RATES_DATE)
    return f"{amount:,.2f} {source} = {result:,.6f} {target} (European Central Bank, {RATES_DATE})"


async def answer(model: Model, conversation: list[Said]) -> AsyncGenerator[str, None]:
    async with AsyncOpenAI(base_url=model.base_url, api_key=model.api_key) as client:
        agent = Agent(
            name=SKILL.id,
            instructions=INSTRUCTIONS,
            tools=[convert],
            model=OpenAIChatCompletionsModel(model.name, client),
            model_settings=ModelSettings(max_tokens=model.max_tokens),
        )
        run = Runner.run_streamed(
            agent, [{"role": it["role"], "content": it["content"]} for it in conversation]
        )
        try:
            async for event in run.stream_events():
                if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
                    yield event.data.delta
        finally:
            # The run is a task of its own, and would go on without a reader.
            run.cancel()


if __name__ == "__main__":
    # By default the SDK uploads every run to OpenAI.
    set_tracing_disabled(True)
    serve(SKILL, answer, default_port=10014)
