"""How a network came about and how well it did, in words for the report, the window and the terminal."""

from bnengine.learning.assessment import Validation
from bnstudio.project.document import Document


def has_methods(document: Document) -> bool:
    return bool(document.learning or document.history.fits or document.history.resampling)


def methods(document: Document) -> list[str]:
    """Paragraphs, in the order in which things were done."""
    history, paragraphs = document.history, []
    if record := document.learning:
        data = document.data
        reading = data.notes if data is not None and data.source == record.source else ()
        edited = {node.id: {*node.parents} for node in document.network} != dict(
            enumerate(map(set, record.parents))
        )
        since = ["The graph has since been edited by hand."] * edited
        kinds = {
            (n.continuous.marginal.kind, n.continuous.choice) for n in document.network if n.is_continuous
        }
        if kinds - {(record.method.marginal, record.method.copula)}:
            since.append("Some nodes have since been given another kind of marginal or copula.")
        paragraphs += [[record.sentence, *record.method.knowledge, *since], list(reading), list(record.notes)]
    paragraphs += [[fit.sentence, *fit.notes] for fit in history.fits]
    return [text for sentences in (*paragraphs, [history.resampling]) if (text := " ".join(sentences))]


def confidences(document: Document) -> list[tuple[str, str]]:
    """Each arc that was not in every resample, weakest first."""
    nodes = document.network.by_id
    weak = sorted((r.confidence, arc) for arc, r in document.remarks.items() if r.confidence not in (None, 1))
    return [
        (f"{nodes[parent].label} → {nodes[child].label}", f"{share:.0%}") for share, (parent, child) in weak
    ]


def measures(validation: Validation) -> list[list[str]]:
    """A table, with its header."""
    return [
        ["Method", "Accuracy", "Area under ROC", "Log loss", "Brier score"],
        *(
            [
                each.title,
                f"{each.accuracy:.1%}",
                "–" if each.auc is None else f"{each.auc:.3f}",
                f"{each.log_loss:.3f}",
                f"{each.brier:.3f}",
            ]
            for each in validation.assessments
        ),
    ]
