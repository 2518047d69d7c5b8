"""Reports, read back."""

import bnengine as bn
from bnstudio.project.report import markup
from bnstudio.project.report.sections import report_blocks, title_of
from bnstudio.project.report.subject import Subject


def html_of(document, sections=None, target=None):
    return markup.page(title_of(document), report_blocks(Subject(document, bn.Progress(), target), sections))


def pages_of_pdf(path):
    import pypdf  # an installation that is being tried has only what its jobs need

    return pypdf.PdfReader(path).pages


def text_of_pdf(path):
    return " ".join(" ".join(page.extract_text() for page in pages_of_pdf(path)).split())
