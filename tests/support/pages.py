"""A stand-in for a browser's page: its live parts as text, patched by id as static/js/morph.js does."""

import re

OPENING = re.compile(r'\s*<([a-z0-9]+) id="([^"]+)"')


def end_of_element(html, start, tag):
    depth = 0
    for found in re.compile(rf"<(/?){tag}[\s>]").finditer(html, start):
        depth += -1 if found[1] else 1
        if not depth:
            return html.index(">", found.start()) + 1
    raise AssertionError(f"An unclosed <{tag}>.")


def elements(frame):
    """The top-level elements of a frame, by id."""
    position = 0
    while found := OPENING.match(frame, position):
        position = end_of_element(frame, found.start(), found[1])
        yield found[2], frame[found.start() : position].strip()
    assert not frame[position:].strip(), f"Every pushed element starts with its id: {frame[position:][:80]}"


class Page:
    def __init__(self, html):
        self.parts, self.entries = "", {}
        for key, element in elements(html):
            self.add_entry(key, element) if key.startswith("e-") else setattr(self, "parts", self.parts + element)

    def add_entry(self, key, element):
        if key in self.entries and place(self.entries[key]) != place(element):
            del self.entries[key]
        self.entries[key] = element

    def apply(self, frame):
        for key, element in elements(frame):
            if key.startswith("e-"):
                self.add_entry(key, element)
                continue
            old = re.search(rf'<([a-z0-9]+) id="{re.escape(key)}"', self.parts)
            assert old, f"The page has nothing with the id {key}."
            self.parts = (
                self.parts[: old.start()] + element + self.parts[end_of_element(self.parts, old.start(), old[1]) :]
            )

    def assert_same_as(self, fresh):
        assert self.parts.splitlines() == fresh.parts.splitlines()
        latest = sorted(self.entries.values(), key=place)[-len(fresh.entries) :] if self.entries else []
        assert latest == list(fresh.entries.values())


def place(entry):
    return int(re.search(r'data-at="(\d+)"', entry)[1])
