import errno
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from prefect.client.orchestration import get_client

from absa_core.common.stage import Report
from absa_core.errors import InputError
from absa_pipeline.flows.servers.session import prefect_settings
from absa_pipeline.tasks import retries
from absa_pipeline.tasks.cache.entries import Entry
from absa_pipeline.tasks.cache.runner import CachedRunner
from tests.commands import eventually

calls = []
faults = []


def shout(job, text: Path, times=1):
    calls.append(text)
    (job.out / "loud.txt").write_text(text.read_text().upper() * times)
    if faults:
        raise faults.pop()
    return Report()


def draw(job, seed):
    calls.append(seed)
    return Report(warnings=["unlucky"] if seed == 13 else [])


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    monkeypatch.setattr(retries, "RETRY_DELAYS", [0, 0])
    monkeypatch.setenv("PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW", "ignore")
    calls.clear()
    faults.clear()
    with prefect_settings():
        yield CachedRunner(tmp_path / "cache", 1, "cpu")


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text("abc")
    return tmp_path / "text.txt"


def test_equal_arguments_hit_however_they_are_given(run, text, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    copy = Path(shutil.copy(text, tmp_path / "elsewhere"))
    assert run(shout, text) == run(shout, times=1, text=copy)
    assert [it.cached for it in run.finished] == [False, True]
    with get_client(sync_client=True) as client:
        eventually(
            lambda: any(
                (it.name, it.state_name) == ("shout", "Cached") for it in client.read_task_runs()
            )
        )


def test_changed_content_or_settings_miss(run, text):
    run(shout, text)
    text.write_text("xyz")
    assert (run(shout, text) / "loud.txt").read_text() == "XYZ"
    assert (run(shout, text, 2) / "loud.txt").read_text() == "XYZXYZ"


@pytest.mark.parametrize(
    "damage",
    [
        lambda out: (out / "loud.txt").unlink(),
        lambda out: (out / "loud.txt").write_text("ABD"),
        lambda out: shutil.rmtree(out),
        lambda out: (out.parent / "receipt.json").write_text("{"),
        lambda out: (out.parent / "prefect.json").write_text("{"),
    ],
)
def test_a_damaged_entry_never_gives_a_stale_hit(run, text, damage):
    damage(run(shout, text))
    assert (run(shout, text) / "loud.txt").read_text() == "ABC"


def test_only_a_random_stage_depends_on_the_threads(run, text):
    wider = CachedRunner(run.cache, 2, "cpu")
    assert run(shout, text) == wider(shout, text)
    assert run(draw, seed=0) != wider(draw, seed=0)


def test_a_hit_repeats_the_warnings(run):
    for _ in range(2):
        with pytest.warns(UserWarning, match="unlucky"):
            run(draw, seed=13)
    assert calls == [13]


def test_a_passing_fault_is_retried(run, text):
    faults.append(ConnectionResetError())
    assert (run(shout, text) / "loud.txt").read_text() == "ABC"
    assert len(calls) == 2


@pytest.mark.parametrize("fault", [InputError("no"), OSError(errno.ENOSPC, "full"), KeyError()])
def test_a_lasting_fault_is_not_retried_and_leaves_nothing(run, text, fault):
    faults.append(fault)
    with pytest.raises(type(fault)):
        run(shout, text)
    assert len(calls) == 1
    assert not list(run.cache.rglob("loud.txt"))
    assert (run(shout, text) / "loud.txt").read_text() == "ABC"


def test_two_at_once_do_the_work_once(tmp_path):
    def work(out):
        time.sleep(0.2)
        return {"done": True}

    with ThreadPoolExecutor(2) as pool:
        notes = list(pool.map(Entry(tmp_path / "entry").fill, [work, work]))
    assert notes.count(None) == 1
