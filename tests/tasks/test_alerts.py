import email
import json
import re
from datetime import datetime

import pytest
from apprise.plugins.slack import NotifySlack

from absa_core.errors import InputError
from absa_core.report.flags import FLAGS_FILE, write_flags
from absa_core.report.summary import summarize
from absa_pipeline.flows.project import read_project
from absa_pipeline.tasks.alerts import Alerts
from absa_pipeline.tasks.workspace.layout import Workspace
from tests.commands import absa
from tests.grouping.said import reviews_of
from tests.opinion_tables import RATES, random_reviews, table_of
from tests.receiver import receiver
from tests.released import unpack

BAD_FILE = [{"file": "<!channel>.csv", "reason": "It is empty."}]


@pytest.fixture
def hook():
    with receiver() as server:
        yield server


def alerts_to(tmp_path, *addresses):
    return Alerts(Workspace.open(tmp_path), "cafe", addresses)


def taken(hook):
    """The messages since the last call."""
    messages = [f"{it['title']}\n{it['message']}" for it in map(json.loads, hook.bodies)]
    hook.bodies.clear()
    return messages


def test_a_flag_is_sent_once_while_it_lasts_and_a_new_one_is_sent_alone(tmp_path, hook):
    def rate(aspect, day, branch):
        risen = aspect == "food" and day.month >= 9
        return 0.8 if risen or (aspect, branch) == ("drinks", "Station") else RATES[aspect]

    alerts = alerts_to(tmp_path, f"http://{hook.address}")
    (current := tmp_path / "datasets/cafe/current").mkdir(parents=True)

    def news_after(reviews):
        write_flags(summarize(table_of(reviews), by="branch", period="month"), current / FLAGS_FILE)
        alerts.flags(None)
        return taken(hook)

    year = random_reviews(1200, rate=rate)
    (first,) = news_after([it for it in year if it[0]["date"].month < 12])
    autumn = sum(9 <= it[0]["date"].month < 12 for it in year)
    assert re.search(rf"about food since 2025-09-01: \d+ of {autumn} reviews, against", first)
    assert "Station does worse than the others on drinks" in first

    when = {"date": datetime(2025, 12, 15), "date_precision": "day", "branch": "Harbour"}
    year += reviews_of({"The [rice] was {gluey}.": 15}, **when)
    (second,) = news_after(year)
    assert 'A new complaint, "gluey rice": 15 of' in second
    assert "about food" not in second and "Station" not in second
    assert news_after(year) == []
    assert "gluey" not in alerts.workspace.alerts("cafe").read_text()


def test_only_the_address_that_missed_an_alert_gets_it_again(tmp_path, hook, caplog):
    with receiver(500) as failing:
        secret = f"http://{failing.address}/hook?sig=hunter2"
        alerts = alerts_to(tmp_path, f"json://{hook.address}", secret)
        with pytest.warns(UserWarning, match="address 2 under") as raised:
            alerts.set_aside(BAD_FILE)
        failing.status = 200
        for _ in range(2):
            alerts.set_aside(BAD_FILE)
    assert (len(hook.bodies), failing.paths) == (1, ["/hook?sig=hunter2"] * 2)
    ledger = alerts.workspace.alerts("cafe").read_text()
    assert "hunter2" not in str(raised[0].message) + ledger + caplog.text


def test_slack_and_mail_get_a_files_name_as_text(tmp_path, hook, monkeypatch):
    monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{hook.address}")
    monkeypatch.setenv("SLACK", "slack://T000/B000/secret")
    with receiver(mail=True) as mail:
        to_mail = f"mailto://{mail.address}?from=absa@cafe.test&to=owner@cafe.test"
        alerts_to(tmp_path, "${SLACK}", to_mail).set_aside(BAD_FILE)
    assert b"&lt;!channel&gt;.csv" in hook.bodies[0] and b"<!" not in hook.bodies[0]
    message = email.message_from_bytes(mail.bodies[0])
    assert message["Subject"] == "absa cafe: set aside from the inbox"
    for part in message.walk():
        if part.get_content_type() == "text/html":
            assert b"<!channel>" not in part.get_payload(decode=True)


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("pigeon://hunter2", "address 1"),
        ("${ABSA_NOT_SET}", "ABSA_NOT_SET"),
        ("{to: hunter2}", "list of addresses"),
    ],
)
def test_a_wrong_address_is_refused_without_its_secret(tmp_path, value, named):
    (tmp_path / "absa.yaml").write_text(f"inbox: .\naspects: a.yaml\nnotify: {value}")
    with pytest.raises(InputError, match=named) as raised:
        read_project(str(tmp_path / "absa.yaml"))
    assert "hunter2" not in str(raised.value)


def test_scoring_alerts_once_of_a_bad_file_and_of_each_spell_of_failure(server, tmp_path, hook):
    project, inbox = unpack("format-1", tmp_path) / "absa.yaml", tmp_path / "inbox"
    project.write_text(f"{project.read_text()}notify: http://{hook.address}\n")

    def score(status=0):
        absa(tmp_path / "absa-workspace", "score", project, status=status)
        return taken(hook)

    inbox.rename(tmp_path / "away")
    (failure,) = score(2)
    assert failure.startswith("absa cafe: score failed\nThe inbox")
    assert score(2) == []

    (tmp_path / "away").rename(inbox)
    (inbox / "cut.xlsx").write_bytes(b"PK\x03\x04 cut short")
    assert any("set aside from the inbox\ncut.xlsx: " in it for it in score())
    assert score() == []

    inbox.rename(tmp_path / "away")
    assert score(2) == [failure]
