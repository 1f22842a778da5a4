"""A course's rules as a TOML file."""

import tomllib
from collections.abc import Sequence
from typing import Any

import tomli_w
from pydantic import TypeAdapter, ValidationError

from engine.model.errors import InputError
from engine.model.rules import Rules

_RULES = TypeAdapter(Rules)


def read_rules(content: bytes, name: str) -> Rules:
    try:
        return _RULES.validate_python(tomllib.loads(content.decode("utf-8-sig")))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{name} is not a TOML file of rules: {error}.") from error
    except ValidationError as error:
        raise InputError(
            "\n".join(
                f"{name}: {_in_words(each['loc'], each['type'], each['msg'])}" for each in error.errors()
            )
        ) from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _in_words(location: Sequence[int | str], kind: str, message: str) -> str:
    place = " ".join(str(step + 1) if isinstance(step, int) else step for step in location)
    if kind == "unexpected_keyword_argument":
        return (
            f"“{place}” is not a rule. Check its spelling, "
            f"and that it stands above the first [[group]] if it is for the whole course."
        )
    return (
        f"“{place}” is needed."
        if kind == "missing"
        else f"“{place}”: {message.replace('valid tuple', 'list')}."
    )


def write_rules(rules: Rules) -> str:
    """Every rule that is not the default, with each group and resit as a table of its own."""
    plain = _RULES.dump_python(rules, mode="json", exclude_defaults=True)
    tables = [(name, each) for name in ("group", "resit") for each in plain.pop(name, [])]
    grades = plain.pop("grades", {})
    parts = [_lines(plain), *(f"[[{name}]]\n{_lines(each)}" for name, each in tables)]
    if grades:
        parts.append(f"[grades]\n{_lines(grades)}")
    return "\n".join(filter(None, parts))


def _lines(table: dict[str, Any]) -> str:
    whole = {
        key: int(value) if isinstance(value, float) and value.is_integer() else value
        for key, value in table.items()
    }
    return tomli_w.dumps(dict(sorted(whole.items(), key=lambda each: each[0] != "name")))
