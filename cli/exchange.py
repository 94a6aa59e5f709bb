"""One request to the control socket, with its failures in words. It imports nothing that takes time."""

from pii.cli.hook_client import NO_ANSWER, post
from pii.core.errors import PiiError


class NoAnswer(PiiError):
    pass


def exchange(socket: str, verb: str, body: bytes, headers: str = "") -> bytes:
    try:
        accepted, answer = post(socket, verb, body, headers)
    except TimeoutError as error:
        raise NoAnswer(NO_ANSWER, "") from error
    if not accepted:
        raise PiiError(answer.decode().removeprefix("pii: "), "")
    return answer
