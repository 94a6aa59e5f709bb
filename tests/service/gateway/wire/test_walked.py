import random

import pytest

from pii.service.gateway.wire import anthropic, gemini
from pii.service.gateway.wire.formats import Outgoing, mask_request


def anthropic_turn(command, output):
    call = {"type": "tool_use", "id": "same", "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": "same", "content": output}
    return [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]


def gemini_turn(command, output):
    call = {"functionCall": {"name": "run", "args": {"command": command}}}
    result = {"functionResponse": {"name": "run", "response": {"output": output}}}
    return [{"role": "model", "parts": [call]}, {"role": "user", "parts": [result]}]


@pytest.mark.parametrize(
    "wire, field, turn",
    [(anthropic.WIRE, "messages", anthropic_turn), (gemini.WIRE, "contents", gemini_turn)],
)
def test_a_history_that_grows_and_is_rewound_goes_out_as_if_walked_whole(session, wire, field, turn):
    word = session.mask_text("first_name: Will").split()[-1]
    chance, history = random.Random(3), []
    for number in range(40):
        command = chance.choice([f"greet {word}", "ls"])
        del history[chance.randint(max(len(history) - 3, 0), len(history)) // 2 * 2 :]
        history += turn(command, f"Will it run, box{number}@fernpost.de?")
        # The next request may go on between a call and its result.
        mask_request(session, wire, Outgoing({field: history[:-1]}, {}))
        remembered = mask_request(session, wire, Outgoing({field: history}, {})).body[field]
        assert ("Will" in str(remembered[-1]), "@" in str(remembered)) == (command == "ls", False)
        session.storage.recent.clear()
        assert mask_request(session, wire, Outgoing({field: history}, {})).body[field] == remembered
