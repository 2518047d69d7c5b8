"""What `infer` prints for a continuous network."""

from argparse import Namespace
from typing import Any

import bnengine as bn
from bnengine.errors import BNError
from bnengine.progress import Progress
from bnstudio.cli.terminal import note
from bnstudio.project.document import Document
from bnstudio.project.numbers import belief_figures, evidence_probability
from bnstudio.project.problems import cautions

_QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}


def described(document: Document, options: Namespace, progress: Progress) -> tuple[dict[str, Any], str]:
    """As JSON and as text."""
    if options.joint or options.map or options.mpe is not None or options.filtered:
        raise BNError("--joint, --map, --mpe and --filtered are for discrete networks.")
    network, evidence = document.network, document.evidence
    found = bn.densities(network, evidence, samples=options.samples, seed=options.seed, progress=progress)
    note(cautions(document, found.extrapolated))
    answer: dict[str, Any] = {
        "log_evidence": found.log_evidence,
        "approximate": found.approximate,
        "posteriors": {
            name: {"mean": each.mean, "sd": each.deviation}
            | {k: each.quantile(p) for k, p in _QUANTILES.items()}
            for name, each in found.items()
        },
    }
    if sampled := found.approximation:
        note([sampled.sentence])
        answer |= {
            "samples": sampled.samples,
            "effective_samples": sampled.effective_samples,
            "log_evidence_error": sampled.log_evidence_error,
            "standard_errors": {name: {"mean": each.mean_error} for name, each in found.items()},
        }
    headline = evidence_probability(found.log_evidence, found.approximate, found.is_density)
    lines = [f"{headline}  (ln {found.log_evidence:.6g})"]
    for name, belief in found.items():
        lines += ["", name + (f"  [{evidence[name].text(network[name])}]" if name in evidence else "")]
        lines += [] if belief.is_known else [f"  {title:13}{text}" for title, text in belief_figures(belief)]
    return answer, "\n".join(lines)
