"""The click parameter type for bounded floats."""

import math
from typing import Any

import click

from slu_stream.errors import SluError


class NumberRange(click.FloatRange):
    """A `FloatRange` that rejects NaN, which click accepts in any range and which would disable a limit."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            raise SluError(f"{param.opts[0] if param else 'the option'} takes only numbers, not {value!r}")
        return number
