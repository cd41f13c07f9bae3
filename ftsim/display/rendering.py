"""Filling in a template from display/templates. Whatever is put in stays text."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(template: str, **values: Any) -> str:
    loader = PackageLoader("ftsim.display")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"sort_keys": True, "separators": (",", ":")}
    return _NOT_IN_XML.sub("\ufffd", environment.get_template(template).render(values)) + "\n"
