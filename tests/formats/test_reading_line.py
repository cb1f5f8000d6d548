"""The line on how an input was read, and that every input of every request gets one."""

import random

import pytest

from ppi.core.options import describe
from ppi.core.results.notes import readings
from ppi.core.runtime import Runtime
from ppi.formats.choices import choosing
from ppi.formats.domains import read_domains
from ppi.formats.embeddings import read_embeddings
from ppi.formats.interactions import read_interactions, read_pairs
from ppi.formats.sequences import read_sequences
from ppi.formats.source import File
from ppi.operations.table import OPERATIONS
from ppi.operations.workspace.local import LocalWorkspace
from tests.examples import DATA
from tests.formats import samples
from tests.formats.samples import file, gzipped, tsv
from tests.lookup.world import hmm_file

SAINT = "Bait\tPrey\tSaintScore\tBFDR\tFoldChange\nA1\tB1\t0.9\t0\t12\nA1\tB2\t0.1\t0.7\t1\n"
WIDE = tsv([["protein", *(f"e{n}" for n in range(500))], ["P1", *range(500)]])


@pytest.mark.parametrize(
    ("reader", "content", "line"),
    [
        (
            read_interactions,
            SAINT,
            "a table, 1 row taken. Pairs from Bait and Prey, strength from SaintScore, "
            "cut from BFDR. Not read: FoldChange.",
        ),
        (
            read_pairs,
            SAINT + "A1\t\t0\t1\t1\n",
            "a table, 2 rows taken. Pairs from Bait and Prey. "
            "Not read: SaintScore, BFDR, FoldChange.",
        ),
        (read_interactions, "A1 B1\n", "a table, 1 row. Pairs from columns 1 and 2."),
        (read_domains, "protein,domain\nP1,SH2\n", "a table, 1 row. Columns: protein, domain."),
        (
            read_domains,
            samples.INTERPROSCAN,
            "InterProScan, 2 rows taken. Protein from column 1, domain from column 5, "
            "positions from columns 7 and 8. Not read: 11 columns.",
        ),
        (
            read_embeddings,
            WIDE,
            "a table, 1 vector. Columns: protein; vectors from 500 columns "
            "(e0, e1, e2, ..., e499).",
        ),
        (read_sequences, samples.FASTA, "FASTA, 2 sequences."),
    ],
    ids=["SAINT", "pairs", "no header", "own names", "fixed columns", "wide", "FASTA"],
)
def test_the_line_gives_format_rows_and_columns(reader, content, line):
    assert reader(file(content, "folder/in.txt")).summary()["reading"] == f"in.txt: {line}"


def test_the_summary_has_the_same_facts_and_follows_the_users_choice():
    with choosing("strength=none,cut=none"):
        summary = read_interactions(file(SAINT)).summary()
    assert summary["columns"] == {"protein_a": ["Bait"], "protein_b": ["Prey"]}
    assert summary["not_read"] == ["SaintScore", "BFDR", "FoldChange"]


@pytest.mark.parametrize("pack", [str.encode, gzipped], ids=["plain", "gzip"])
def test_progress_is_the_share_of_the_files_bytes(pack):
    ids = random.Random(0)
    content = pack("".join(f"A{ids.getrandbits(300)}\tB1\n" for _ in range(90_000)))
    reports = []
    with choosing(runtime=Runtime(report=reports.append)):
        read_pairs(file(content))
    done = [report.done for report in reports if report.total == len(content)]
    assert done == sorted(done) and 0 < done[0] < done[-1] == len(content)


def _sequence(protein):
    return "".join(random.Random(protein).choices("ACDEFGHIKLMNPQRSTVWY", k=400))


PROTEINS = [f"SIM{number:03}" for number in range(1, 401)]
VECTORS = random.Random(0)
MADE = {
    "members": "SIM001\nSIM002\nSIM004\n",
    "sequences": "".join(f">{protein}\n{_sequence(protein)}\n" for protein in PROTEINS),
    "fasta": f">SIM002\n{_sequence('SIM002')[:300]}\n",
    "changes": f"protein,change\nSIM002,{_sequence('SIM002')[9]}10*\n",
    "domain_names": "domain,name\nDOM139,Kinase\n",
    "motifs.classes": "motif,pattern,probability\nM1,P..P,0.01\n",
    "motifs.binders": "motif,domain\nM1,PF00018\n",
    "embeddings": tsv([protein, VECTORS.random(), VECTORS.random()] for protein in PROTEINS),
    "with.1.interactions": "SIM001,SIM009\nSIM003,SIM011\n",
    "among": "\n".join(PROTEINS[:40]),
    "against": "\n".join(PROTEINS[20:60]),
}
STORED = {
    **dict.fromkeys(("matrix", "test", "background"), "expression.tsv"),
    **dict.fromkeys(("labels", "test_labels"), "labels.tsv"),
    **dict.fromkeys(("structures", "reference"), "planted.tsv"),
    **dict.fromkeys(("genes", "gene_list"), "genes.txt"),
    "with.1.domains": "domains.tsv",
    **dict.fromkeys(("direct_reference", "screen"), "interactions.tsv"),
    "sets": "gene_sets.gmt",
    "ontology": "ontology.obo",
    "annotations": "annotations.gaf",
}
NETWORK = (
    "interactions domains with.1.interactions with.1.domains proteins sequences domain_names "
    "motifs.classes motifs.binders embeddings"
)
MODEL, FURTHER = {"model": "described"}, "domains embeddings proteins"
LIBRARIES = ("sets", "ontology annotations", "domains")
# An operation, the inputs that it is given together, and its other arguments.
REQUESTS = [
    ("infer", f"{NETWORK} structures", {"method": "association"}),
    ("update", f"screen {NETWORK.removeprefix('interactions domains')} structures", MODEL),
    ("evaluate", f"{NETWORK} structures", {"method": ["association"], "folds": 2}),
    ("evaluate", "interactions domains reference direct_reference", {"method": ["association"]}),
    ("predict", f"pairs {FURTHER}", MODEL),
    ("screen", f"among against {FURTHER}", MODEL),
    ("interfaces", "pairs", MODEL),
    ("complex", "members", MODEL),
    ("variants", "fasta", MODEL),
    ("variants", "changes", MODEL),
    ("lookup", "fasta", MODEL),
    ("normalize", "matrix", {}),
    ("select_genes", "matrix labels id_map", {}),
    ("classify", "matrix labels test test_labels id_map", {"folds": 2}),
    ("apply_classifier", "matrix labels", {"classifier": "described-classes"}),
    ("check_samples", "matrix labels", {}),
    ("cluster", "matrix labels gene_list", {}),
    ("reduce", "matrix labels", {}),
    ("distances", "matrix", {}),
    ("enrich_domains", "genes domains background domain_names id_map", {}),
    ("link_genes", "matrix labels id_map", MODEL),
    ("link_genes", "matrix gene_list id_map", MODEL),
    *(
        (operation, f"{inputs} {library}", arguments)
        for library in LIBRARIES
        for operation, inputs, arguments in [
            ("enrich", "genes background id_map", {}),
            ("add_gene_sets", "", {"save": "described-sets", "overwrite": True}),
            ("cluster", "matrix id_map", {"clusters": 3}),
            ("enrich_clusters", "matrix id_map", {"clusters": 3}),
            ("enrich_selection", "matrix labels id_map", {}),
            ("enrich_partners", "id_map", MODEL | {"protein": "SIM002"}),
        ]
    ),
]
# HMMs are read only for a new sequence, and neither an exported model nor a structure is a table.
ELSEWHERE = {"hmms", "file", "paths"}


def given(roles):
    def content(role):
        if role in MADE:
            return MADE[role].encode()
        return (DATA / STORED.get(role, f"{role}.tsv")).read_bytes()

    return {role: File(f"the {role}".replace(".", " "), content(role)) for role in roles.split()}


def asked(operation, roles, arguments):
    return OPERATIONS[operation].request.from_flat(**given(roles), **arguments)


def test_every_input_of_every_request_is_tried():
    for name, operation in OPERATIONS.items():
        tried = " ".join(roles for each, roles, _ in REQUESTS if each == name)
        inputs = {info.public_name for info in describe(operation.request, "source")}
        assert inputs - ELSEWHERE == {role.partition(".")[0] for role in tried.split()}, name


@pytest.fixture(scope="module", params=["here", "by gRPC"])
def workspace(request, tmp_path_factory):
    if request.param == "here":
        workspace = LocalWorkspace(tmp_path_factory.mktemp("store"))
    else:
        workspace = request.getfixturevalue("client")
    workspace.run(
        asked("infer", "interactions domains sequences embeddings", {"save": "described"})
    )
    workspace.run(asked("classify", "matrix labels", {"save": "described-classes"}))
    return workspace


@pytest.mark.slow
@pytest.mark.parametrize(
    ("operation", "roles", "arguments"), REQUESTS, ids=[f"{r[0]} {r[1][-20:]}" for r in REQUESTS]
)
def test_each_input_gets_a_line_and_nothing_else_does(workspace, operation, roles, arguments):
    summary = workspace.run(asked(operation, roles, arguments)).summary
    described = {line.partition(":")[0] for line in readings(summary)}
    assert described == {source.name for source in given(roles).values()}


@pytest.mark.slow
def test_hmms_get_a_line_where_a_new_sequence_needs_them(workspace):
    sources = {"fasta": file(f">new\n{_sequence('new')}\n", "new"), "hmms": file(hmm_file(), "hmm")}
    summary = workspace.run(OPERATIONS["lookup"].request.from_flat(**MODEL, **sources)).summary
    assert sorted(line.partition(",")[0] for line in readings(summary)) == [
        "hmm: HMMER",
        "new: FASTA",
    ]
