"""The icon, example networks, report template and manual."""

from pathlib import Path

FOLDER = Path(__file__).parent
# A wheel or a frozen build has a copy of the docs; a checkout has the docs themselves.
MANUAL = FOLDER / "manual" if (FOLDER / "manual").is_dir() else FOLDER.parents[1] / "docs"
