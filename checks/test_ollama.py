"""Every client library reaches a real model server. The model talks nonsense, so only structure counts."""

from support.ollama import MODEL
from support.report import UZBEKISTAN, assert_trip, run_caravan

MODELS = {
    "planner": f"ollama/{MODEL}",  # rig, Ollama's own protocol
    "language": f"groq/{MODEL}",  # genai, the OpenAI protocol
    "restaurant": f"anthropic/{MODEL}",  # rig, the Anthropic protocol
    "currency": f"openai/{MODEL}",  # async-openai
}


def test_a_trip_spread_over_three_protocols_and_three_libraries(ollama: str) -> None:
    variables = {
        "OLLAMA_HOST": ollama,
        "GROQ_BASE_URL": f"{ollama}/v1",
        "ANTHROPIC_BASE_URL": ollama,
        "ANTHROPIC_API_KEY": "not-a-key",
        "OPENAI_BASE_URL": f"{ollama}/v1",
        "CARAVAN_LLM__MAX_TOKENS": "24",
        "CARAVAN_LLM__TEMPERATURE": "0",
    }
    flags = [f"--model={step}={model}" for step, model in MODELS.items()]

    report = run_caravan(UZBEKISTAN, *flags, variables=variables)

    assert_trip(report, country="UZ", currency="UZS")
    for step in report["steps"]:
        advice = step["data"]["advice"]
        assert step["backend"] == advice["model"] == MODELS[step["id"]]
        # Vetting may leave out all that the model said.
        assert advice["text"].strip() or advice["sentences_left_out"]
        assert advice["text"].strip() in step["text"]
        assert ("途中で切れています" not in step["text"]) == advice["complete"]
        assert ("文は省きました" in step["text"]) == (advice["sentences_left_out"] > 0)
