"""The default recipe on real reviews, with its teachers and student cut short."""

import re
import sys
from pathlib import Path

import pytest

from absa_core.benchmarks import domains

DATA = Path(__file__).parents[3] / "shared" / "data"


@pytest.mark.slow
@pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")
def test_accuracy_on_a_dev_set_has_not_fallen(tmp_path, monkeypatch, capsys):
    small = ["--set=teachers.sample=1000", "--set=teachers.sentences=300", "--threads=1"]
    small += ["--set=cascade.transformer_share=1"]
    monkeypatch.setattr(
        sys, "argv", ["", "airline", f"--data={DATA}", f"--scratch={tmp_path}", *small]
    )
    domains.main()
    said = capsys.readouterr().out
    assert float(re.search(r"Mean F1: (\S+)", said)[1]) >= 69
    assert (tmp_path / "errors.csv").read_text().startswith("domain,aspect,sentiment")
