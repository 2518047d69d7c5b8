"""Child processes with a memory cap, and Markdown tables."""

import multiprocessing
import resource
import time
from pathlib import Path

MEMORY_CAP = 12 * 2**30


def _feed(pipe, generator, arguments):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    try:
        for item in generator(*arguments):
            pipe.send(item)
    except Exception as error:
        if not isinstance(error, MemoryError) and "bad_alloc" not in str(error):
            raise


def in_child(generator, *arguments, patience=120):
    """What a generator yields in a fresh process before it ends, runs out of memory or goes quiet."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_feed, args=(theirs, generator, arguments))
    child.start()
    theirs.close()
    items = []
    try:
        while ours.poll(patience):
            items.append(ours.recv())
    except EOFError:
        pass
    child.kill()
    child.join()
    return items


def timed(call, *arguments):
    began = time.perf_counter()
    answer = call(*arguments)
    return time.perf_counter() - began, answer


def peak_megabytes():
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def milliseconds(seconds):
    return f"{1000 * seconds:.3g}" if seconds < 0.9995 else f"{1000 * seconds:,.0f}"


def print_row(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(header):
    print_row(header)
    print_row(["---"] * len(header))


def print_table(header, rows):
    print_header(header)
    for row in rows:
        print_row(row)
    print()
