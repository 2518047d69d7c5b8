"""The icon, example networks and report template."""

from pathlib import Path

FOLDER = Path(__file__).parent
