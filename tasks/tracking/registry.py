"""Models in MLflow's registry: their versions, the aliases, and why each stands where it does."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import mlflow
from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from absa_core.errors import InputError
from absa_core.storage.model_folder import read_manifest
from absa_pipeline.tasks.artifacts import escape
from absa_pipeline.tasks.cache.entries import Entry
from absa_pipeline.tasks.cache.fingerprint import hash_of
from absa_pipeline.tasks.tracking.addresses import CHALLENGER, CHAMPION, parse_address
from absa_pipeline.tasks.tracking.packaging import MODEL_ARTIFACT, log_pyfunc
from absa_pipeline.tasks.tracking.run_log import RunLog
from absa_pipeline.tasks.tracking.store import Store
from absa_pipeline.tasks.workspace.layout import check_name

_PREFIX = "absa."
_MAX_TAG = 5000
_GATE_LINE = "Gate: "
_LAST_CHAMPION = f"{_PREFIX}champion"


@dataclass(frozen=True, slots=True)
class Version:
    """`tags` are ours, without their prefix."""

    name: str
    number: int
    aliases: list[str]
    created: datetime
    run_id: str | None
    tags: dict[str, str]

    @property
    def uri(self) -> str:
        return f"models:/{self.name}/{self.number}"

    @property
    def cache_key(self) -> str:
        return f"model-{hash_of(self.tags.get('model_version'))}"

    @property
    def evaluation(self) -> dict[str, Any] | None:
        """The scores last measured on labelled data."""
        stored: dict[str, Any] | None = json.loads(self.tags.get("evaluation", "null"))
        return stored

    def as_json(self) -> dict[str, Any]:
        facts = ("model_version", "decision", "reason", "device")
        return {
            "name": self.name,
            "version": self.number,
            "uri": self.uri,
            "aliases": self.aliases,
            "created": self.created.isoformat(timespec="seconds"),
            **{fact: self.tags.get(fact) for fact in facts},
            "scores": (self.evaluation or {}).get("scores"),
        }


@dataclass(frozen=True, slots=True)
class Registry:
    """The aliases say who is champion, whoever set them. Changes are made inside `changing`.

    MLflow keeps no history of an alias, so a tag on the model names the last champion seen here.
    """

    store: Store

    def names(self) -> list[str]:
        names, token = [], None
        while True:
            page = self.store.client.search_registered_models(page_token=token)
            names += [model.name for model in page if f"{_PREFIX}model" in model.tags]
            if not (token := page.token):
                return names

    def versions(self, name: str) -> list[Version]:
        """Oldest first; none for an unknown name."""
        if not (model := self._model(name)):
            return []
        found = self.store.client.search_model_versions(f"name = '{name}'")
        return sorted((_version(it, model.aliases) for it in found), key=lambda it: it.number)

    def champion(self, name: str) -> Version | None:
        return next((it for it in self.versions(name) if CHAMPION in it.aliases), None)

    def last_champion(self, name: str) -> int | None:
        """The number of the version that held the alias when absa last looked."""
        model = self._model(name)
        if model and _LAST_CHAMPION in model.tags:
            return int(model.tags[_LAST_CHAMPION])
        # The first release kept no such tag.
        promoted = [it for it in self.versions(name) if it.tags.get("decision") == "promoted"]
        replaced = {it.tags.get("replaced") for it in promoted}
        standing = [it for it in promoted if str(it.number) not in replaced]
        holders = [it for it in promoted if CHAMPION in it.aliases]
        return next((it.number for it in [*standing[::-1], *holders]), None)

    def is_new(self, name: str) -> bool:
        """Whether no version has been champion or met the gate."""
        return self.last_champion(name) is None and not any(
            it.aliases or "decision" in it.tags for it in self.versions(name)
        )

    @contextmanager
    def changing(self, name: str) -> Iterator[None]:
        """Keep the workspace's other runs out, and first record a move that was made in MLflow."""
        with self.store.workspace.lock("registry"):
            if champion := self._unrecorded_champion(name):
                self.promote(champion, "Made champion in MLflow, not by the gate.")
            yield

    def catch_up(self, name: str) -> None:
        """Record a move that was made in MLflow, if there was one and this user may write."""
        try:
            if self._unrecorded_champion(name):
                with self.changing(name):
                    pass
        except MlflowException as error:
            if error.error_code != "PERMISSION_DENIED":
                raise

    def find(self, uri: str) -> Version:
        name, which = parse_address(uri)
        versions = self.versions(name)
        if not versions:
            known = ", ".join(self.names()) or "none yet"
            raise InputError(
                f"No model is named {name!r} (registered: {known}). Check --workspace, or train "
                f"one with `absa train --name {name}`."
            )
        for version in versions:
            if which in (str(version.number), *version.aliases):
                return version
        if which == "latest":
            return versions[-1]
        if which == CHAMPION:
            last = self.last_champion(name)
            exists = any(it.number == last for it in versions)
            raise InputError(
                f"No version of {name!r} has the alias {CHAMPION}. Choose one from `absa models "
                f"list`, and run `absa models promote {name} {last if exists else 'VERSION'}`."
            )
        choices = [f"@{alias}" for it in versions for alias in it.aliases]
        raise InputError(
            f"The model {name!r} has no version or alias {which!r}. It has "
            f"{', '.join([*choices, *(f'/{it.number}' for it in versions)])}."
        )

    def fetch(self, version: Version) -> Path:
        """Return the version's model folder, in the cache, where Dask's workers can read it."""
        if "model_version" not in version.tags:
            raise InputError(
                f"{version.uri} was not registered by absa. Use `absa models register FOLDER`."
            )

        def download(out: Path) -> dict[str, Any]:
            place = self.store.client.get_model_version_download_uri(
                version.name, str(version.number)
            )
            with tempfile.TemporaryDirectory(dir=out) as scratch:
                try:
                    got = mlflow.artifacts.download_artifacts(
                        f"{place}/{MODEL_ARTIFACT}", dst_path=scratch
                    )
                except MlflowException as error:
                    if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                        raise
                    raise InputError(
                        f"The files of {version.uri} are missing from {place}. Restore them from "
                        "a backup, or use another version."
                    ) from error
                read_manifest(Path(got).rename(out / "model"))
            return {}

        entry = Entry(self.store.workspace.cache / version.cache_key)
        entry.fill(download)
        return entry.out / "model"

    def add(self, name: str, folder: Path, log: RunLog) -> tuple[Version, bool]:
        """Return the version that holds this model, and whether it is new."""
        manifest = read_manifest(folder)
        for version in self.versions(name):
            if version.tags.get("model_version") == manifest["model_version"]:
                return version, False
        source = log_pyfunc(log, folder)
        client = self.store.client
        try:
            client.create_registered_model(name, description="Aspect-based opinions, by absa")
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
        client.set_registered_model_tag(name, f"{_PREFIX}model", "true")
        facts = ("model_version", "inputs", "seeds", "seed", "settings", "device")
        tags = _tags({fact: manifest[fact] for fact in facts})
        made = client.create_model_version(
            name, source, run_id=log.id, tags=tags, model_id=source.removeprefix("models:/")
        )
        return _version(made, {}), True

    def note(self, version: Version, **facts: object) -> None:
        for key, value in _tags(facts).items():
            self.store.client.set_model_version_tag(version.name, str(version.number), key, value)

    def note_evaluation(self, version: Version, evaluation: Mapping[str, Any]) -> None:
        """Keep the scores. The per-item results, too long for a tag, stay with the run."""
        self.note(
            version, evaluation={**evaluation, "confusions": {}, "correct": {}, "by_aspect": {}}
        )

    def hold(self, version: Version, decision: str, reason: str) -> None:
        """Make the version the challenger."""
        self._point(CHALLENGER, version)
        self._explain(version, decision, reason)

    def promote(self, version: Version, reason: str) -> None:
        if (last := self.last_champion(version.name)) not in (None, version.number):
            self.note(version, replaced=last)
        self._crown(version, reason)

    def roll_back(self, name: str) -> None:
        """Give the alias back to the version that last lost it."""
        champion = self.champion(name)
        number = champion.tags.get("replaced") if champion else self.last_champion(name)
        versions = self.versions(name) or [self.find(f"models:/{name}")]
        earlier = next((it for it in versions if str(it.number) == str(number)), None)
        if earlier is None:
            why = f"Version {number} was deleted" if number else "No version was champion before"
            raise InputError(
                f"{why}, so {name!r} has nothing to roll back to. Choose a version with "
                f"`absa models promote {name} VERSION`."
            )
        # A champion whose files are gone would stop every scheduled run.
        self.fetch(earlier)
        if champion:
            self._explain(champion, "rolled back", f"Rolled back to version {earlier.number}.")
            self._crown(earlier, f"Restored by a rollback of version {champion.number}.")
        else:
            self._crown(earlier, "Restored by a rollback, after its alias was removed.")

    def _model(self, name: str) -> RegisteredModel | None:
        try:
            return self.store.client.get_registered_model(check_name(name))
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None

    def _unrecorded_champion(self, name: str) -> Version | None:
        champion = self.champion(name)
        return champion if champion and champion.number != self.last_champion(name) else None

    def _crown(self, version: Version, reason: str) -> None:
        client = self.store.client
        self._point(CHAMPION, version)
        self._explain(version, "promoted", reason)
        if CHALLENGER in self.find(version.uri).aliases:
            client.delete_registered_model_alias(version.name, CHALLENGER)
        # Last, so that after a kill the next look completes the change.
        client.set_registered_model_tag(version.name, _LAST_CHAMPION, str(version.number))

    def _point(self, alias: str, version: Version) -> None:
        self.store.client.set_registered_model_alias(version.name, alias, str(version.number))

    def _explain(self, version: Version, decision: str, reason: str) -> None:
        """MLflow's pages cut tags short and show the description whole, so it says the same."""
        self.note(version, reason=reason, decision=decision)
        client, number = self.store.client, str(version.number)
        written = client.get_model_version(version.name, number).description or ""
        others = [line for line in written.splitlines() if not line.startswith(_GATE_LINE)]
        line = f"{_GATE_LINE}{decision}. {escape(reason)}"[:_MAX_TAG]
        client.update_model_version(version.name, number, "\n".join([line, *others]))


def _tags(facts: Mapping[str, object]) -> dict[str, str]:
    """A value too long for a tag is cut; the manifest among the version's files holds it whole."""
    return {
        _PREFIX + name: (value if isinstance(value, str) else json.dumps(value))[:_MAX_TAG]
        for name, value in facts.items()
    }


def _version(found: ModelVersion, aliases: Mapping[str, object]) -> Version:
    return Version(
        name=found.name,
        number=int(found.version),
        aliases=sorted(
            alias for alias, number in aliases.items() if str(number) == str(found.version)
        ),
        created=datetime.fromtimestamp(found.creation_timestamp / 1000, UTC),
        run_id=found.run_id,
        tags={k.removeprefix(_PREFIX): v for k, v in found.tags.items() if k.startswith(_PREFIX)},
    )
