"""Downloads, only ever from a server on loopback."""

import json
import os
import re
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
from ppi.formats.embeddings import read_embeddings
from ppi.formats.motifs import read_motifs
from ppi.operations.requests.download.folder import folder_inputs
from ppi.sources import cache, fetching
from ppi.sources.organisms import find_organism
from tests.sources import mirror as services
from tests.sources.mirror import (
    GO,
    MATCHES,
    PFAM,
    STRING,
    THREE_DID,
    UNIPROT,
    Answer,
    running_mirror,
)


@pytest.fixture(autouse=True)
def mirror(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fetching, "FIRST_PAUSE_SECONDS", 0)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with running_mirror() as server:
        monkeypatch.setenv("PPI_MIRROR", server.url)
        yield server


def lines(name, folder="yeast"):
    return Path(folder, name).read_text().splitlines()[1:]


def asked(mirror, path):
    return sum(request == path for request, _ in mirror.requests)


@pytest.mark.slow
def test_two_commands_lead_from_nothing_to_a_model():
    def run(command):
        program = Path(sys.executable).with_name("ppi")
        return subprocess.run([program, *command.split()], capture_output=True, check=True).stdout

    printed = run("download yeast --motifs --embeddings --summary summary.json")
    assert printed == Path("yeast/sources.tsv").read_bytes()
    assert json.loads(Path("summary.json").read_text())["interactions"]["taken"] == 2
    table = run("infer yeast --method association --summary model.json")
    taken = Path("model.json").read_text()
    for name in ("sequences.fasta", "structures.tsv", "elm_classes.tsv", "embeddings.parquet"):
        assert name in taken
    pairs = {tuple(line.split()[:2]) for line in table.decode().splitlines()[1:]}
    assert pairs == {("PF00001", "PF00002"), ("PF00001", "PF00003")}


def test_the_files_hold_what_the_databases_say(mirror):
    result = ppi.download("yeast")
    assert lines("interactions.tsv") == ["P00001\tP00002\t0.9", "P00001\tP00003\t0.7"]
    assert lines("domains.tsv") == [
        "P00001\tPF00001\t5\t90",
        "P00002\tPF00002\t1\t40",
        "P00002\tPF00002\t45\t70",
        "P00002\tPF00003\t\t",
        "P00003\tPF00003\t\t",
        "P00004\tPF00001\t\t",
    ]
    assert lines("proteins.tsv")[2] == "P00003\tHIS1\tYC|YD|HIS1_YEAST\tProtein HIS1\t100"
    assert len(lines("proteins.tsv")) == 5 and asked(mirror, UNIPROT) == 3
    assert lines("structures.tsv") == ["PF00001\tPF00002\t1", "PF00002\tPF00003\t0"]
    assert lines("solved_pairs.tsv") == ["P00001\tP00002\t9xyz"]
    assert not result.summary["missing"]
    counts = result.summary["interactions"]
    assert counts["taken"] + sum(each["count"] for each in counts["left_out"].values()) == 14


def test_release_and_licence_are_recorded():
    table = ppi.download("S. cerevisiae", go=True, hmms=True, motifs=True).table
    assert set(table[["database", "release", "licence"]].itertuples(index=False)) == {
        ("UniProt", "2099_01", "CC BY 4.0"),
        ("STRING", "12.5", "CC BY 4.0"),
        ("InterPro", "with Pfam 99.1", "CC0 1.0"),
        ("3did", "2099-01-04", "none stated"),
        ("Interactome3D", "2099-01-04", "none stated"),
        ("ELM", "2099-01-05", "ELM Software License Agreement (non-commercial use only)"),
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
    assert lines("domains.tsv")[:2] == ["P00001\tIPR000001\t3\t90", "P00001\tIPR000001\t93\t99"]
    assert lines("domain_names.tsv") == [
        "PF00001\tKinase\tA kinase\tCL0001\t",
        "IPR000001\tKin\tKinase & kin\t\tPF00001",
    ]
    assert "111.0" in set(table["release"]) and not asked(mirror, STRING) + asked(mirror, THREE_DID)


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
    assert len(lines("domains.tsv")) == 6


def test_files_that_an_earlier_download_left_are_kept_and_named():
    assert not any("from before" in note for note in ppi.download("yeast").summary["notes"])
    notes = ppi.download("yeast", structures=False).summary["notes"]
    assert "also holds solved_pairs.tsv, structures.tsv from before" in notes[-1]
    assert Path("yeast/structures.tsv").exists()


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
        (STRING, [Answer(404)], NotFoundError, "network='uniprot'"),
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


def with_many_proteins(mirror, count):
    """Each has one domain that UniProt lists, and the sequence of one that InterPro places."""
    mirror.page_size = 500
    for number in range(count):
        mirror.entries.append(services.entry(559292, f"P{30000 + number}", "G", "PF00001;"))
        mirror.matches[f"P{30000 + number}"] = mirror.matches["P00001"]


def unplaced():
    return sum(row.startswith("P3") and row.endswith("\t") for row in lines("domains.tsv"))


def test_a_failed_call_costs_only_its_own_proteins_and_is_asked_again_later(mirror):
    with_many_proteins(mirror, 244)
    twin = services.entry(559292, "P00009", "KIN2", sequence=mirror.entries[0]["sequence"])
    mirror.entries.append(twin)
    mirror.faults[MATCHES] = [None, Answer(403), None, Answer(403)]
    note = ppi.download("yeast").summary["notes"][0]
    sizes = [len(query["md5"]) for path, query in mirror.requests if path == MATCHES]
    assert sizes == [100, 100, 49, 100] and 94 <= unplaced() <= 100
    assert re.search(r"10[01] of 250 proteins have no positions.*403.*`overwrite`", note)
    steps = []
    again = ppi.download("yeast", overwrite=True, runtime=Runtime(report=steps.append))
    assert asked(mirror, MATCHES) == 5 and not unplaced() and not again.summary["missing"]
    assert [(step.done, step.total) for step in steps if "InterPro" in step.stage] == [(0, 1)]
    assert "P00009\tPF00001\t5\t90" in lines("domains.tsv")


def test_a_failed_call_gets_a_second_turn_in_the_same_run(mirror):
    with_many_proteins(mirror, 150)
    mirror.faults[MATCHES] = [Answer(503)] * 6
    assert not ppi.download("yeast").summary["missing"] and not unplaced()


def test_interpro_is_not_asked_on_and_on_while_it_is_down(mirror):
    with_many_proteins(mirror, 600)
    mirror.faults[MATCHES] = [Answer(403)] * 20
    assert "605 of 605 proteins" in ppi.download("yeast").summary["notes"][0]
    assert asked(mirror, MATCHES) == 3 and unplaced() == 600
    assert ppi.infer("yeast", method="association").method == "association"


def test_a_discontinuous_domain_keeps_its_fragments():
    ppi.download("fly")
    assert lines("domains.tsv", "fly")[:2] == ["P10001\tPF00001\t2\t30", "P10001\tPF00001\t61\t80"]


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize("changed", [False, True])
def test_a_broken_file_is_resumed_unless_it_has_changed(mirror, later, changed):
    whole = mirror.files[STRING]
    version = "Sat, 03 Jan 2099 10:00:00 GMT" if changed else services.CHANGED
    begun = bytes(40) if changed else whole[:40]
    headers = {"Content-Length": len(whole), "Last-Modified": version}
    mirror.faults[STRING] = [Answer(200, begun, headers), *[Answer(503)] * 5 * later]
    if later:
        with pytest.raises(UnavailableError, match="what has arrived is kept"):
            ppi.download("yeast")
    steps = []
    ppi.download("yeast", runtime=Runtime(report=steps.append))
    assert mirror.ranges == ([] if changed else [39]) and len(lines("interactions.tsv")) == 2
    last = [step for step in steps if step.stage.startswith("Downloading 4932.protein.phys")][-1]
    assert last.done == last.total == len(whole)


def test_a_second_download_waits_for_the_first(mirror, home):
    runtime = Runtime(report=lambda progress: runtime.cancelled.set())
    with cache.Cache(home / "downloads").locked(Runtime()), pytest.raises(CancelledError):
        ppi.download("yeast", runtime=runtime)
    assert not mirror.requests


def test_ebi_stands_in_for_uniprots_file_server(mirror):
    mirror.faults[services.ISOFORMS] = [Answer(503)] * 6
    result = ppi.download("fly")
    assert not result.summary["missing"] and result.summary["proteins"] == 5
    assert result.table["url"].str.contains("ftp.ebi.ac.uk/pub/databases/uniprot").sum() == 1
    mirror.requests.clear()
    ppi.download("fly")
    assert not mirror.requests


@pytest.mark.slow
def test_a_certificate_that_is_not_trusted_is_named_and_can_be_given(monkeypatch, tmp_path):
    with running_mirror(services.SecureMirror) as secure:
        steps = []
        with pytest.raises(UnavailableError, match=r"certificate is not trusted.*SSL_CERT_FILE"):
            ppi.download("yeast", mirror=secure.url, runtime=Runtime(report=steps.append))
        assert not any(step.stage.startswith("Waiting") for step in steps)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        with pytest.raises(InputError, match=r"SSL_CERT_FILE.*cannot be read"):
            ppi.download("yeast", mirror=secure.url)
        secure.authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        assert ppi.download("yeast", mirror=secure.url).summary["proteins"] == 5


def test_a_gene_has_one_protein_which_answers_to_the_other_accessions():
    summary = ppi.download("fly").summary
    aliases = {row.split("\t")[0]: row.split("\t")[2] for row in lines("proteins.tsv", "fly")}
    assert list(aliases) == ["P10001", "Q10004", "Q10006", "Q10007", "P10008"]
    assert aliases["P10001"].endswith("|Q10002|Q10003") and aliases["P10008"].endswith("|Q10009")
    assert {row.split()[0] for row in lines("domains.tsv", "fly")} == set(aliases)
    assert Path("fly/sequences.fasta").read_text().count(">") == summary["proteins"] == 5
    assert summary["entries"]["left_out"]["another entry stands for its gene"]["count"] == 4
    ppi.download("fly", network="uniprot", folder="own")
    assert lines("interactions.tsv", "own") == ["P10001\tQ10004"]


def test_without_uniprots_list_of_isoforms_names_tell_the_genes(mirror):
    del mirror.files[services.ISOFORMS]
    assert list(ppi.download("fly").summary["missing"]) == ["UniProt's list of isoforms"]
    proteins = [row.split()[0] for row in lines("proteins.tsv", "fly")]
    assert proteins == ["P10001", "Q10003", "Q10005", "Q10006", "Q10007", "P10008"]


def test_strings_aliases_match_its_ids_where_they_point_to_one_protein():
    left_out = ppi.download("fly").summary["interactions"]["left_out"]
    assert lines("interactions.tsv", "fly") == [
        "P10001\tP10008\t0.8",  # by the gene's name, since the accession is gone
        "P10001\tQ10004\t0.9",  # by an isoform's accession, which outranks a name
        "P10001\tQ10007\t0.7",  # by the locus, among two accessions
    ]
    assert left_out["a protein is not among the UniProt entries"]["count"] == 4


def test_a_network_filed_under_another_taxon_of_the_organism(mirror):
    mirror.files[services.string_file(559292)] = mirror.files.pop(STRING)
    ppi.download("yeast")
    assert len(lines("interactions.tsv")) == 2


def test_the_folder_gives_all_that_was_written():
    ppi.download("yeast", motifs=True, embeddings=True)
    inputs = folder_inputs(Path("yeast"))
    fields = "interactions domains proteins sequences domain_names structures embeddings motifs"
    assert list(inputs) == fields.split()
    assert read_motifs(*inputs["motifs"]).table["domain"].tolist() == ["PF00001"]
    vectors = read_embeddings(inputs["embeddings"]).table.set_index("protein")
    assert vectors["15"].to_dict() == {"P00001": 0.25, "P00002": 0.5, "P00003": 0.75, "P00004": 1}
    Path(inputs["motifs"][1]).unlink()
    with pytest.raises(InputError, match="Motifs need both"):
        folder_inputs(Path("yeast"))
    with pytest.raises(InputError, match=r"no interactions\.tsv or domains\.tsv"):
        folder_inputs(Path())
    with pytest.raises(InputError, match="or else the folder of a download"):
        folder_inputs(inputs["domains"])


def test_an_organism_with_embeddings_of_its_own_is_spared_swiss_prots(mirror):
    assert ppi.download("ecoli", embeddings=True, structures=False).summary["embeddings"] == 2
    assert not asked(mirror, services.SWISS_PROT_EMBEDDINGS) + asked(mirror, THREE_DID)


def test_embeddings_are_not_fetched_without_h5py(mirror, monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    assert "needs h5py" in ppi.download("yeast", embeddings=True).summary["notes"][0]
    assert not asked(mirror, services.SWISS_PROT_EMBEDDINGS)


@pytest.mark.parametrize(
    ("path", "faults", "lost"),
    [
        (THREE_DID, [Answer(503)] * 6, ["structures.tsv"]),
        (THREE_DID, [Answer(200, b"We have moved.")], ["structures.tsv"]),
        (services.ELM_BINDERS, [Answer(404)], ["elm_classes.tsv", "elm_interaction_domains.tsv"]),
        (services.SWISS_PROT_EMBEDDINGS, [Answer(200, b"Busy")], ["embeddings.parquet"]),
        (f"{GO}/annotations/gaf/YEAST-uniprot.gaf.gz", [Answer(404)], ["annotations.gaf.gz"]),
        (f"{PFAM}/Pfam-A.hmm.gz", [Answer(403)], ["Pfam-A.hmm.gz"]),
        (f"{PFAM}/Pfam-A.clans.tsv.gz", [Answer(404)], ["domain_names.tsv"]),
        (services.string_file(4932, "aliases"), [Answer(404)], []),
        (MATCHES, [Answer(200, b'{"hits": []}')] * 2, []),
        (MATCHES, [Answer(200, b'{"results": []}')] * 2, []),
    ],
)
def test_a_side_file_that_fails_costs_only_itself(mirror, path, faults, lost):
    mirror.faults[path] = list(faults)
    everything = dict.fromkeys(["go", "hmms", "motifs", "embeddings"], True)
    summary = ppi.download("yeast", **everything).summary
    assert len(summary["missing"]) == 1 and len(lines("interactions.tsv")) == 2
    assert sum(note.startswith("Could not get") for note in summary["notes"]) == 1
    written = {file.name for file in Path("yeast").iterdir()}
    again = ppi.download("yeast", overwrite=True, **everything)
    assert not again.summary["missing"] and sorted({*again.table["file"]} - written) == lost


def test_data_that_a_server_calls_html_is_still_data(mirror):
    mirror.faults[THREE_DID] = [Answer(200, mirror.files[THREE_DID], {"Content-Type": "text/html"})]
    assert ppi.download("yeast").summary["structures"] == 2


def test_a_socks_proxy_is_used(mirror, monkeypatch):
    with running_mirror(services.SocksProxy) as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", "socks5"))
        ppi.download("yeast")
    assert proxy.tunnels and not mirror.requests and len(lines("interactions.tsv")) == 2


def test_a_proxy_that_cannot_be_used_gets_a_message(mirror, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", mirror.url.replace("http://", "socks4://me:secret@"))
    with pytest.raises(InputError, match=r"ALL_PROXY.*socks5://") as raised:
        ppi.download("yeast")
    assert "secret" not in str(raised.value)
    monkeypatch.setenv("ALL_PROXY", mirror.url.replace("http", "socks5"))
    monkeypatch.setattr(mirror, "finish_request", lambda request, _: request.recv(3))
    with pytest.raises(UnavailableError, match="Cannot fetch"):
        ppi.download("yeast")


def test_a_mirrors_password_is_not_recorded(mirror):
    result = ppi.download("yeast", mirror=mirror.url.replace("//", "//me:secret@"))
    assert "secret" not in Path("yeast/sources.tsv").read_text() + json.dumps(result.summary)


def test_unknown_organisms(mirror):
    with pytest.raises(InputError, match=r"Did you mean 'yeast'.*taxon id"):
        ppi.download("yaest")
    with pytest.raises(NotFoundError, match="taxon 12345"):
        ppi.download("12345")
    assert "KW-1185" in mirror.requests[0][1]["query"]


@pytest.mark.parametrize(
    "name", ["E. coli", "e.coli", "Escherichia_coli", "83333", "511145", "562", "316407"]
)
def test_an_organism_has_many_names_and_two_taxa(name):
    assert (find_organism(name).taxon, find_organism(name).string_taxon) == (83333, 511145)


def test_fission_yeast_by_its_species():
    assert find_organism("4896") is find_organism("fission-yeast")
