import asyncio
import os
import time

import pytest

from kin_notebook.core.extract.document import Payload
from kin_notebook.core.extract.workers import ParserError, parse

PDF = Payload(b"%PDF-1.4")


def test_a_parser_that_hangs_or_dies_costs_only_its_own_page():
    def hang(_):
        time.sleep(600)

    def die(_):
        os._exit(1)

    def answer(_):
        return os.getpid()

    async def all_at_once():
        jobs = [
            parse(hang, PDF, seconds=0.5),
            parse(die, PDF, seconds=60),
            *(parse(answer, PDF, seconds=60) for _ in "abc"),
        ]
        return await asyncio.gather(*jobs, return_exceptions=True)

    hung, died, *others = asyncio.run(all_at_once())
    assert "stopped after 0.5 s" in str(hung)
    assert "crashed" in str(died)
    assert all(isinstance(pid, int) and pid != os.getpid() for pid in others)


def test_a_parser_that_raises_is_named():
    with pytest.raises(ParserError, match="ZeroDivisionError"):
        asyncio.run(parse(lambda _: 1 / 0, Payload(b"text"), seconds=5))
