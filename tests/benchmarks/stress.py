"""Thousands of random actions in one window, with its memory after each round."""

import ctypes
import gc
import logging
import random
import sys
from pathlib import Path

from measuring import in_child, print_header, print_row

EXAMPLES = ("Pump station", "Oil wildcatter", "Umbrella", "Electricity price", "No gold standard")
ROUNDS, STEPS = 6, 200


def rounds(scratch, seed):
    from driving import new_user
    from PySide6.QtCore import QObject

    from bnstudio.project.examples import gallery
    from support.random_use import use_at_random

    errors, user = [], new_user(scratch / "home")
    logging.getLogger("bnstudio").addFilter(lambda record: errors.append(record) or True)
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    for number in range(1, ROUNDS + 1):
        for example in (each for each in gallery() if each.title in EXAMPLES):
            user.workspace.file.adopt(example.document())
            use_at_random(user, random.Random(f"{seed} {number} {example.title}"), STEPS, scratch)
            yield None
        user.workspace.controller.undo_stack.clear()  # it keeps every step, on purpose
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)
        resident = int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) // 1000
        yield [
            f"{n:,}"
            for n in (
                number * STEPS * len(EXAMPLES),
                len(errors),
                len(user.window.findChildren(QObject)),
                resident,
            )
        ]
    user.leave()


def run(scratch, options):
    print_header(["Random actions", "Unexpected errors", "Qt objects", "Memory, MB"])
    rows = list(filter(None, in_child(rounds, scratch, options.seed, patience=300)))
    for row in rows:
        print_row(row)
    print("" if len(rows) == ROUNDS else "It ended early.")
