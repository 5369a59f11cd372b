"""The Jinja environment of the lectures' pages. It escapes by default."""

from typing import Any

import jinja2

_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("holdout.slides"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def render(template: str, /, **values: Any) -> str:
    return _environment.get_template(template).render(**values)
