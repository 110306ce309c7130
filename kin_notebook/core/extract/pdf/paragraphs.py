"""Lines to paragraphs."""

from kin_notebook.core.extract.pdf.lines import BROKEN_WORD, Line


def join_lines(lines: list[Line]) -> str:
    parts = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above and not above.text.endswith(BROKEN_WORD):
            parts.append(" " if -line.size < above.baseline - line.baseline < 1.5 * line.size else "\n\n")
        parts.append(line.text)
    return "".join(parts).replace(BROKEN_WORD, "")
