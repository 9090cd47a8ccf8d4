"""Store the dataset that this version makes of exports whose ids are awkward.

    python -m tests.released.make_dataset tests/released/format-N-dataset.tar.xz

The texts are model-written. An output of `absa analyze` is among the exports, by mistake.
"""

import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pandas as pd

from tests.released import unpack
from tests.released.make import absa

EXPORTS = {
    "french.csv": """date,text
15 mars 2024,The crepes were light and the cider was crisp.
3 janvier 2024,Lovely.
9 février 2024,Lovely.
2 avril 2024,Please forget that I found the onion soup salty.
""",
    "ambiguous.csv": """date,text
01/03/2025,Tasty steak.
10/03/2025,The dessert was dry and the coffee was cold.
""",
    "american.csv": """date,title,text
03/25/2025,Loud,The band drowned out our conversation all night.
03/04/2025,Fine,Decent fries.
03/05/2025,Late,Please forget that our table was not ready.
""",
    "from-one.csv": """review_id,text
1,Great pasta.
2,Rude manager.
3,The beer was flat and warm and far too expensive.
""",
    "coded.csv": """id,text
K41,The patio was charming. The waiter forgot our drinks twice.
K57,The burger was juicy. The music was too loud for talking.
""",
}
KEPT = [
    "inbox",
    *(f"absa-workspace/{it}" for it in ("datasets", "forgotten.json", "workspace.json")),
]


def make(folder):
    unpack("format-1", folder)
    for part in ("inbox", "absa-workspace/datasets"):
        shutil.rmtree(folder / part)
    (folder / "inbox").mkdir()
    for day, (name, content) in enumerate(EXPORTS.items(), 1):
        (folder / "inbox" / name).write_text(content, encoding="utf-8")
        os.utime(folder / "inbox" / name, (day * 86400, day * 86400))
    absa(folder, "analyze", "inbox/coded.csv", "--model=model", "--out=inbox/output.csv")
    os.utime(folder / "inbox" / "output.csv", (9 * 86400, 9 * 86400))
    reviews = pd.read_parquet(f"{absa(folder, 'score')['dataset']}/reviews")
    absa(folder, "forget", *reviews.review_id[reviews.text.str.contains("Please forget")])
    for page in list(folder.rglob("report.html")):
        page.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        with tarfile.open(sys.argv[1], "x:xz") as archive:
            for name in KEPT:
                archive.add(Path(scratch, name), name)
