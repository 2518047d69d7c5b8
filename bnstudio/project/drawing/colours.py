"""The colours of both themes. Blue is belief and orange is evidence, which colour-blind eyes tell apart."""

from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Colours:
    dark: bool
    window: str
    canvas: str
    surface: str
    header: str
    border: str
    outline: str
    text: str
    muted: str
    track: str
    arc: str
    accent: str
    on_accent: str
    bar: str
    evidence: str
    danger: str
    note: str

    @property
    def caution(self) -> str:
        return mix(self.evidence, self.text, 0.25)

    @property
    def time(self) -> str:
        return "#b98af0" if self.dark else "#8445cf"

    @property
    def doing(self) -> str:
        """Of an intervention, as against what is seen."""
        return "#35c29b" if self.dark else "#0b8a68"

    def tint(self, colour: str, strength: float = 0.16) -> str:
        """A wash of `colour` over the surface, on which ordinary text stays readable."""
        return mix(self.surface, colour, strength * (1.3 if self.dark else 1))


LIGHT = Colours(
    dark=False,
    window="#f6f7f9",
    canvas="#eef1f5",
    surface="#ffffff",
    header="#f1f4f8",
    border="#d9dee6",
    outline="#bcc5d2",
    text="#1c2430",
    muted="#5f6b7c",
    track="#e9edf3",
    arc="#7d8a9e",
    accent="#2463d6",
    on_accent="#ffffff",
    bar="#4a86e8",
    evidence="#d97706",
    danger="#c42b3a",
    note="#fff8d6",
)
DARK = Colours(
    dark=True,
    window="#1d2128",
    canvas="#15181e",
    surface="#252a33",
    header="#2f3540",
    border="#363d49",
    outline="#4a5363",
    text="#e6eaf0",
    muted="#9aa5b5",
    track="#353c48",
    arc="#78859a",
    accent="#6ea3ff",
    on_accent="#10141b",
    bar="#5b94f2",
    evidence="#f2a33c",
    danger="#ff7b86",
    note="#3b3826",
)

# Okabe and Ito's set, without the orange that marks evidence.
NODE_COLOURS = {
    "Sky": "#56b4e9",
    "Blue": "#0072b2",
    "Green": "#009e73",
    "Yellow": "#f0e442",
    "Red": "#d5402b",
    "Purple": "#cc79a7",
    "Grey": "#8a8f98",
}


@lru_cache(maxsize=1024)
def mix(base: str, colour: str, share: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
