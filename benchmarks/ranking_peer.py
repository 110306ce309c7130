"""What the ranking benchmarks share: the questions, their metric, and bm25s with a stemmer."""

import gzip
import json
import re
import time

import bm25s
import Stemmer

STEMMERS = {"en", "de", "es", "ro", "tr", "ru", "el", "ar", "hi"}
STOP_WORDS = {"en", "de", "es", "ru", "tr"}
# Its usual pattern can't find the words of these languages.
TOKENS = {"ja": r"(?=(\w\w))", "zh": r"(?=(\w\w))", "th": r"(?=(\S\S\S))", "hi": r"[\w\u0900-\u0963]{2,}"}
CHUNK = re.compile(r"\S.{0,498}(?:\S(?=\s|$))|\S.{0,499}", re.DOTALL)


class Bm25s:
    """Chunks of up to 500 characters. Unlike our ranker, it is told the language."""

    def __init__(self, texts, language):
        self.options = {
            "stemmer": Stemmer.Stemmer(language) if language in STEMMERS else None,
            "stopwords": language if language in STOP_WORDS else None,
            "token_pattern": TOKENS.get(language, r"(?u)\b\w\w+\b"),
            "show_progress": False,
        }
        self.spans = [(number, *chunk.span()) for number, text in enumerate(texts) for chunk in CHUNK.finditer(text)]
        chunks = [texts[number][start:end] for number, start, end in self.spans]
        self.retriever = bm25s.BM25()
        self.retriever.index(bm25s.tokenize(chunks, **self.options), show_progress=False)

    def select(self, question, budget):
        tokens = bm25s.tokenize([question], return_ids=False, **self.options)
        count = min(len(self.spans), budget // 400 + 1)
        chosen = []
        for place in self.retriever.retrieve(tokens, k=count, show_progress=False).documents[0]:
            _, start, end = span = self.spans[place]
            if end - start <= budget:
                chosen.append(span)
                budget -= end - start
        return chosen


def read_lines(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_hit(spans, source, text, question, budget):
    """Whether an answer lies wholly inside the (source, start, end) spans, white space aside."""
    kept = [(start, end) for number, start, end in spans if number == source]
    return sum(end - start for _, start, end in spans) <= budget and any(
        all(text[at].isspace() or any(start <= at < end for start, end in kept) for at in range(*evidence))
        for evidence in question["evidence"]
    )


def timed(function, *arguments):
    """The result, and the CPU seconds that it took."""
    started = time.process_time()
    return function(*arguments), time.process_time() - started
