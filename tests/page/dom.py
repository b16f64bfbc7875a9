"""Just enough of a document to ask what a page says."""

from html.parser import HTMLParser

from tests.support import example

NASTY = """game "</title><b>"
players "<b>", "</script>"
"<!--<script>" = 0
for "<img src=x>" in 1..2:
    both pick x, y from "<u>", "</script><img src=x>"
    if x == y: "<!--<script>" += 1
"</script>" pays "<!--<script>"
"""


def solved(name, **params):
    return example(name, **params).solve()


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.parts = tag, attributes, []

    @property
    def text(self):
        return " ".join(" ".join(self.parts).split())


class Dom(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.elements, self._open = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.elements.append(element := Element(tag, dict(attributes)))
        if tag not in ("meta", "input", "img"):
            self._open.append(element)

    def handle_endtag(self, tag):
        assert self._open.pop().tag == tag

    def handle_data(self, data):
        for element in self._open:
            element.parts.append(data)

    def all(self, name):
        """By tag, id or class."""
        return [
            each
            for each in self.elements
            if name in (each.tag, each.attributes.get("id"), *each.attributes.get("class", "").split())
        ]

    def texts(self, name):
        return [each.text for each in self.all(name)]

    def text(self, name):
        (text,) = self.texts(name)
        return text
