"""What a node is beyond its states and table, in sentences for the inspector and the report."""

from itertools import compress

import numpy as np

from bnengine.errors import listing
from bnengine.model.accuracy import Accuracy
from bnengine.model.continuous import MARGINALS, Bernstein
from bnengine.model.decisions import UtilitySum
from bnengine.model.gate import Gate, Logic
from bnengine.model.interpolation import Interpolation
from bnengine.model.intervals import number_text
from bnengine.model.meanings import fault_states
from bnengine.model.network import Network
from bnengine.model.node import Node, Role
from bnengine.model.noisy_max import NoisyMax
from bnengine.model.table import Deterministic, ProbabilityTable
from bnstudio.project.numbers import decimal, measurement


def cases_text(cases: float) -> str:
    """Counts from EM or from weights are not whole."""
    return "1 case" if cases == 1 else f"{cases:,.0f} cases" if cases >= 100 else f"{cases:.3g} cases"


def _continuous_text(network: Network, node: Node) -> str:
    marginal, copula = node.continuous.marginal, node.continuous.copula
    text = f"Continuous. Its marginal is {'a ' * (marginal.kind == 'kernel')}{MARGINALS[marginal.kind]}"
    if not marginal.is_estimate:
        *shapes, location, scale = (measurement(each) for each in marginal.numbers)
        text += f", with {listing([*(f'shape {each}' for each in shapes), f'location {location}', f'scale {scale}'])}"
    parents = [parent.label for parent in network.parents_of(node)]
    if isinstance(copula, Bernstein):
        *orders, own = copula.masses.shape
        cells = (f"{order} for {name}" for order, name in zip(orders, parents, strict=True) if order > 1)
        text += f". Its copula is Bernstein, of order {listing([f'{own} for itself', *cells], 12)}"
        if idle := [name for order, name in zip(orders, parents, strict=True) if order == 1]:
            text += f". It makes no use of {listing(idle, 12)}"
    elif parents:
        slopes = (f"{slope:.2f} on {name}" for slope, name in zip(copula.slopes, parents, strict=True))
        text += f". Its copula is Gaussian: in normal scores, the slope is {listing(slopes, 12)}"
        text += f", and the noise {copula.noise:.2g}"
    return f"{text}."


def definition_text(network: Network, node: Node) -> str:
    """Nothing for a plain table."""
    parents, definition = [parent.label for parent in network.parents_of(node)], node.definition
    if node.is_continuous:
        return _continuous_text(network, node)
    if node.is_decision:
        return f"A decision, made knowing {listing(parents)}." if parents else "A decision."
    if isinstance(definition, UtilitySum):
        terms = (f"{weight:g} × {name}" for weight, name in zip(definition.weights, parents, strict=True))
        return f"A sum of utilities: {' + '.join(terms) or 0}."
    if isinstance(definition, NoisyMax):
        return f"A noisy-{'OR' if len(node.states) == 2 else 'MAX'}: its causes act independently."
    if isinstance(definition, Gate):
        rule = {Logic.AND: "all", Logic.OR: "any", Logic.NOT: "none"}.get(
            definition.logic, f"at least {definition.least}"
        )
        inputs = (
            f"{parent.label} is {' or '.join(compress(parent.state_labels, flags)) or 'in no state'}"
            for parent, flags in zip(network.parents_of(node), definition.inputs, strict=True)
        )
        listed = listing(inputs, 40) or "nothing yet"
        return f"A gate: it is {node.state_labels[definition.on]} with {rule} of these: {listed}."
    if isinstance(definition, Interpolation):
        weights = (f"{name} {weight:g}" for name, weight in zip(parents, definition.weights, strict=True))
        return f"Interpolated between a best and a worst case, with the weights {listing(weights, 12)}."
    if isinstance(definition, Accuracy) and not definition.unfinished_count:
        figures = (
            f"{name} of {decimal(100 * definition.values[cell], 6, 100)}%"
            for name, cell in definition.named_cells.items()
        )
        return f"A test with a {' and a '.join(figures)}."
    if isinstance(definition, Deterministic):
        return "Deterministic: its parents settle its state."
    return "A utility." * node.is_utility


def facts(network: Network, node: Node) -> list[str]:
    found, diagnosis = [definition_text(network, node)], node.diagnosis
    if node.state_titles:
        found.append(f"Its states are shown as {listing(node.state_labels, 12)}.")
    if node.intervals:
        found.append(f"Its states are the ranges {listing(node.intervals.ranges, 12)}.")
    elif node.levels:
        found.append(f"Its states stand for {listing(map(number_text, node.levels), 12)}.")
    if isinstance(node.definition, ProbabilityTable) and (cases := node.definition.experience) is not None:
        lacking = f", but none bears on {(cases == 0).sum():,} of its rows" * (0 in cases)
        found.append(f"Its table rests on {cases_text(float(np.nansum(cases)))}{lacking}.")
    if node.confidence:
        found.append(f"Its author holds each distribution to be worth {cases_text(node.confidence)}.")
    if diagnosis.role is Role.FAULT:
        states = listing(node.state_labels[state] for state in fault_states(node))
        found.append(f"A fault to diagnose{states and f', when it is {states}'}.")
    elif diagnosis.role is Role.OBSERVATION:
        cost = f", at a cost of {diagnosis.cost:g}" * bool(diagnosis.cost)
        found.append(f"{'A required' if diagnosis.required else 'An'} observation for diagnosis{cost}.")
    if node.transition:
        found.append(
            f"Depends on {listing(network.by_id[k].label for k in node.temporal_parents)} in the slice before."
        )
    if node.unobserved:
        found.append("Unobserved: no data would hold it.")
    if node.static:
        found.append("Static: the same in every time slice.")
    if node.earlier_copy_of is not None:
        found.append(f"Stands for {network.by_id[node.earlier_copy_of].label} in the slice before.")
    return list(filter(None, found))
