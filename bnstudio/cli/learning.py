"""The commands that learn a network, fit its tables and compare graphs."""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bnengine as bn
from bnengine.data.table import DataTable
from bnengine.errors import BNError, counted, quoted
from bnengine.learning import settings
from bnengine.learning.settings import Estimator, Fitting, Method
from bnengine.limits import MAX_PARENTS
from bnengine.model.continuous import COPULAS, MARGINALS
from bnengine.progress import Progress
from bnstudio.cli.inputs import read, read_data
from bnstudio.cli.options import (
    BINNING,
    DATA,
    FILE,
    JSON,
    READING,
    RULE,
    SEED,
    Option,
    choice,
    number,
    option,
    output,
    repeatable,
)
from bnstudio.cli.terminal import note, result
from bnstudio.project import learning, transfer
from bnstudio.project.document import Document
from bnstudio.project.methods import measures
from bnstudio.project.records import as_json

if TYPE_CHECKING:
    from bnengine.learning.structure import Learned


def _real(name: str, what: str, default: float | None = None) -> Option:
    return option(
        name,
        type=float,
        default=default,
        metavar="X",
        help=what + (f" (default {default:g})" if default else ""),
    )


def _arcs(name: str, what: str) -> Option:
    return option(name, nargs=2, action="append", default=[], metavar=("PARENT", "CHILD"), help=what)


_ESTIMATOR = (
    choice("--estimate", settings.ESTIMATES),
    choice("--prior", settings.PRIORS),
    _real("--prior-weight", "in imagined cases", 1.0),
)
_SEQUENCES = (
    option("--id", metavar="COLUMN", help="names the sequence that a row belongs to"),
    option(
        "--time", metavar="COLUMN", help="orders a sequence's rows; with it or --id, the network is dynamic"
    ),
)
LEARN_OPTIONS = (
    DATA,
    *_SEQUENCES,
    output("the network or project to write", required=False),
    choice("--algorithm", settings.ALGORITHMS),
    choice("--score", settings.SCORES),
    option("--target", default="", metavar="NODE", help="the column to predict"),
    _real("--sample-size", "the equivalent sample size of BD and BDeu", 1.0),
    option("--prior-network", type=Path, metavar="FILE", help="for the BD score"),
    number("--restarts", "further runs of the search", 0),
    choice("--test", settings.TESTS, "for the methods that test"),
    _real("--alpha", "the tests' significance level", Method.alpha),
    _arcs("--require", "an arc that must be there"),
    _arcs("--forbid", "an arc that must not"),
    option(
        "--tier",
        nargs="+",
        action="append",
        default=[],
        metavar="COLUMN",
        help="one time tier; earliest first",
    ),
    number("--max-parents", "per node", MAX_PARENTS),
    option("--start", type=Path, metavar="FILE", help="a network whose graph the search starts from"),
    repeatable("--gap-state", metavar="COLUMN", help="treat its gaps as a state"),
    *_ESTIMATOR,
    choice("--marginal", MARGINALS, "of a continuous network"),
    choice("--copula", COPULAS),
    number("--bootstrap", "resamples, for the confidence in each arc"),
    _real("--average", "with --bootstrap: keep the edges found in this share, such as 0.5"),
    number("--folds", "cross-validate the prediction of the target", metavar="K"),
    _real("--hold-out", "validate on this share of the rows"),
    RULE,
    SEED,
    JSON,
    *READING,
    *BINNING,
)
FIT_OPTIONS = (
    FILE,
    DATA,
    *_SEQUENCES,
    output("the network or project to write"),
    repeatable("--node", metavar="NODE", help="fit only these"),
    *_ESTIMATOR,
    number("--max-iterations", "rounds of EM (default 50)", 50),
    _real("--tolerance", "the least relative gain in a round", 1e-6),
    number("--restarts", "runs of EM (default 1)", 1),
    option(
        "--marginal", type=str.lower, metavar="M", help="another kind for a continuous network's marginals"
    ),
    option("--copula", type=str.lower, metavar="C", help="another kind for its copulas"),
    choice("--start", settings.STARTS, "the tables that EM starts from"),
    SEED,
    *READING,
)


def _estimator(options: Namespace) -> Estimator:
    return Estimator(options.estimate, options.prior, options.prior_weight)


def _method(options: Namespace) -> Method:
    same = ("algorithm", "score", "sample_size", "restarts", "test", "alpha", "target", "max_parents", "seed")
    return Method(
        **{name: getattr(options, name) for name in same},
        marginal=options.marginal,
        copula=options.copula,
        required=options.require,
        forbidden=options.forbid,
        tiers=options.tier,
        gaps_as_state=options.gap_state,
        estimator=_estimator(options),
    )


def learn(options: Namespace, progress: Progress) -> None:
    from bnengine.learning.structure import Study  # loads numba

    if options.output:
        transfer.check_destination(options.output)
    validates = options.folds is not None or options.hold_out is not None
    if validates and not options.target:
        raise BNError("Validation needs a column to predict. Name it with --target.")
    if options.average is not None and options.bootstrap is None:
        raise BNError("--average needs --bootstrap.")
    if options.hold_out is not None:
        settings.check_hold_out(options.hold_out)
    if options.prior_network and options.score != "bd":
        raise BNError("--prior-network needs --score bd.")
    if options.output and not options.output.parent.is_dir():
        raise BNError(f"There is no folder {quoted(str(options.output.parent))}.")
    method, table = _method(options), read_data(options, progress).table
    note(table.notes)
    if options.id or options.time:
        if validates or options.bootstrap is not None or options.start or options.prior_network:
            raise BNError("Sequences are learned without validation, bootstrap, a start or a prior network.")
        _learn_dynamic(options, method, table, progress)
        return
    if options.start:
        method = replace(
            method, start=learning.arcs_among(read(options.start, progress).network, list(table.by_name))
        )
        if not method.start:
            raise BNError(f"No arc of {quoted(options.start.name)} joins two of the data's columns.")
    shared: dict[str, Any] = {
        "prior_network": options.prior_network and read(options.prior_network, progress).network,
        "progress": progress,
    }
    confidence = (
        None if options.bootstrap is None else bn.bootstrap(table, method, options.bootstrap, **shared)
    )
    if confidence and options.average is not None:
        learned = confidence.averaged(options.average, progress)
    else:
        learned = Study(table, method, **shared).learn()
    note(learned.notes)
    is_project = bool(options.output) and transfer.is_project(options.output)
    document = learning.learned_document(learned, table, progress, lay_out=is_project)
    found, lines = _described(learned, table)
    if confidence:
        document, found["confidence"] = learning.with_confidence(document, confidence), confidence.pairs()
        lines += ["", *(f"{edges:4.0%}  {a} -- {b}" for a, b, edges, _ in found["confidence"])]
    if validates:
        folds, hold_out = 5 if options.folds is None else options.folds, options.hold_out or 0.0
        candidates = {f"Learned by {method.algorithm}": method}
        validation = bn.validate(
            table,
            options.target,
            candidates,
            folds=folds,
            hold_out=hold_out,
            rule=options.rule,
            seed=options.seed,
            **shared,
        )
        document, found["validation"] = learning.with_validation(document, validation), as_json(validation)
        lines += [
            "",
            validation.sentence,
            *(f"{title:24}" + "".join(f"{c:>16}" for c in cells) for title, *cells in measures(validation)),
        ]
        note(validation.notes)
    if options.output:
        note(
            transfer.write_document(
                document if is_project else replace(document, data=None), options.output, progress
            )
        )
    result(json.dumps(found) if options.json else "\n".join(lines))


def _described(learned: "Learned", table: DataTable) -> tuple[dict[str, Any], list[str]]:
    """As JSON and as lines. A search's result is its graph, and that of tests is their edges."""
    by_tests = learned.record.method.algorithm in settings.BY_TESTS
    undirected = learned.undirected if by_tests else []
    pairs = [(edge.first, edge.second) for edge in learned.edges]
    found = {
        "rows": len(table),
        "nodes": list(learned.network.by_name),
        "arcs": [pair for pair in pairs if pair not in undirected] if by_tests else learned.arcs,
        "undirected": undirected,
        "edges": [[edge.first, edge.sign, edge.second] for edge in learned.edges],
        "score": learned.score,
    }
    lines = (
        map(str, learned.edges) if by_tests else (f"{parent} -> {child}" for parent, child in learned.arcs)
    )
    return found, [f"{learned.network.size_text} from {counted(len(table), 'row')}", *lines]


def _learn_dynamic(options: Namespace, method: Method, table: DataTable, progress: Progress) -> None:
    document, outcome = learning.from_sequences(
        Document(), table, (options.id, options.time), method, progress
    )
    network = document.network
    note(outcome.record.notes)
    if options.output:
        note(transfer.write_document(document, options.output, progress))
    temporal = [[network.by_id[node].name for node in arc] for arc in network.temporal_arc_ids]
    answer = {
        "rows": len(table),
        "nodes": list(network.by_name),
        "arcs": network.arcs,
        "undirected": [],
        "temporal_arcs": temporal,
    }
    lines = [*(f"{a} -> {b}" for a, b in network.arcs), *(f"{a}[t-1] -> {b}" for a, b in temporal)]
    result(json.dumps(answer) if options.json else "\n".join(lines))


def fit(options: Namespace, progress: Progress) -> None:
    from bnengine.learning.parameters import fitted  # loads numba

    transfer.check_destination(options.output)
    limits = options.max_iterations, options.tolerance, options.restarts
    fitting = Fitting(
        *limits,
        _estimator(options),
        options.node or None,
        options.start,
        options.seed,
        options.marginal,
        options.copula,
    )
    document, notes = transfer.read_document(options.file, progress, transfer.is_project(options.output))
    table = read_data(options, progress).table
    if options.id or options.time:
        _, outcome = learning.from_sequences(document, table, (options.id, options.time), fitting, progress)
    else:
        outcome = fitted(document.network, table, fitting, progress)
    note([*notes, *table.notes, *outcome.record.notes])
    note(transfer.write_document(learning.with_fit(document, outcome), options.output, progress))
    result(outcome.record.sentence)


def compare(options: Namespace, progress: Progress) -> None:
    comparison = bn.compare(
        *(transfer.read_document(path, progress, False)[0].network for path in (options.file, options.other))
    )
    differences = {
        "only_first": list(map(str, comparison.only_first)),
        "only_second": list(map(str, comparison.only_second)),
        "turned": [f"{ours}, against {theirs}" for ours, theirs in comparison.turned],
    }
    lines = (
        f"{kind.replace('_', ' in the ')}: {text}" for kind, texts in differences.items() for text in texts
    )
    result(
        json.dumps({"distance": comparison.distance, **differences})
        if options.json
        else "\n".join([comparison.sentence, *lines])
    )
