"""What a reader of the beliefs should know about the tables behind them."""

from bnengine.errors import listing, quoted
from bnengine.model.network import Network


def unfinished_notice(network: Network) -> str:
    names = [quoted(node.label) for node in network if node.unfinished_count]
    if not names:
        return ""
    subject = f"The table of {names[0]} is" if len(names) == 1 else f"The tables of {listing(names, 3)} are"
    return f"{subject} unfinished, so the beliefs are provisional."
