"""Damaged and oversized files get our own errors, and nothing else."""

import contextlib
import gzip
import io
import os
import random
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.formats.choices import choosing
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domains
from ppi.formats.interactions import read_interactions, read_pairs
from ppi.formats.proteins import read_proteins
from ppi.formats.sequences import read_sequences
from ppi.formats.structures import read_domain_pairs
from tests.effort import cases
from tests.formats import samples
from tests.formats.samples import file, gzipped, mitab, tsv, workbook, zipped

ROUNDS = int(os.environ.get("PPI_FUZZ_ROUNDS", cases(60)))
PLAIN = [
    ("protein_a", "protein_b", "score", "observed", "trials", "label"),
    ("A", "B", 0.5, 1, 4, 1),
]
UNIPROT = tsv([samples.UNIPROT_HEADERS["new"], *samples.UNIPROT_ROWS])


def as_parquet(table, **settings):
    parquet.write_table(table, stream := io.BytesIO(), **settings)
    return stream.getvalue()


SEEDS = {
    "table": (read_interactions, tsv(PLAIN + PLAIN[1:], ";")),
    "pairs": (read_pairs, '"A1","B1"\nB1,C1\n'),
    "mitab": (
        read_interactions,
        mitab("uniprotkb:P00001", "a:b", 42, c15="intact-miscore:0.5") * 2,
    ),
    "biogrid": (read_interactions, samples.BIOGRID),
    "string": (read_interactions, samples.STRING),
    "sif": (read_interactions, samples.SIF),
    "domains": (read_domains, "protein,domain,start,end\nP1,PF00001;PF00002,1,2\nP2,PF00003,,\n"),
    "interproscan": (read_domains, samples.INTERPROSCAN),
    "hmmer": (read_domains, samples.domtblout("hmmscan")),
    "pfam": (read_domains, samples.PFAM_SCAN),
    "protein2ipr": (read_domains, samples.PROTEIN2IPR),
    "uniprot": (read_domains, UNIPROT),
    "proteins": (read_proteins, UNIPROT),
    "fasta": (read_sequences, samples.FASTA),
    "clans": (read_domain_names, samples.PFAM_CLANS),
    "3did": (read_domain_pairs, samples.THREE_DID),
    "domine": (read_domain_pairs, samples.DOMINE),
    "gzip": (read_interactions, gzipped(tsv(PLAIN))),
    "zip": (read_interactions, zipped({"t": tsv(PLAIN)})),
    "excel": (read_interactions, workbook(PLAIN)),
    "parquet": (read_interactions, as_parquet(pa.table(pd.DataFrame(PLAIN[1:], columns=PLAIN[0])))),
}
READERS = list(dict.fromkeys(reader for reader, _ in SEEDS.values()))
PIECES = [*'\t\n\r ,;|"#>-.:\0²\u00a0\u2028\x1c', "", "\n\n", "1e999", "9" * 30, "NA", "{}", "'="]


def mutated(content, generator):
    data = bytearray(content)
    for _ in range(generator.randint(1, 4)):
        start = generator.randrange(len(data) + 1)
        end = start + generator.choice([0, 0, 1, 1, 5, 40, 10_000])
        other = generator.randrange(len(data) + 1)
        piece = generator.choice(PIECES).encode()
        data[start:end] = generator.choice(
            [piece, piece, data[other : other + 30], generator.randbytes(min(end - start, 5))]
        )
    return bytes(data)


@pytest.mark.parametrize("name", SEEDS)
def test_fuzzing_yields_a_table_or_a_clear_error(name):
    own_reader, seed = SEEDS[name]
    assert own_reader(file(seed)).account.taken
    generator = random.Random(name)
    for _ in range(ROUNDS // 6 if name == "excel" else ROUNDS):
        content = file(mutated(file(seed).content, generator))
        for reader in (own_reader, generator.choice(READERS)):
            with contextlib.suppress(InputError, LimitError):
                read = reader(content)
                assert read.account.taken == len(read.table) > 0, content


def with_sheet(xml, shared_text=""):
    with zipfile.ZipFile(io.BytesIO(workbook(PLAIN))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/sharedStrings.xml"] = f"<sst><si><t>{shared_text}</t></si></sst>"
    name = "xl/worksheets/sheet1.xml"
    return zipped(members | {name: members[name].replace(b"</sheetData>", xml + b"</sheetData>")})


def padding():
    return b"protein_a\tprotein_b\n" + (b"A\tB" + b" " * 100_000 + b"\n") * 1500


BOMBS = {
    "gzip": lambda: gzip.compress(padding()),
    "gzip twice": lambda: gzipped(gzipped(padding())),
    "zip": lambda: zipped({"t": padding()}),
    "excel": lambda: with_sheet(b" " * 100_000_000),
    "excel with a far cell": lambda: with_sheet(
        b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    ),
    "excel of one long text": lambda: with_sheet(
        b"<row>" + b'<c t="s"><v>0</v></c>' * 10_000 + b"</row>", "x" * 1_000_000
    ),
    "parquet of many rows": lambda: as_parquet(
        pa.table(dict.fromkeys(["protein_a", "protein_b"], np.zeros(8_000_000, np.int8)))
    ),
    "parquet of one long text": lambda: as_parquet(
        pa.table(
            dict.fromkeys(
                ["protein_a", "protein_b"],
                pa.DictionaryArray.from_arrays(np.zeros(5000, np.int32), ["x" * 500_000]),
            )
        ),
        store_schema=False,
    ),
    "one endless line": lambda: b"x" * 30_000_000,
}


@pytest.mark.parametrize("make", BOMBS.values(), ids=BOMBS)
def test_a_file_past_a_limit_is_refused(make):
    with pytest.raises(LimitError, match=r"^input: .*MiB"):
        read_interactions(file(make()))


def test_rows_that_would_not_fit_in_memory_are_refused():
    with (
        pytest.raises(LimitError, match="memory limit"),
        choosing(runtime=Runtime(memory_limit=4 << 20)),
    ):
        read_pairs(file("A1\tB1\n" * 100_000))
