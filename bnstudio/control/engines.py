"""One compiled network for all the analyses."""

import threading
from typing import TYPE_CHECKING

import bnengine as bn
from bnengine.model.network import Network

if TYPE_CHECKING:
    from bnengine.inference.engine import Inference


class Engines:
    """For workers, as making an engine may take a while. Several can query the same one at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: Inference | None = None

    def of(self, network: Network) -> "Inference":
        with self._lock:
            if self._last is None or self._last.network is not network:
                self._last = bn.Inference(network)
            return self._last
