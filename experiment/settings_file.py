"""Reading and writing study.yaml."""

import difflib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from ..stimuli.errors import UserError, refuse, refuse_newer_format
from .settings import FORMAT, Settings

LARGEST_BYTES = 1_000_000
_LISTS_OF_THEIR_OWN = ("actions", "exclusions")

Keys = tuple[str | int, ...]


def default_settings() -> Settings:
    return Settings.model_validate(_defaults())


def read_settings(path: Path) -> Settings:
    with path.open("rb") as file:
        return parse_settings(file.read(LARGEST_BYTES + 1), path)


def parse_settings(content: bytes, path: Path) -> Settings:
    """The settings in a file's bytes; a key that it leaves out has its default."""
    if len(content) > LARGEST_BYTES:
        raise UserError(f"{path}: the file is over the limit of 1 MB. Shorten it.")
    lines: dict[Keys, int] = {}
    try:
        given = _plain(yaml.compose(content.decode("utf-8-sig"), yaml.BaseLoader), (), lines, set(), path)
    except UnicodeDecodeError:
        raise UserError(f"{path}: this is not UTF-8 text. Save it with the encoding UTF-8.") from None
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise UserError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: {getattr(error, 'problem', 'this is not YAML')}. "
            "Indent with spaces, and put quotes around a text that holds a colon or begins with a sign."
        ) from None
    if not isinstance(given, dict):
        raise UserError(f"{path}: there are no settings in it. `cubelab init` writes a file to start from.")
    if isinstance(found := given.get("format"), str) and re.fullmatch(r"[0-9]{1,9}", found):
        refuse_newer_format(path, int(found), FORMAT)

    problems = []
    merged = _merged(given, _defaults(), (), unknown := [])
    for keys, known in unknown:
        close = difflib.get_close_matches(keys[-1].lower(), known, n=1)
        remedy = f"Did you mean {close[0]}?" if close else f"The keys here are {', '.join(known)}."
        problems.append(f"{_place(path, keys, lines)}: there is no such setting. {remedy}")
    try:
        settings = Settings.model_validate(merged)
    except ValidationError as error:
        for fault in error.errors():
            found = f", not {fault['input'][:40]!r}" if isinstance(fault["input"], str) else ""
            reason = str(fault["ctx"]["error"]) if fault["type"] == "value_error" else fault["msg"] + found  # type: ignore[typeddict-item]
            if fault["type"] in ("dict_type", "model_type", "dataclass_type"):
                reason = 'write each entry beneath it on a line of its own, indented, as "name: value"'
            elif fault["type"] == "string_type" and isinstance(fault["input"], dict):
                reason = "this text holds a colon, so put quotes around it"
            elif fault["type"] == "float_parsing" and "," in fault["input"]:
                reason = f"write {fault['input'][:40]!r} with a decimal point"
            problems.append(f"{_place(path, fault['loc'], lines)}: {reason.rstrip('.')}.")
        refuse(problems)
        raise
    refuse(problems)
    return settings


def settings_bytes(settings: Settings) -> bytes:
    """The commented default file, with each section that differs rewritten."""
    values, defaults = settings.model_dump(), default_settings().model_dump()
    blocks = []
    for block in _template().split("\n\n"):
        comment = "".join(line for line in block.splitlines(keepends=True) if line.startswith("#"))
        key = block[len(comment) :].split(":")[0]
        if repr(values[key]) != repr(defaults[key]):  # Equal dicts may differ in order, which is the board's.
            block = comment + yaml.safe_dump({key: values[key]}, allow_unicode=True, sort_keys=False, width=100)
        blocks.append(block.rstrip("\n"))
    return ("\n\n".join(blocks) + "\n").encode("utf-8")


def _template() -> str:
    return files("cubelab.assets").joinpath("study.yaml").read_text(encoding="utf-8")


@cache
def _defaults() -> dict[str, Any]:
    return yaml.load(_template(), yaml.CSafeLoader) | {"exclusions": {}}


def _plain(node: yaml.Node | None, keys: Keys, lines: dict[Keys, int], seen: set[int], path: Path) -> Any:
    """Dicts, lists and text. Nothing is typed by its look, so 007 and No stay what they say."""
    if node is None or isinstance(node, yaml.ScalarNode):
        return node and node.value
    if id(node) in seen:
        raise UserError(f"{_place(path, keys, lines)}: this repeats a section with *. Write it out.")
    seen.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        lines |= {(*keys, i): item.start_mark.line + 1 for i, item in enumerate(node.value)}
        return [_plain(item, (*keys, i), lines, seen, path) for i, item in enumerate(node.value)]
    mapping = {}
    for key_node, value in node.value:
        key = key_node.value if isinstance(key_node, yaml.ScalarNode) else "{...}"
        lines[*keys, key] = key_node.start_mark.line + 1
        if key in mapping:
            raise UserError(f"{_place(path, (*keys, key), lines)}: this key occurs twice. Keep one.")
        mapping[key] = _plain(value, (*keys, key), lines, seen, path)
    return mapping


def _merged(given: Any, default: Any, keys: Keys, unknown: list[tuple[Any, list[str]]]) -> Any:
    if given in ("", "~", "null") and isinstance(default, dict | list):
        given = type(default)()
    if isinstance(default, list) and isinstance(given, str) and keys[-1] == "instructions":
        return [given]
    if isinstance(given, str) and keys[-1:] == ("other_machines",):
        return given.replace(",", " ").split()
    if not (isinstance(given, dict) and isinstance(default, dict)) or (keys and keys[0] in _LISTS_OF_THEIR_OWN):
        return given
    unknown += [((*keys, key), list(default)) for key in given if key not in default]
    return {
        key: _merged(given[key], value, (*keys, key), unknown) if key in given else value
        for key, value in default.items()
    }


def _place(path: Path, keys: Keys, lines: dict[Keys, int]) -> str:
    line = next((lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in lines), None)
    name = ".".join(str(key + 1 if isinstance(key, int) else key) for key in keys if key != "[key]")
    return f"{path}{f', line {line}' if line else ''}, {name}"
