"""Writes store.tar.xz: a store and exports in format version 2, with that release's answers.

Run it from a checkout of commit 3e53bd0, with that code installed and the archive's path as the
argument. Everything in the archive comes from the simulated files in data/, or is drawn here.
The folder `client` has that release's protos, and requests as its client sent them.
"""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from google.protobuf.descriptor_pb2 import FileDescriptorSet

import ppi
from ppi.operations.table import JOB_OPERATIONS, OPERATIONS
from ppi.service.contract import RPCS, SERVICES
from ppi.service.requests import fill_request
from ppi.service.server import Server
from ppi.service.settings import Settings
from ppi.store.bundle import FORMAT_VERSION

METHODS = ("em", "lpbn", "svm", "evidence", "blend")
CLASSIFIERS = {"tumor": {}, "tumor-knn": {"classifier": "knn"}}
DATA = Path("data")


def read(name):
    return pd.read_csv(DATA / f"{name}.tsv", sep="\t", dtype=str)


def write_inputs(folder):
    """A part of the example, to keep the archive small, a second screen, and side tables."""
    domains, interactions = read("domains"), read("interactions")
    proteins = sorted(set(domains["protein"]))[:200]
    ends = interactions.iloc[:, :2]
    kept = ends.isin(proteins).all(axis=1)
    further = ~kept & ends.isin(sorted(set(domains["protein"]))[100:300]).all(axis=1)
    pairs = pd.DataFrame({"protein_a": proteins[:150], "protein_b": proteins[:49:-1]})
    motifs = ["LIG_A_1", "LIG_B_1"]
    tables = {
        "interactions": interactions[kept],
        "domains": domains[domains["protein"].isin(proteins)],
        "further": interactions[further],
        "further domains": domains[domains["protein"].isin(ends[further].stack())],
        "proteins": read("proteins").head(200),
        "structures": read("planted").iloc[::2, :2],
        "motifs": pd.DataFrame({"motif": motifs, "regex": ["P..P", "RGD"], "probability": 0.001}),
        "binders": pd.DataFrame({"motif": motifs, "domain": ["PF00018", "PF00041"]}),
        "pairs": pd.concat([ends[kept][:50], pairs]),
        "expression": read("expression").head(60),
    }
    # Only Pfam's domains bind motifs.
    tables["further domains"] = tables["further domains"].replace({"DOM002": "PF00018"})
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.tsv", sep="\t", index=False)
    residues = np.random.default_rng(0).choice(list("ACDEFGHIKLMNPQRSTVWY"), (200, 60))
    entries = (f">{name}\n{''.join(row)}\n" for name, row in zip(proteins, residues, strict=True))
    (folder / "sequences.fasta").write_text("".join(entries))
    for name in ("labels.tsv", "genes.txt", "id_map.tsv"):
        shutil.copy(DATA / name, folder)


def save_models(folder):
    network = ("dataset:screen", folder / "domains.tsv")
    arrays = (folder / "expression.tsv", folder / "labels.tsv")
    answers, workspace = {}, ppi.LocalWorkspace()
    ppi.add_dataset("screen", folder / "interactions.tsv")
    models = {method: {"method": method} for method in METHODS}
    models["pooled"] = {
        "with_": [(folder / "further.tsv", folder / "further domains.tsv")],
        "proteins": folder / "proteins.tsv",
        "sequences": folder / "sequences.fasta",
        "structures": folder / "structures.tsv",
        "motifs": (folder / "motifs.tsv", folder / "binders.tsv"),
        "index": False,
    }
    for name, options in models.items():
        answers[f"infer {name}"] = workspace.infer(*network, save=name, **options).table
        answers[f"predict {name}"] = ppi.predict(name, folder / "pairs.tsv").table
    for name, options in CLASSIFIERS.items():
        ppi.classify(*arrays, genes=10, save=name, **options)
        answers[f"apply {name}"] = ppi.apply_classifier(name, arrays[0]).table
    ppi.add_gene_sets(sets=DATA / "gene_sets.gmt", save="sets")
    ppi.add_gene_sets(
        ontology=DATA / "ontology.obo", annotations=DATA / "annotations.gaf", save="go"
    )
    for library in ("sets", "go"):
        answers[f"enrich {library}"] = ppi.enrich(folder / "genes.txt", library=library).table
    for name in ("em", "evidence", "tumor"):
        ppi.export_model(name, folder / f"{name}.ppi")
    return answers


def every_operation(folder):
    """Options for each operation that can be a job."""
    for name in ("domains", "expression", "labels", "id_map", "pairs"):
        ppi.add_dataset(name, folder / f"{name}.tsv")
    ppi.add_dataset("genes", folder / "genes.txt")
    ppi.add_dataset("export", folder / "em.ppi")
    ppi.add_dataset("gmt", DATA / "gene_sets.gmt")
    network = {"interactions": "dataset:screen", "domains": "dataset:domains"}
    matrix = {"matrix": "dataset:expression"}
    arrays, mapped = matrix | {"labels": "dataset:labels"}, {"id_map": "dataset:id_map"}
    options = {
        "infer": network | {"method": "em", "save": "later"},
        "predict": {"model": "lpbn", "pairs": "dataset:pairs"},
        "screen": {"model": "em", "top": 10},
        "interfaces": {"model": "evidence"},
        "variants": {"model": "evidence", "protein": "SIM002", "without": ["DOM145"]},
        "evaluate": network | {"method": ["association"], "folds": 2},
        "simulate": {"proteins": 100},
        "normalize": matrix,
        "select_genes": arrays,
        "classify": arrays | {"genes": 10},
        "apply_classifier": matrix | {"classifier": "tumor"},
        "reduce": matrix,
        "cluster": matrix,
        "distances": matrix,
        "enrich": {"genes": "dataset:genes", "library": "go"},
        "add_gene_sets": {"sets": "dataset:gmt", "save": "later sets"},
        "enrich_clusters": matrix | {"library": "sets"},
        "enrich_selection": arrays | {"library": "sets"},
        "enrich_partners": mapped | {"model": "em", "protein": "SIM002", "library": "sets"},
        "enrich_domains": mapped | {"genes": "dataset:genes", "domains": "dataset:domains"},
        "link_genes": arrays | mapped | {"model": "em"},
        "import_model": {"file": "dataset:export", "save": "later import"},
    }
    assert options.keys() == JOB_OPERATIONS
    return options


def add_jobs(folder, options):
    workspace = ppi.LocalWorkspace()

    def submit(operation, request_id="", **values):
        return workspace.submit(ppi.batch(operation, {}, **values), request_id)[0].id

    network = {name: options["infer"][name] for name in ("interactions", "domains")}
    jobs = {
        "done": submit("infer", "monday", **network, method="association"),
        "failed": submit("infer", **network | {"interactions": "dataset:labels"}),
    }
    with Server(Settings(address="127.0.0.1:0")):
        for job in jobs.values():
            workspace.wait_for_job(job)
    jobs["queued default"] = submit("infer", **network, index=False)
    jobs |= {f"queued {name}": submit(name, **values) for name, values in options.items()}
    (folder / "jobs.json").write_text(json.dumps(jobs, indent=2))
    return workspace.job_result(jobs["done"]).table


def record_client(folder, options):
    folder.mkdir()
    protos, files = FileDescriptorSet(), {}

    def add(file):
        for imported in file.dependencies:
            add(imported)
        files[file.name] = file

    for service in SERVICES:
        add(service.file)
    for file in files.values():
        file.CopyToProto(protos.file.add())
    (folder / "protos").write_bytes(protos.SerializeToString())
    small = {
        "lookup": {"model": "evidence", "query": "SIM002", "details": True},
        "explain_pair": {"model": "evidence", "protein_a": "SIM002", "protein_b": "SIM004"},
        "lookup_domain": {"model": "em", "domain": "DOM145"},
        "search_proteins": {"model": "em", "text": "SIM00"},
    }
    for name, values in (options | small).items():
        operation = OPERATIONS[name]
        message, request = RPCS[operation.stem].request(), operation.request.from_flat(**values)
        fill_request(message, request, lambda source, role: {"dataset": source.name})
        (folder / f"{operation.stem}.request").write_bytes(message.SerializeToString())


def main(archive):
    assert FORMAT_VERSION == 2
    archive = Path(archive).resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder)
        os.environ["PPI_HOME"] = str(folder / "home")
        answers, options = save_models(folder), every_operation(folder)
        answers["job done"] = add_jobs(folder, options)
        record_client(folder / "client", options)
        (folder / "answers").mkdir()
        for title, table in answers.items():
            table.to_parquet(folder / "answers" / f"{title}.parquet")
        for unwanted in ("token", "server.lock", "store.sqlite-journal"):
            (folder / "home" / unwanted).unlink()
        with tarfile.open(archive, "w:xz") as packed:
            for path in sorted(folder.iterdir()):
                packed.add(path, path.name)


if __name__ == "__main__":
    main(sys.argv[1])
