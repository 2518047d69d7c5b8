"""Edits to a document's model. Each returns the next document or raises a readable error."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from bnengine.data.table import DataTable
from bnengine.edits import cells, kinds, reshaping, states, structure
from bnengine.errors import BNError, quoted
from bnengine.model.continuous import Continuous
from bnengine.model.definition import Definition, Origins
from bnengine.model.diagram import Diagram, Placement
from bnengine.model.evidence import Case, Expectation, Findings
from bnengine.model.network import Network, unused_name
from bnengine.model.unrolling import later_slice
from bnstudio.project.document import Arc, Document, Selection, ends
from bnstudio.project.entries import Cell
from bnstudio.project.learning import with_column_renamed


def add_node(document: Document, x: float, y: float, name: str = "", kind: str = "table") -> Document:
    network, usual = document.network, "Node" if kind == "table" else kind.capitalize()
    kind = Continuous.KIND if network.is_continuous and kind == "table" else kind
    return replace(
        document,
        network=kinds.convert(
            structure.add_node(network, name.strip() or unused_name(usual, network.by_name)),
            network.next_id,
            kind,
        ),
        diagram=document.diagram.with_placements({network.next_id: Placement(x, y)}),
    )


def add_arc(document: Document, parent: int, child: int) -> Document:
    return replace(document, network=structure.add_arc(document.network, parent, child))


def remove(document: Document, selection: Selection) -> Document:
    diagram, gone = document.diagram, selection.nodes
    kept = {arc for arc in document.remarks if gone.isdisjoint(arc)} - selection.arcs
    return replace(
        _with_references_changed(document, dict.fromkeys(gone, ())),
        network=structure.remove(
            document.network, gone, selection.arcs, {ends(arc) for arc in selection.arcs if arc[0] < 0}
        ),
        remarks={arc: remark for arc, remark in document.remarks.items() if arc in kept},
        diagram=Diagram(
            {node: place for node, place in diagram.placements.items() if node not in gone},
            {number: note for number, note in diagram.notes.items() if number not in selection.notes},
        ),
    )


def _with_references_changed(document: Document, origins: Mapping[int, Origins]) -> Document:
    """The evidence and every saved case, after some nodes' states changed. A node that is gone has none left."""

    def changed(findings: Findings) -> Findings:
        pairs = ((k, each.rearranged(origins[k]) if k in origins else each) for k, each in findings.items())
        return {node: finding for node, finding in pairs if finding}

    def expected(case: Case) -> tuple[Expectation, ...]:
        return tuple(
            replace(each, state=origins[each.node].index(each.state)) if each.node in origins else each
            for each in case.expectations
            if each.state in origins.get(each.node, [each.state])
        )

    cases = tuple(
        replace(case, findings=changed(case.findings), expectations=expected(case)) for case in document.cases
    )
    timeline = {number: kept for number, own in document.timeline.items() if (kept := changed(own))}
    return replace(document, findings=changed(document.findings), cases=cases, timeline=timeline)


def describe_node(document: Document, node: int, field: str, text: str) -> Document:
    """Set a node's name, title, description or source."""
    changed = replace(document.network.by_id[node], **{field: text.strip()})  # type: ignore[arg-type]
    network, name = document.network.with_nodes([changed]), document.network.by_id[node].name
    return replace(
        document if name == changed.name else with_column_renamed(document, name, changed.name),
        network=network,
    )


def describe_network(document: Document, field: str, text: str) -> Document:
    """Set the network's name or description."""
    return replace(document, network=replace(document.network, **{field: text.strip()}))  # type: ignore[arg-type]


def set_definition(document: Document, node: int, definition: Definition, later: bool = False) -> Document:
    """With `later`, it is the node's transition."""
    subject = document.network.by_id[node]
    definitions = list(subject.definitions)
    definitions[later] = definition
    return replace(document, network=document.network.with_nodes([subject.defined_by(definitions)]))


def set_kind(document: Document, node: int, kind: str, later: bool = False) -> Document:
    """`kind` is one of the `CONVERSIONS`. A utility has no states, so it loses any findings."""
    if later and kind not in ("decision", "utility"):
        converted = kinds.convert(later_slice(document.network)[0], node, kind)
        return set_definition(document, node, converted.by_id[node].definition, later)
    network = kinds.convert(document.network, node, kind)
    return replace(
        _with_references_changed(document, {node: ()}) if kind == "utility" else document, network=network
    )


def set_unobserved(document: Document, nodes: Collection[int], unobserved: bool) -> Document:
    network = document.network
    return replace(
        document, network=network.with_nodes(replace(network.by_id[k], unobserved=unobserved) for k in nodes)
    )


def reverse_arc(document: Document, arc: Arc) -> Document:
    return reshaped(document, reshaping.reverse_arc(document.network, *arc))


def reshaped(document: Document, network: Network) -> Document:
    """With other arcs among the same nodes."""
    kept = set(network.arc_ids)
    return replace(
        document,
        network=network,
        remarks={arc: each for arc, each in document.remarks.items() if arc in kept},
    )


def set_number(document: Document, cell: Cell, value: float) -> Document:
    """The rest of the cell's row is scaled to match."""
    name = document.network.by_id[cell.node].name
    return replace(document, network=cells.with_number(document.network, name, cell.row, cell.state, value))


def reorder_parents(document: Document, node: int, parents: Sequence[int]) -> Document:
    return replace(document, network=structure.reorder_parents(document.network, node, parents))


def _set_states(
    document: Document, node: int, names: Sequence[str], origins: Sequence[int | None]
) -> Document:
    return replace(
        _with_references_changed(document, {node: origins}),
        network=states.set_states(document.network, node, names, origins),
    )


def add_state(document: Document, node: int) -> Document:
    names = document.network.by_id[node].states
    fresh = unused_name(f"state {len(names) + 1}", names)
    return _set_states(document, node, [*names, fresh], [*range(len(names)), None])


def rename_state(document: Document, node: int, state: int, name: str) -> Document:
    names = list(document.network.by_id[node].states)
    names[state] = name.strip()
    return _set_states(document, node, names, range(len(names)))


def remove_state(document: Document, node: int, state: int) -> Document:
    old = document.network.by_id[node]
    if len(old.states) <= 2:
        raise BNError(f"{quoted(old.label)} needs at least two states. Add another before removing this one.")
    kept = [k for k in range(len(old.states)) if k != state]
    return _set_states(document, node, [old.states[k] for k in kept], kept)


def move_state(document: Document, node: int, state: int, to: int) -> Document:
    names = document.network.by_id[node].states
    order = list(range(len(names)))
    order.insert(max(to, 0), order.pop(state))
    return _set_states(document, node, [names[k] for k in order], order)


def excerpt(document: Document, selection: Selection) -> Document:
    """The selected nodes and notes as a document of their own."""
    others = Selection.everything(document) - selection
    part = remove(document, others)
    return Document(part.network, part.diagram)


def add_copies(document: Document, source: Document, selection: Selection, dx: float, dy: float) -> Document:
    """Append shifted copies of what is selected in `source`, which is an excerpt or the document itself."""
    nodes = [node for node in source.network if node.id in selection.nodes]
    network, ids = structure.add_copies(document.network, nodes, source.network.slices)
    places = {new: source.diagram.placements[old] for old, new in ids.items()}
    notes = enumerate(
        (source.diagram.notes[note] for note in sorted(selection.notes)), document.diagram.next_note_id
    )
    diagram = document.diagram.with_placements(
        {node: replace(place, x=place.x + dx, y=place.y + dy) for node, place in places.items()}
    ).with_notes({number: replace(note, x=note.x + dx, y=note.y + dy) for number, note in notes})
    return replace(document, network=network, diagram=diagram)


def attach_data(document: Document, data: DataTable | None) -> Document:
    return replace(document, data=data)
