"""What a report says of the case at hand: the ranked diagnosis, its reasons, and the model's checks."""

from dataclasses import dataclass

from bnengine.analysis.checks import Verdict, check_cases
from bnengine.analysis.diagnosis import Assessment, diagnose
from bnengine.analysis.reasons import Reasons, reasons
from bnengine.analysis.repair import RepairPlan, repair_plan
from bnengine.inference.engine import Inference
from bnengine.model.evidence import Case
from bnengine.progress import Progress
from bnstudio.project.document import Document
from bnstudio.project.roles import has_faults
from bnstudio.project.saved_cases import current_case

_FAULTS_EXPLAINED = 3


@dataclass(frozen=True)
class CaseSection:
    """There is an `assessment` if the network has faults, and a `plan` if repairing them has costs."""

    saved: Case | None
    assessment: Assessment | None
    reasons: list[Reasons]
    plan: RepairPlan | None
    checks: list[tuple[Case, Verdict]]


def case_section(engine: Inference, document: Document, progress: Progress) -> CaseSection:
    evidence, assessment, explained, plan = document.evidence, None, [], None
    if has_faults(document.network):
        assessment = diagnose(engine, evidence, progress=progress)
        leading = [fault for fault in assessment.faults if fault.probability][
            : _FAULTS_EXPLAINED if evidence else 0
        ]
        explained = [reasons(engine, *fault.hypothesis, evidence, progress) for fault in leading]
        if evidence and any(any(node.diagnosis.repair_costs) for node in document.network):
            plan = repair_plan(engine, evidence, progress)
    verdicts = check_cases(engine, document.cases, progress)
    checks = [(case, verdict) for case, own in zip(document.cases, verdicts, strict=True) for verdict in own]
    return CaseSection(current_case(document), assessment, explained, plan, checks)
