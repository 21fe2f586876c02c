from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.web.markdown import markdown

PICTURES = {"1.webp": "/pictures/1.webp"}


def attributes(text):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, pairs: found.extend((tag, *pair) for pair in pairs or [("", "")])
    parser.feed(markdown(text, PICTURES))
    return found


def test_a_notes_own_picture_is_shown_with_its_description():
    found = attributes('![The "old" <mill>](1.webp)')
    assert ("img", "src", "/pictures/1.webp") in found
    assert ("img", "alt", 'The "old" <mill>') in found


def test_an_image_on_another_host_becomes_a_link_that_opens_a_new_tab():
    assert markdown("![a map](https://example.org/map.png)") == (
        '<p><a href="https://example.org/map.png" target="_blank" rel="noopener noreferrer">a map</a></p>\n'
    )


@pytest.mark.parametrize(
    "address",
    ["javascript:alert(1)", "JaVa&#83;cript:alert(1)", "data:image/png;base64,AA", "//example.org", "/join/1"],
)
def test_only_web_and_mail_addresses_become_links(address):
    assert not [found for found in attributes(f"[a]({address}) ![b]({address})") if found[1] in ("href", "src")]


def test_raw_html_stays_text():
    assert markdown("<b onclick=x>hi</b>") == "<p>&lt;b onclick=x&gt;hi&lt;/b&gt;</p>\n"


def test_a_tables_columns_align_without_inline_styles():
    assert ("td", "class", "right") in attributes("| Item | Cost |\n|---|--:|\n| Rope | 5 |")


@pytest.mark.parametrize(
    "text",
    [
        "<b>" + "![" * 20_000,
        "|a" * 200 + "\n" + "|-" * 200 + "\n" + "a\n" * 200,
        "[a]: http://" + "x" * 9999 + "\n\n" + "[a] " * 999,
    ],
    ids=["brackets", "padded table", "repeated address"],
)
def test_text_that_would_be_slow_or_huge_as_markdown_is_shown_as_typed(text):
    assert markdown(text).striptags() == " ".join(text.split())
    assert len(markdown(text)) < 2 * len(text)


SCRAPS = [
    "![",
    "[",
    "](",
    ")",
    "1.webp",
    "http://x",
    "javascript:x",
    "<img src=x>",
    '"',
    " ",
    "\n",
    "|",
    "-:",
    "`",
    "*",
]


@given(st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join))
def test_no_text_loads_anything_but_its_own_pictures(text):
    for _, name, value in attributes(text):
        assert name in ("", "href", "target", "rel", "src", "alt", "loading", "class", "start")
        assert name != "src" or value == "/pictures/1.webp"
        assert name != "href" or value.startswith(("http://x", "/pictures/1.webp"))
