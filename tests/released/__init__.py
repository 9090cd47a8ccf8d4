"""What released versions wrote and offered. Nothing here may be made again or edited."""

import tarfile
from pathlib import Path

FOLDER = Path(__file__).parent


def unpack(name, folder):
    with tarfile.open(FOLDER / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
