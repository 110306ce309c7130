"""Stage 2: one walk over the tree, giving its runs of text and the elements that hold them."""

from dataclasses import dataclass, field

from turbohtml import Element, Text

from kin_notebook.core.extract.html.cleaning import HIDDEN

# Any other tag, custom ones included, starts a new run.
INLINE_TAGS = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q rb rt ruby s samp small"
    " span strike strong sub sup time tt u var wbr".split()
)
_SETTING_OF_TAG = {
    "a": "link",
    "nav": "navigation",
    "menu": "navigation",
    "header": "header",
    "footer": "footer",
    "aside": "aside",
    "article": "article",
    "main": "main",
    "form": "form",
    "button": "control",
    "label": "control",
    "dialog": "hidden",
    "noscript": "noscript",
    "figure": "figure",
    "figcaption": "caption",
    "blockquote": "quote",
    "table": "table",
    "li": "item",
    "dl": "definitions",
    "details": "details",
    "p": "paragraph",
    "pre": "code",
    "code": "code",
    "time": "time",
    "b": "bold",
    "strong": "bold",
    "i": "italic",
    "em": "italic",
    "h1": "h1",
    "h2": "h2",
    "h3": "h3",
    "h4": "h4",
    "h5": "h4",
    "h6": "h4",
}
_SETTING_OF_SELECTOR = {
    "[role=navigation], [role=menu]": "navigation",
    "[role=contentinfo]": "footer",
    "[role=complementary]": "aside",
    "[role=main]": "main",
    "[itemprop=articleBody]": "story",
    f"{HIDDEN}, [role=dialog], [aria-hidden=true]": "hidden",
}
# The surroundings that an element hands down to all that it holds, one bit each.
SETTINGS = tuple(dict.fromkeys([*_SETTING_OF_TAG.values(), *_SETTING_OF_SELECTOR.values()]))
BIT = {name: 1 << place for place, name in enumerate(SETTINGS)}
HEADING_BITS = BIT["h1"] | BIT["h2"] | BIT["h3"] | BIT["h4"]
_BIT_OF_TAG = {tag: BIT[name] for tag, name in _SETTING_OF_TAG.items()}


@dataclass(slots=True)
class Outline:
    """Parallel lists. Elements are in document order, the body first; only those that hold text are listed."""

    elements: list[Element] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # tag, class and id
    settings: list[int] = field(default_factory=list)
    # A piece is a text node that is not blank.
    pieces: list[Text] = field(default_factory=list)
    piece_owners: list[int] = field(default_factory=list)
    piece_texts: list[str] = field(default_factory=list)
    # A run is the pieces that follow one another in the same block: a paragraph, a heading, a cell.
    run_starts: list[int] = field(default_factory=list)
    run_blocks: list[int] = field(default_factory=list)
    run_texts: list[str] = field(default_factory=list)


def outline_of(body: Element) -> Outline:
    # The hottest loop of extraction, hence the local names.
    outline = Outline([body], [0], ["body"], [0])
    elements, parents, names, settings = outline.elements, outline.parents, outline.names, outline.settings
    pieces, owners, texts = outline.pieces, outline.piece_owners, outline.piece_texts
    marked = _marked_elements(body)
    places: dict[object, int] = {body: 0}
    blocks = [0]
    open_block = -1
    for node in body.descendants:
        if type(node) is not Text or (text := node.data).isspace() or not text:
            continue
        element = node.parent
        unlisted = []
        while (place := places.get(element)) is None:
            assert isinstance(element, Element)
            unlisted.append(element)
            element = element.parent
        while unlisted:
            element = unlisted.pop()
            tag = element.tag
            parents.append(place)
            settings.append(settings[place] | _BIT_OF_TAG.get(tag, 0) | marked.get(element, 0))
            blocks.append(blocks[place] if tag in INLINE_TAGS else len(elements))
            names.append(f"{tag} {element.attr('class', '')} {element.attr('id', '')}")
            places[element] = place = len(elements)
            elements.append(element)
        if blocks[place] != open_block:
            open_block = blocks[place]
            outline.run_starts.append(len(pieces))
            outline.run_blocks.append(open_block)
        pieces.append(node)
        owners.append(place)
        texts.append(text)
    starts = outline.run_starts
    outline.run_texts = [
        " ".join(" ".join(texts[start:end]).split())
        for start, end in zip(starts, [*starts[1:], len(texts)], strict=False)
    ]
    return outline


def _marked_elements(body: Element) -> dict[Element, int]:
    marked: dict[Element, int] = {}
    for element in body.select("[role], [itemprop], [hidden], [style*=none], [style*=hidden], [aria-hidden=true]"):
        marked[element] = sum(BIT[name] for selector, name in _SETTING_OF_SELECTOR.items() if element.matches(selector))
    return marked
