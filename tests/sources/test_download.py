"""Downloads, only ever from a server on loopback."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import ppi
from ppi.core.errors import (
    AlreadyExistsError,
    CancelledError,
    InputError,
    NotFoundError,
    UnavailableError,
)
from ppi.core.runtime import Runtime
from ppi.sources import cache, fetching
from ppi.sources.organisms import find_organism
from tests.sources.mirror import PFAM, STRING, UNIPROT, Answer, running_mirror


@pytest.fixture(autouse=True)
def mirror(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fetching, "FIRST_PAUSE_SECONDS", 0)
    with running_mirror() as server:
        monkeypatch.setenv("PPI_MIRROR", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def lines(name):
    return Path("yeast", name).read_text().splitlines()[1:]


def asked(mirror, path):
    return sum(request == path for request, _ in mirror.requests)


def test_two_commands_lead_from_nothing_to_a_model():
    def run(command):
        program = Path(sys.executable).with_name("ppi")
        return subprocess.run([program, *command.split()], capture_output=True, check=True).stdout

    assert run("download yeast --summary summary.json") == Path("yeast/sources.tsv").read_bytes()
    assert json.loads(Path("summary.json").read_text())["interactions"]["taken"] == 2
    table = run(
        "infer yeast/interactions.tsv yeast/domains.tsv --proteins yeast/proteins.tsv --method "
        "association --sequences yeast/sequences.fasta --domain-names yeast/domain_names.tsv"
    )
    pairs = {tuple(line.split()[:2]) for line in table.decode().splitlines()[1:]}
    assert pairs == {("PF00001", "PF00002"), ("PF00001", "PF00003")}


def test_the_files_hold_what_the_databases_say(mirror):
    result = ppi.download("yeast")
    assert lines("interactions.tsv") == ["P00001\tP00002\t0.9", "P00001\tP00003\t0.7"]
    assert lines("domains.tsv") == [
        "P00001\tPF00001\t5\t90",
        "P00002\tPF00002\t1\t40",
        "P00002\tPF00003\t\t",
        "P00003\tPF00003\t\t",
        "P00004\tPF00001\t\t",
    ]
    assert lines("proteins.tsv")[2] == "P00003\tHIS1\tYC|YD|HIS1_YEAST\tProtein HIS1\t100"
    assert len(lines("proteins.tsv")) == 5 and asked(mirror, UNIPROT) == 3
    counts = result.summary["interactions"]
    assert counts["taken"] + sum(each["count"] for each in counts["left_out"].values()) == 14


def test_release_and_licence_are_recorded():
    table = ppi.download("S. cerevisiae", go=True, hmms=True).table
    assert set(table[["database", "release", "licence"]].itertuples(index=False)) == {
        ("UniProt", "2099_01", "CC BY 4.0"),
        ("STRING", "12.0", "CC BY 4.0"),
        ("Pfam", "99.1", "CC0 1.0"),
        ("Gene Ontology", "2099-01-02", "CC BY 4.0"),
        ("Gene Ontology", "2099-01-03", "CC BY 4.0"),
    }
    assert {*table["file"], "sources.tsv"} == {path.name for path in Path("yeast").iterdir()}
    assert set(ppi.download("yeast").table["file"]) == set(table["file"])


def test_uniprots_own_network_and_interpro_domains(mirror):
    table = ppi.download("4932", network="uniprot", domain_database="interpro").table
    pairs = ["P00001\tP00001", "P00001\tP00002", "P00002\tP00003", "P00003\tP00004"]
    assert lines("interactions.tsv") == pairs
    assert lines("domains.tsv")[0] == "P00001\tIPR000001"
    assert lines("domain_names.tsv") == [
        "PF00001\tKinase\tA kinase\tCL0001\t",
        "IPR000001\tKin\tKinase & kin\t\tPF00001",
    ]
    assert "111.0" in set(table["release"]) and not asked(mirror, STRING)


def test_the_cache_answers_until_it_is_old_or_refreshed(mirror, monkeypatch):
    ppi.download("yeast")
    mirror.requests.clear()
    ppi.download("yeast", folder=Path("other"), min_score=0.1)
    assert not mirror.requests
    ppi.download("yeast", refresh=True)
    monkeypatch.setattr(cache, "KEPT_DAYS", 0)
    ppi.download("yeast")
    assert asked(mirror, STRING) == 2


def test_a_changed_file_is_replaced_only_on_request():
    ppi.download("yeast")
    Path("yeast/domains.tsv").write_text("mine\n")
    with pytest.raises(AlreadyExistsError, match=r"different domains\.tsv"):
        ppi.download("yeast", go=True)
    assert not lines("domains.tsv") and not Path("yeast/go-basic.obo").exists()
    ppi.download("yeast", overwrite=True)
    assert len(lines("domains.tsv")) == 5


def test_passing_failures_cost_only_the_page_or_file_that_failed(mirror):
    whole = mirror.files[STRING]
    mirror.faults[UNIPROT] = [None, Answer(503), Answer(429)]
    cut_off = Answer(200, whole[:20], {"Content-Length": len(whole)})
    mirror.faults[STRING] = [cut_off, Answer(200, whole[:-9])]
    ppi.download("yeast")
    assert (asked(mirror, UNIPROT), asked(mirror, STRING)) == (5, 3)
    assert (len(lines("proteins.tsv")), len(lines("interactions.tsv"))) == (5, 2)


def test_retry_after_is_obeyed_and_the_wait_can_be_cancelled(mirror):
    mirror.faults[STRING] = [Answer(429, headers={"Retry-After": 200})]
    stages = []

    def report(progress):
        stages.append(progress.stage)
        if progress.stage.startswith("Waiting"):
            runtime.cancelled.set()

    runtime = Runtime(report=report)
    with pytest.raises(CancelledError):
        ppi.download("yeast", runtime=runtime)
    assert "Downloading UniProt entries" in stages and stages[-1] == "Waiting 200 s to try again"


@pytest.mark.parametrize(
    ("path", "faults", "error", "message"),
    [
        (STRING, [Answer(500)] * 6, UnavailableError, "500 Internal Server Error. Try again later"),
        (STRING, [Answer(429, headers={"Retry-After": 3600})], UnavailableError, "in 60 minutes"),
        (STRING, [Answer(403)], UnavailableError, "403"),
        (STRING, [Answer(404)], NotFoundError, "network to uniprot"),
        (
            STRING,
            [Answer(200, b"<p>", {"Content-Type": "text/html"})],
            UnavailableError,
            "web page",
        ),
        (UNIPROT, [None, Answer(headers={"X-Total-Results": 5})], UnavailableError, "2 of 5"),
    ],
)
def test_a_failure_leaves_nothing_half_done(mirror, home, path, faults, error, message):
    mirror.faults[path] = list(faults)
    with pytest.raises(error, match=message):
        ppi.download("yeast")
    assert not Path("yeast").exists() and not list(home.rglob("*.partial"))
    ppi.download("yeast")
    assert len(lines("interactions.tsv")) == 2


def test_domains_come_without_positions_where_pfam_has_none(mirror):
    del mirror.files[f"{PFAM}/proteomes/559292.tsv.gz"]
    assert "no positions" in ppi.download("yeast").summary["notes"][0]
    assert lines("domains.tsv")[0] == "P00001\tPF00001"


def test_unknown_organisms(mirror):
    with pytest.raises(InputError, match=r"Did you mean 'yeast'.*taxon id"):
        ppi.download("yaest")
    with pytest.raises(NotFoundError, match="taxon 12345"):
        ppi.download("12345")
    assert "KW-1185" in mirror.requests[0][1]["query"]


@pytest.mark.parametrize("name", ["E. coli", "e.coli", "Escherichia_coli", "83333", "511145"])
def test_an_organism_has_many_names_and_two_taxa(name):
    assert (find_organism(name).taxon, find_organism(name).string_taxon) == (83333, 511145)
