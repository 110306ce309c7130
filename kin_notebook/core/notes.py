"""Things to tell the user that are not part of a result. The interface in use shows them."""

from collections import deque

_waiting: deque[str] = deque(maxlen=100)
_said: set[str] = set()


def post(text: str) -> None:
    _waiting.append(text)


def post_once(text: str) -> None:
    if text not in _said:
        _said.add(text)
        post(text)


def drain() -> list[str]:
    return [_waiting.popleft() for _ in range(len(_waiting))]
