"""Reading and writing large tables, beside pandas. Name parts to run only those.

The inputs are simulated, and are written to a temporary folder: 1 GB of it for `mitab`.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Timing, chosen_parts, print_table, time_call, time_process
from ppi.formats.writing import write_table

GIGABYTE = 10**9


def mitab(folder: Path) -> Iterator[dict[str, object]]:
    path = folder / "intact.txt"
    random = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < GIGABYTE:
            file.writelines(_mitab_line(*pair) for pair in random.integers(20_000, size=(5000, 2)))
    reader = "from ppi.formats.interactions import read_interactions as read"
    ours = _python(f"{reader}; print(len(read({str(path)!r}).table))")
    for columns in (None, [0, 1, 2, 3, 11, 14, 20, 21, 35]):
        call = f"pandas.read_csv({str(path)!r}, sep='\\t', header=None, usecols={columns})"
        peer = _python(f"import pandas; print(len({call}))")
        if peer.value != ours.value:
            raise RuntimeError(f"pandas read {peer.value} rows and ppi {ours.value}")
        told = ", pandas told which 9 columns" if columns else ""
        yield _row(f"read 1 GB of MITAB 2.7 ({int(ours.value):,} rows){told}", ours, peer)


def protein2ipr(folder: Path) -> Iterator[dict[str, object]]:
    """Through a pipe, so that the size is bound by neither disk nor memory."""
    (folder / "network.tsv").write_text("P00001\tP00002\nP00002\tP00003\n")
    entries = "".join(
        f"A0A{number:07d}\tIPR{number % 9000:06d}\tAn entry with a name of the usual length\t"
        f"{('PF', 'SM', 'PS', 'SSF')[number % 4]}{number % 9000:05d}\t10\t200\n"
        for number in range(1_300_000)
    )
    wanted = "".join(f"P0000{number}\tIPR000001\tKringle\tPF00051\t1\t80\n" for number in (1, 2, 3))
    part = folder / "part.dat"
    part.write_text(entries + wanted)
    for repeats in (10, 50):
        pipe = folder / f"pipe{repeats}"
        subprocess.run(["mkfifo", pipe], check=True)
        with subprocess.Popen(["sh", "-c", 'cat "$@" > "$0"', pipe, *[part] * repeats]):
            ours = _python(
                "from ppi.formats.network import read_network as read; "
                f"[screen] = read([({str(folder / 'network.tsv')!r}, {str(pipe)!r})]).screens; "
                "print(len(screen.domains))"
            )
        if int(ours.value) != 3 * repeats:
            raise RuntimeError(f"{ours.value} rows were kept, not {3 * repeats}")
        size = repeats * part.stat().st_size / GIGABYTE
        yield _row(f"filter {size:.0f} GB of protein2ipr.dat to a network", ours)


def writing(folder: Path) -> Iterator[dict[str, object]]:
    random, rows = np.random.default_rng(0), 543_000
    domains = np.array([f"PF{number:05d}" for number in range(6000)])
    frame = pd.DataFrame(
        {
            "domain_a": random.choice(domains, rows),
            "domain_b": random.choice(domains, rows),
            "probability": random.random(rows),
            "score": random.normal(size=rows),
            "interacting": random.integers(50, size=rows),
            "pairs": random.integers(5000, size=rows),
        }
    )
    ours = time_call(lambda: write_table(frame, folder / "ours.tsv"), 3)
    peer = time_call(lambda: frame.to_csv(folder / "peer.tsv", sep="\t", index=False), 3)
    yield _row(f"write {rows:,} domain pairs as TSV", ours, peer)


def _mitab_line(first: int, second: int) -> str:
    """42 columns and about 2.5 kB, most of it cross-references, as in IntAct."""

    def both(template: str) -> list[str]:
        return [template.format(protein) for protein in (first, second)]

    cells = [
        *both("uniprotkb:P{:05d}"),
        *both("intact:EBI-{0}|uniprotkb:Q{0:05d}|ensembl:ENSP{0:011d}"),
        *both("psi-mi:gene{0}_human(display_long)|" + "uniprotkb:GENE{0}(gene name synonym)|" * 4),
        'psi-mi:"MI:0018"(two hybrid)',
        "Müller et al. (2020)" if first % 100 == 0 else "Miller et al. (2020)",
        f"pubmed:{first}{second}",
        *["taxid:9606(human)|taxid:9606(Homo sapiens)"] * 2,
        'psi-mi:"MI:0915"(physical association)',
        'psi-mi:"MI:0469"(IntAct)',
        f"intact:EBI-{first}{second}",
        f"intact-miscore:0.{second % 90 + 10}",
        "-",
        *['psi-mi:"MI:0499"(unspecified role)'] * 4,
        *['psi-mi:"MI:0326"(protein)'] * 2,
        *both('go:"GO:{0:07d}"(a process with a name)|interpro:IPR{0:06d}(A domain)|' * 11),
        *["-"] * 11,
        "false",
        *["-"] * 6,
    ]
    return "\t".join(cells) + "\n"


def _python(code: str) -> Timing:
    return time_process([sys.executable, "-c", code])


def _row(work: str, ours: Timing, peer: Timing | None = None) -> dict[str, object]:
    return {
        "work": work,
        "ppi (s)": ours.seconds,
        "ppi (MB)": ours.peak_megabytes,
        "pandas (s)": peer and peer.seconds,
        "pandas (MB)": peer and peer.peak_megabytes,
        "times as fast": peer and peer.seconds / ours.seconds,
    }


def _measure() -> Iterator[dict[str, object]]:
    parts = {part.__name__: part for part in (mitab, protein2ipr, writing)}
    for part in chosen_parts(parts).values():
        with tempfile.TemporaryDirectory() as folder:
            yield from part(Path(folder))


def main() -> None:
    print_table("Reading and writing", _measure())


if __name__ == "__main__":
    main()
