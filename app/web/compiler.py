"""Jinja's compiler, with shortcuts for attributes, calls and escaping, because drawing is much of what a push costs.

The templates mean what they would in plain Jinja, which tests/web/test_compiler.py checks. Only functions that ask for
Jinja's context cannot be called from them.
"""

import re
from collections.abc import Callable
from typing import Any

import markupsafe
from jinja2 import Environment, compiler, nodes, runtime, utils
from markupsafe import Markup

has_markup = re.compile("[&<>'\"]").search


def safe(html: str) -> Markup:
    """`Markup(html)`, for what is known to be text."""
    return str.__new__(Markup, html)


def escape(value: Any) -> str:
    """Output is only ever joined, so what needs no escaping need not be wrapped either."""
    kind = type(value)
    if kind is Markup or (kind is str and not has_markup(value)):
        return value  # type: ignore[no-any-return]
    return str(value) if kind is int else "" if kind is runtime.Undefined else markupsafe.escape(value)


def direct_macro(environment: Environment, draw: Callable[..., str], *signature: Any) -> Callable[..., Any]:
    """Jinja's own `Macro` sorts out only the calls that need it."""
    _, names, takes_kwargs, takes_varargs, takes_caller, _ = signature
    stock, count = runtime.Macro(environment, draw, *signature), len(names)
    if takes_kwargs or takes_varargs:
        return stock

    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs or takes_caller or len(args) != count:
            if takes_caller and "caller" not in kwargs:
                return stock(*args, **kwargs)
            args = (*args, *[kwargs.pop(name, utils.missing) for name in names[len(args) :]])
            args = (*args, kwargs.pop("caller")) if "caller" in kwargs else args
        return str.__new__(Markup, draw(*args, **kwargs))

    return call


class Compiler(compiler.CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: compiler.Frame | None = None) -> None:  # noqa: N802
        super().visit_Template(node, frame)
        self.writeline(f"from operator import call; from {__name__} import escape, direct_macro as Macro")

    def visit_Getattr(self, node: nodes.Getattr, frame: compiler.Frame) -> None:  # noqa: N802
        self.write("(found if (found := getattr(holder := ")
        self.visit(node.node, frame)
        self.write(f", {node.attr!r}, missing)) is not missing else environment.getattr(holder, {node.attr!r}))")

    def visit_Call(self, node: nodes.Call, frame: compiler.Frame, forward_caller: bool = False) -> None:  # noqa: N802
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")
