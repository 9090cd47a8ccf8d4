"""What a release offers to programs: signatures, flags, settings, parameters and `--json` keys.

    python -m tests.released.interface tests/released/interface-N.json

Run it once, on the commit that is released. Later releases must offer all that the file holds.
"""

import argparse
import dataclasses
import inspect
import json
import sys
import tempfile
from pathlib import Path
from pkgutil import resolve_name

import absa_core
from absa_core.config import RECIPES, Settings
from absa_pipeline.deployments.catalog import deployments
from absa_pipeline.flows.cli import build_parser
from absa_pipeline.flows.project import Project, read_project
from tests.released import make, unpack


def signatures():
    found = {}
    for name in absa_core.__all__:
        thing = getattr(absa_core, name)
        if inspect.isfunction(thing):
            found[name] = _parameters(thing)
            continue
        for member, method in inspect.getmembers(thing, inspect.isfunction):
            if not member.startswith("_"):
                found[f"{name}.{member}"] = _parameters(method)
        if dataclasses.is_dataclass(thing):
            found[name] = {field.name: "field" for field in dataclasses.fields(thing)}
    return found


def _parameters(function):
    return {
        it.name: {
            "place": place if it.kind is it.POSITIONAL_OR_KEYWORD else None,
            "default": "required" if it.default is it.empty else repr(it.default),
        }
        for place, it in enumerate(inspect.signature(function).parameters.values())
    }


def flags(parser=None, command="absa"):
    found = {command: {}}
    for action in (parser or build_parser())._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                found |= flags(inner, f"{command} {name}")
            continue
        for flag in action.option_strings or [action.dest]:
            found[command][flag] = {
                "takes_a_value": action.nargs != 0,
                "default": "required" if action.required else "optional",
                "choices": dict.fromkeys(action.choices or (), True),
            }
    return found


def settings():
    groups = dataclasses.asdict(Settings.of("paper"))
    names = [f"{group}.{name}" for group in groups if group != "recipe" for name in groups[group]]
    values = {name: groups[name.split(".")[0]][name.split(".")[1]] for name in names}
    return {"recipes": list(RECIPES), "examples": values}


def deployed(project):
    found = {}
    for deployment in deployments(read_project(str(project)), project):
        schema = deployment._parameter_openapi_schema.model_dump()
        forms = {"": schema, **schema["definitions"]}
        assert resolve_name(":".join(deployment.entrypoint.rsplit(".", 1)))
        found[deployment.entrypoint] = {
            f"{form}.{name}".lstrip("."): {
                "default": "required" if name in fields.get("required", ()) else "optional"
            }
            for form, fields in forms.items()
            for name in fields.get("properties", ())
        }
    return found


def offered(project):
    return {
        "signatures": signatures(),
        "flags": flags(),
        "deployments": deployed(project),
        "project": dict.fromkeys(Project.model_fields, True),
    }


def json_keys(absa, folder):
    """Run the commands in an unpacked `format-1`. `absa` takes arguments and returns the object."""
    small = [f"--set={name}={value}" for name, value in make.QUICK.items()]
    inbox, aspects, opinions = folder / "inbox", folder / "aspects.yaml", folder / "new.parquet"
    champion, project = "models:/cafe@champion", folder / "absa.yaml"
    train = ["train", inbox, "--aspects", aspects, "--name=cafe", "--recipe=paper", *small]
    with project.open("a") as file:
        file.write(f"eval: labelled.csv\nrecipe: paper\nsettings: {json.dumps(make.QUICK)}\n")
    labelled = folder / "labelled.csv"
    labelled.write_text("text,aspect,sentiment\nGood soup.,food,positive\nRude.,service,negative\n")
    tour = {
        "inspect": ["inspect", inbox],
        "init": ["init", "--template=restaurant", "--out", folder / "new.yaml"],
        "seeds": ["seeds", inbox, "--aspects", aspects, "--recipe=paper"],
        "analyze": ["analyze", inbox, "--model", champion, "--out", opinions],
        "evaluate": ["evaluate", labelled, "--model", champion],
        "report": ["report", opinions, "--out", folder / "new.html"],
        "audit": ["audit", opinions, "--out", folder / "new.csv"],
        "audit --keep": ["audit", "--keep", folder / "audit.csv", "--name=cafe"],
        "score": ["score", project],
        "train": [*train, "--eval", labelled],
        "retrain": ["retrain", project],
        "models list": ["models", "list"],
        "models promote": ["models", "promote", "cafe", "2"],
        "models rollback": ["models", "rollback", "cafe"],
        "models register": ["models", "register", folder / "model", "--name=other"],
        "demo": ["demo", "--recipe=paper", *small],
        "forget": ["forget", "R98822"],
        "clean": ["clean"],
    }
    return {name: _keys(absa(*arguments)) for name, arguments in tour.items()}


def _keys(result):
    """The keys of two levels, but for those that are the user's words or the model's findings."""
    data = ("topic_words", "opinions", "statuses", "scores", "confusions", "aspects", "seeds")
    found = {}
    for key, value in result.items():
        first = value[0] if isinstance(value, list) and value else value
        inner = first if isinstance(first, dict) and key not in data else ()
        found[key] = dict.fromkeys(inner, True)
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        stored = unpack("format-1", Path(scratch))
        pinned = {**offered(stored / "absa.yaml"), "settings": settings()}
        pinned["json"] = json_keys(lambda *arguments: make.absa(stored, *arguments), stored)
    groups = (f'"{name}": {json.dumps(group)}' for name, group in pinned.items())
    with Path(sys.argv[1]).open("x") as file:
        file.write("{\n" + ",\n".join(groups) + "\n}\n")
