import openai
import pytest
from langchain_openai import ChatOpenAI

from tests.api.calls import QUESTION

MODEL = "ask-abstracts"


@pytest.fixture
def sdk(server):
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused") as opened:
        yield opened


def user(content):
    return {"role": "user", "content": content}


def test_the_library_is_the_one_model(sdk):
    assert [model.id for model in sdk.models.list()] == [MODEL]


def test_references_come_as_text_and_as_data(sdk, flash):
    parts = [{"type": "text", "text": QUESTION}, {"type": "image_url", "image_url": {"url": "data:,"}}]
    messages = [{"role": "system", "content": "Be helpful."}, user(parts)]
    completion = sdk.chat.completions.create(model=MODEL, messages=messages, temperature=0.3)
    text, references = completion.choices[0].message.content.split("\n\nReferences:\n")
    assert "H100" in text == completion.answer["text"]
    assert references.startswith("- [1] FlashSampling")
    assert completion.answer["sources"][0]["paper"]["id"] == flash.id


@pytest.mark.parametrize("question", [QUESTION, "How do TwinQuant and SPEAR differ?", "Who painted the Mona Lisa?"])
def test_a_stream_adds_up_to_the_plain_reply(sdk, question):
    plain = sdk.chat.completions.create(model=MODEL, messages=[user(question)])
    chunks = list(sdk.chat.completions.create(model=MODEL, messages=[user(question)], stream=True))
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == plain.choices[0].message.content
    assert (chunks[-1].choices[0].finish_reason, chunks[-1].answer) == ("stop", plain.answer)


def test_chat_openai_follows_up_however_long_the_chat(server):
    model = ChatOpenAI(base_url=f"{server.url}/v1", api_key="unused", model=MODEL)
    opening = user("Which paper fuses sampling into the LM-head matmul?")  # no name: only the reply says which it is
    chat = [user("Hello"), {"role": "assistant", "content": None}] * 60 + [opening, model.invoke([opening])]
    reply = "".join(chunk.text for chunk in model.stream([*chat, user("Which GPUs was it tested on?")]))
    assert "H100" in reply
    assert "- [1] FlashSampling" in reply


@pytest.mark.parametrize(
    ("messages", "words"),
    [([], "messages"), ([{"role": "system", "content": "Hi"}], "role is user"), ([user("a" * 2001)], "2,?000")],
)
def test_errors_have_openais_shape(sdk, messages, words):
    with pytest.raises(openai.UnprocessableEntityError, match=words) as raised:
        sdk.chat.completions.create(model=MODEL, messages=messages, stream=True)
    assert raised.value.type == "invalid_request_error"


def test_so_do_those_of_the_guard_and_of_unknown_routes(sdk, locked):
    with pytest.raises(openai.NotFoundError) as missing:
        sdk.embeddings.create(model=MODEL, input="a")
    with pytest.raises(openai.AuthenticationError) as refused:
        sdk.with_options(base_url=f"{locked.url}/v1").models.list()
    assert "/docs" in missing.value.body["message"]
    assert "ABSTRACTS_TOKEN" in refused.value.body["message"]
