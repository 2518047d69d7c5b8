"""How the file as a whole is read."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from bnengine import files
from bnengine.data.choices import PARQUET_EXTENSIONS, SEPARATORS, WORKBOOK_EXTENSIONS, Dialect
from bnstudio.control.importing import Import
from bnstudio.ui.widgets import STRETCH, combo, configured, label, panel, row

_DECIMALS = {None: "Guess", ".": "1,234.5", ",": "1.234,5"}
_ENCODINGS = {
    None: "Guess",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "mac_roman": "Mac Roman",
}


class DialectBar(QWidget):
    def __init__(self, source: Import) -> None:
        super().__init__()
        self._source = source
        self._first_line = configured(
            QSpinBox(), minimum=1, maximum=1_000_000, accessibleName="Starts at line", keyboardTracking=False
        )
        self._header = configured(
            QCheckBox("Has a header"), toolTip="The first row names the columns", checked=True
        )
        self._boxes = {
            "sheet": self._box("Sheet", "sheet", {}),
            "separator": self._box("Separator", "separator", SEPARATORS),
            "decimal": self._box("Numbers", "decimal", _DECIMALS),
            "encoding": self._box("Encoding", "encoding", _ENCODINGS),
        }
        sheet, separator, decimal, encoding = self._boxes.values()
        self._captioned = {
            field: panel(row(label(field.accessibleName(), "muted"), field))
            for field in (sheet, separator, self._first_line, decimal, encoding)
        }
        self.setLayout(row(*self._captioned.values(), self._header, STRETCH, spacing=18))
        self._first_line.valueChanged.connect(lambda line: self._reread(first_line=line, has_header=None))
        self._header.clicked.connect(lambda on: self._reread(has_header=on))
        source.changed.connect(self._refresh)
        self._refresh()

    def _box(self, name: str, field: str, choices: Mapping[Any, str]) -> QComboBox:
        return combo(name, choices, partial(self._choose, field))

    def _choose(self, field: str, value: str | None) -> None:
        afresh = {"first_line": None, "has_header": None} if field in ("sheet", "separator") else {}
        self._reread(**afresh, **{field: value})

    def _reread(self, **changes: Any) -> None:
        assert self._source.path
        self._source.read(self._source.path, replace(self._source.asked, **changes))

    def _refresh(self) -> None:
        source = self._source
        extension = files.extension(source.path or "")
        is_workbook, is_parquet = extension in WORKBOOK_EXTENSIONS, extension in PARQUET_EXTENSIONS
        self.setVisible(source.path is not None and not is_parquet)
        for field, shown in (
            ("sheet", is_workbook),
            ("separator", not is_workbook),
            ("encoding", not is_workbook),
        ):
            self._captioned[self._boxes[field]].setVisible(shown)
        dialect: Dialect = source.preview.reading.sheet.dialect if source.preview else source.asked
        if source.preview:
            self._boxes["sheet"].clear()
            for name in source.preview.reading.sheet.sheets:
                self._boxes["sheet"].addItem(name, name)
        for field, box in self._boxes.items():
            box.setCurrentIndex(max(box.findData(getattr(dialect, field)), 0))
        self._first_line.blockSignals(True)
        self._first_line.setValue(dialect.first_line or 1)
        self._first_line.blockSignals(False)
        self._header.setChecked(dialect.has_header is not False)
