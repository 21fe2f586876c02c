"""Our shortcuts in Jinja's compiler change nothing that a template draws."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import Environment, StrictUndefined, UndefinedError
from markupsafe import Markup

from app.web.templates import environment

SOURCE = """
{% macro plain(a, b="<b>", class="c") %}
<p title="{{ a }}" class="{{ class }}">{{ b }}{{ a if b == 1 }}</p>{% endmacro %}
{% macro wraps(a) %}<i>{{ a }}{{ caller() if caller is defined }}</i>{% endmacro %}
{% macro many() %}{{ varargs | join("<") }}{{ kwargs.x }}{% endmacro %}
{% set block %}<u>{{ value }}</u>{% endset %}
{{ value }}{{ plain(value) }}{{ plain(value, 1) }}{{ plain(b=value, a=2, class=value) }}
{{ plain(*[value, value, value]) }}
{{ plain(block) }}{{ plain(1) ~ value }}{{ "<" ~ value }}{{ many(value, 2, x=value) }}{{ [value] }}{{ wraps(1) }}
{% for item in [value] %}{% call wraps(item) %}{{ plain(item) }}{% endcall %}{% endfor %}
{{ {"a": {"b": value}}.a.b }}{{ value.nothing is defined }}{% for n in {"c": [1]}.c %}{{ n.real }}{% endfor %}
"""
STOCK = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
OURS, THEIRS = environment.from_string(SOURCE), STOCK.from_string(SOURCE)
TEXT = st.text("a1é竜<>&'\" ", max_size=6) | st.text(max_size=4)


@given(TEXT | TEXT.map(Markup) | st.integers() | st.booleans() | st.none() | st.floats())
def test_a_template_draws_what_plain_jinja_would(value):
    assert OURS.render(value=value) == THEIRS.render(value=value)


@pytest.mark.parametrize(
    ("call", "error"),
    [("one()", UndefinedError), ("one(1, 2)", TypeError), ("one(1, b=2)", TypeError), ("other(1)", UndefinedError)],
)
def test_a_wrong_call_is_still_an_error(call, error):
    with pytest.raises(error):
        environment.from_string("{% macro one(a) %}{{ a }}{% endmacro %}{{ " + call + " }}").render()
