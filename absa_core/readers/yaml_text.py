"""YAML as people mean it: every scalar is the text that was typed, so `no` is not False."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.files import nested_too_deep, open_input

_MAX_VALUES = 200_000


def read_yaml(path: str | PathLike[str]) -> Any:
    """Dicts, lists, strings and None. A key that is given twice is refused, not overwritten."""
    with open_input(Path(path)) as file:
        text, name = file.whole_text(limits.MAX_YAML_BYTES), str(file)
    # A code fence comes along from a chat, and tabs and no-break spaces from editors and pages.
    text = re.sub(r"(?m)^```\w*[ \r]*$", "", text).expandtabs(2).replace("\xa0", " ")
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except RecursionError:
        raise nested_too_deep(name) from None
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        lines = dict.fromkeys(m.line + 1 for m in (mark, error.problem_mark) if m)
        raise InputError(
            f"{name} is not valid YAML at line {' to '.join(map(str, lines))}: {error.problem}. "
            "Check the indentation, the brackets, and that a space follows each colon."
        ) from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise InputError(f"{name} is not valid YAML: {error}. Save it as plain text.") from error
    return root and _Builder(name).build(root, 0)


class _Builder:
    """Aliases let a short file stand for an endless one, so depth and size are counted.

    Neither PyYAML nor ruamel.yaml limits them.
    """

    def __init__(self, name: str) -> None:
        self._name, self._values = name, 0

    def build(self, node: yaml.Node, depth: int) -> Any:
        self._values += 1
        if depth > limits.MAX_NESTING:
            raise nested_too_deep(self._name)
        if self._values > _MAX_VALUES:
            raise InputError(
                f"The aliases of {self._name} expand past the limit of {_MAX_VALUES:,} values. "
                "Write the words out."
            )
        if isinstance(node, yaml.ScalarNode):
            return None if node.value in ("", "~") and not node.style else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, depth + 1) for item in node.value]
        mapping = {}
        for key, value in node.value:
            where = f"{self._name}, line {key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"{where}: a name must be a word, not a list. Correct it.")
            if key.value in mapping:
                raise InputError(f"{where}: {key.value!r} is named twice. Merge the two.")
            mapping[key.value] = self.build(value, depth + 1)
        return mapping
