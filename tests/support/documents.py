import math
from dataclasses import replace

import numpy as np

import bnengine as bn
from bnengine.data.discretisation import binned
from bnengine.data.table import Column, DataTable
from bnengine.graph.marks import Mark
from bnengine.learning.assessment import Validation, assess
from bnengine.learning.settings import FitRecord, LearningRecord
from bnengine.model.accuracy import Accuracy
from bnengine.model.continuous import Bernstein
from bnengine.model.decisions import UTILITY_STATES, Decision, Utility, UtilitySum
from bnengine.model.diagram import Diagram, Note, Placement
from bnengine.model.evidence import Case, Claim, Expectation, Finding
from bnengine.model.interpolation import Interpolation
from bnengine.model.intervals import Intervals
from bnengine.model.node import Diagnosis, Node, Role, Transition
from bnengine.model.noisy_max import NoisyMax, RisingNoisyMax
from bnengine.model.table import Deterministic, ProbabilityTable
from bnstudio.project import edits, timeline
from bnstudio.project.document import Document, History, Remark

AWKWARD = ["<5", "a b", "a,b", "Asy/Patch", "高", "<script>"]


def full_document():
    """With `every_kind`, it uses every field of format 1. They are its fixtures, so they must not change."""
    network = bn.build_network(
        {
            "km/h": (AWKWARD, [], [0.1, 0.2, 0.3, 0.15, 0.25 - 1e-7, 1e-7]),
            "été": (["yes", "no"], [], [0.123456789012345, 0.876543210987655]),
            "C": (["x", "y", "z"], ["été"], [[0.5, 0.25, 0.25], [0.4, math.nan, math.nan]]),
        },
        "A <b>project</b>",
    )
    speed, summer, child = network
    places = {0: Placement(0, 0, "#56b4e9"), 1: Placement(260, -10.5, collapsed=True), 2: Placement(260, 120)}
    doses = Column(
        "dose", ("any",), np.array([0, 0, -1, 0], np.int16), numbers=np.array([0.5, 7, math.nan, 2])
    )
    assessment = assess(
        "A method", np.array([0, 1]), np.array([0, 0]), np.array([[0.75, 0.25], [0.5, 0.5]]), np.ones(2)
    )
    document = Document(
        network,
        Diagram(places, {3: Note(0, 220, "Two\nlines & <i>signs</i>")}),
        {
            2: Finding.likelihood(child, [1, 4, 0.5]),
            0: Finding.ruled_out(speed, {1, 2}),
            1: Finding.observed(summer, 0),
        },
        DataTable(
            (
                Column("été", ("no", "yes"), np.array([0, 1, -1, -2], np.int16), ("NA",), "holds dates"),
                binned(doses, bn.Binning("cuts", cuts=(1.0,))),
            ),
            "cases.csv",
            ("A note.",),
            np.array([1, 2, 0.5, 1]),
        ),
        LearningRecord(
            "cases.csv",
            4,
            bn.Method("hc", required=[("a", "b")], tiers=[["a"]], max_parents=3, seed=7),
            ("A remark.",),
        ),
        (Case("Summer", {1: Finding.observed(summer, 0)}, "A case."),),
        {network.arc_ids[0]: Remark(Mark.CIRCLE, Mark.ARROW, 0.75)},
        History(
            (FitRecord("more.csv", 9, ("été",), bn.Estimator("map", "bdeu", 2.0), 12, 3),),
            "How they were resampled.",
            Validation("été", ("no", "yes"), 4, 2, 0.0, "map", 0, (assessment, assessment)),
        ),
    )
    for field in ("title", "description", "source"):
        document = edits.describe_node(document, 2, field, f"The {field}")
    return edits.describe_network(document, "description", "About it")


def every_kind():
    """A node of each kind of definition, in a dynamic influence diagram."""
    two, three = ("yes", "no"), ("low", "mid", "high")
    effects = [np.array([[0.8, 0.2], [0, 1]]), np.array([[0, 1], [0.25, 0.75], [0.5, 0.5]])]
    nodes = (
        Node(0, "A", two, (), ProbabilityTable.of([0.3, 0.7]).resting_on(np.array(20.0)), static=True,
             diagnosis=Diagnosis(Role.FAULT, (0,)), levels=(1.0, 0.0)),
        Node(1, "B", three, (), ProbabilityTable.of([0.2, 0.3, 0.5]), state_titles=("< 1", "", "2 +"),
             intervals=Intervals((-math.inf, 1.0, 2.0, math.inf), False),
             diagnosis=Diagnosis(Role.OBSERVATION, (), 2.5, True),
             transition=Transition((1,), ProbabilityTable.of([[0.5, 0.25, 0.25], [0, 1, 0], [0.1, 0.2, 0.7]]))),
        Node(2, "Noisy", two, (0, 1), NoisyMax.of(effects, np.array([0.1, 0.9]))),
        Node(3, "Rising", two, (0,), RisingNoisyMax.of([effects[0][:, ::-1]], np.array([0.9, 0.1]))),
        Node(4, "Gate", three, (0, 2), Deterministic.giving([2, 1, 1, 0], (2, 2, 3))),
        Node(5, "Act", two, (4,), Decision((3, 2))),
        Node(6, "Gain", UTILITY_STATES, (5, 1), Utility.of(np.arange(-2, 4).reshape(2, 3, 1))),
        Node(7, "Total", UTILITY_STATES, (6,), UtilitySum((0.5,))),
        Node(8, "Before", two, (), ProbabilityTable.of([0.5, 0.5]), earlier_copy_of=2),
    )  # fmt: skip
    places = {node.id: Placement(220 * (node.id % 3), 150 * (node.id // 3)) for node in nodes}
    return Document(bn.Network(nodes, "Kinds", slices=5), Diagram(places))


def workbench():
    """Every rule, with roles, confidence and a case that expects answers."""
    yes_no = ["yes", "no"]
    ends = ProbabilityTable.of([[0.9, 0.1], [0.25, 0.75]])
    network = bn.build_network(
        {
            "Flu": (yes_no, [], [0.1, 0.9]),
            "Age": (["young", "old; frail", "=none"], [], [0.5, 0.3, 0.2]),
            "Swab": (["neg", "pos"], ["Flu"], Accuracy(np.array([[0.1, 0.9], [0.95, 0.05]]), None, 0, 1)),
            "Cough": (yes_no, ["Flu"], bn.noisy_or([0.7], 0.05)),
            "Both": (yes_no, ["Flu", "Cough"], bn.gate(2, 2)),
            "Well": (yes_no, ["Flu", "Age"], Interpolation(ends, (2.0, 1.0), ((0.0, 1.0), (1.0, 0.5, 0.0)))),
        }
    )
    flu, age, swab = network.nodes[:3]
    fault = replace(flu, diagnosis=Diagnosis(Role.FAULT, (0,), repair_costs=(60.0, 0.0)), confidence=20.0)
    cases = (
        Case(
            "=Ann, “A”",
            {swab.id: Finding.observed(swab, 1), age.id: Finding.ruled_out(age, {1, 2})},
            "Came in on Monday.",
            (
                Expectation(flu.id, 0, Claim.ABOVE, 0.5),
                Expectation(flu.id, 0, Claim.FIRST),
                Expectation(age.id, 1, Claim.BELOW, 1e-7),
            ),
        ),
        Case("B", {age.id: Finding.observed(age, 2), swab.id: Finding.likelihood(swab, [0.25, 3])}),
    )
    diagram = Diagram({node.id: Placement(200 * node.id, 0) for node in network}, {})
    return Document(network.with_nodes([fault]), diagram, cases=cases, shows_strengths=True)


def through_time():
    """A dynamic network with an unobserved node, an intervention, and findings in other slices."""
    document = edits.set_unobserved(timeline.template(hidden=True), [0], True)
    return timeline.go_to(
        timeline.type_findings(document, {(0, 1): "do: b", (1, 0): "a", (1, 4): "not: c"}), 4
    )


def without_time(network):
    nodes = (replace(node, transition=None, static=False, earlier_copy_of=None) for node in network)
    return replace(network, nodes=tuple(nodes), slices=0)


def continuous():
    """Each sort of marginal, copula and finding that a continuous network can have."""
    network = bn.build_continuous(
        {
            "Rain": (bn.Marginal("kernel", (0.0, 0.0, 1.0, 4.0, -9.0, 0.0, 1.0, 2.5)), [], None),
            "Heat": (bn.Marginal("normal", (12.0, 8.0)), ["Rain"], bn.Gaussian((-0.6,), 0.8)),
            "Flow": (
                bn.Marginal("gamma", (2.0, 0.0, 3.0)),
                ["Rain", "Heat"],
                Bernstein(np.array([[[0.4, 0.1]], [[0.1, 0.4]]])),
            ),
        }
    )
    rain, heat, flow = network
    chosen = replace(flow, definition=replace(flow.continuous, choice="bernstein", stale=True))
    findings = {flow.id: Finding.between(flow, 5, np.inf), heat.id: Finding.between(heat, -1.5, -1.5, True)}
    cases = (Case("Dry", {rain.id: Finding.between(rain, 0, 0)}),)
    diagram = Diagram({node.id: Placement(200 * node.id, 0) for node in network}, {})
    return Document(network.with_nodes([chosen]), diagram, findings, cases=cases)
