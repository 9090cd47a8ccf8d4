import json
import subprocess
import sys

from absa_pipeline.flows.cli import main

CONTENT = "Stars;Date;Review\n5;01/02/2024;[red]Good\x1b[0m soup\n4;;\n1;2;3;4\n"


def test_inspect_accounts_for_every_row(saved, tmp_path, capsys):
    rejects = tmp_path / "rejects.csv"
    assert main(["inspect", str(saved(CONTENT)), "--json", "--rejects", str(rejects)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [result[key] for key in ("rows", "with_text", "empty", "damaged")] == [3, 1, 1, 1]
    assert result["files"][0]["columns"]["text"] == "Review"
    assert result["first"][0]["rating"] == 5
    assert any("--date-order" in doubt for doubt in result["warnings"])
    assert "1;2;3;4" in rejects.read_text(encoding="utf-8")


def test_inspect_shows_text_as_text(saved, capsys):
    assert main(["inspect", str(saved(CONTENT)), "--date-order", "dmy"]) == 0
    shown = capsys.readouterr().out
    assert "[red]Good" in shown
    assert "2024-02-01" in shown
    assert "\x1b" not in shown


def test_a_mistake_exits_with_2(saved, capsys):
    assert main(["inspect", str(saved(CONTENT)), "--text-column", "body"]) == 2
    assert "no column 'body'" in capsys.readouterr().err


def test_inspect_loads_nothing_slow(saved):
    script = (
        "import sys; from absa_pipeline.flows.cli import main; "
        "sys.exit(main(sys.argv[1:]) or len({'torch', 'prefect', 'mlflow'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, "inspect", str(saved(CONTENT))]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 0
