"""Invented proteins, and structures of them as the PDB and the predictors would write them."""

import functools
import io
import json

import gemmi
import numpy as np
import pandas as pd

import ppi
from ppi.formats.source import File
from tests.examples import DATA, NETWORK

LETTERS = list("ACDEFGHIKLMNPQRSTVWY")


@functools.cache
def sequences():
    """One for each protein of the example network, long enough for its domains."""
    chance, domains = np.random.default_rng(0), pd.read_csv(NETWORK[1], sep="\t")
    lengths = domains.groupby("protein")["end"].max() + 30
    return {protein: "".join(chance.choice(LETTERS, length)) for protein, length in lengths.items()}


def fasta():
    return File("s.fasta", "".join(f">{p}\n{s}\n" for p, s in sequences().items()).encode())


@functools.cache
def model():
    return ppi.infer(*NETWORK, proteins=DATA / "proteins.tsv", sequences=fasta())


def structure(chains, meeting=(), first_number=1):
    """Chains far apart, a carbon to a residue; a - in a sequence is a residue that is not seen.

    Each of `meeting` is (chain, place, other chain, place), and puts the second 4 Å from the first.
    """
    positions = {
        name: [[12.0 * place % 600, 12.0 * (place // 50), 50.0 * number] for place in range(len(s))]
        for number, (name, s) in enumerate(chains.items())
    }
    for a, here, b, there in meeting:
        positions[b][there] = np.add(positions[a][here], [0, 0, 4]).tolist()
    made, only = gemmi.Structure(), gemmi.Model(1)
    for name, sequence in chains.items():
        chain = gemmi.Chain(name)
        for place, letter in enumerate(sequence):
            if letter != "-":
                residue, atom = gemmi.Residue(), gemmi.Atom()
                residue.name = gemmi.expand_one_letter(letter, gemmi.ResidueKind.AA)
                residue.seqid = gemmi.SeqId(place + first_number, " ")
                atom.name, atom.element = "CA", gemmi.Element("C")
                atom.pos = gemmi.Position(*positions[name][place])
                residue.add_atom(atom)
                chain.add_residue(residue)
        only.add_chain(chain)
    made.add_model(only)
    made.setup_entities()
    return made


def side_by_side(here, there, count=6, chains="AB"):
    return [(chains[0], here + step, chains[1], there + step) for step in range(count)]


def as_cif(made):
    return made.make_mmcif_document().as_string()


def job_files(predictor, name, made, pae, iptm):
    """The files of one finished job, by their paths."""
    errors = json.dumps(
        {"pae": pae.tolist(), "iptm": iptm} if predictor == "colabfold" else {"pae": pae.tolist()}
    )
    summary, matrix = json.dumps({"iptm": iptm}), io.BytesIO()
    np.savez(matrix, pae=pae)
    tail = "alphafold2_multimer_v3_model_2_seed_000"
    return {
        "alphafold3": {
            f"{name}/{name}_model.cif": as_cif(made),
            f"{name}/{name}_confidences.json": errors,
            f"{name}/{name}_summary_confidences.json": summary,
            f"{name}/seed-1_sample-0/{name}_seed-1_sample-0_model.cif": as_cif(made),
        },
        "server": {
            f"fold_{name}_model_0.cif": as_cif(made),
            f"fold_{name}_model_1.cif": as_cif(made),
            f"fold_{name}_full_data_0.json": errors,
            f"fold_{name}_summary_confidences_0.json": summary,
            f"templates/fold_{name}_template_hit_0_chains_a.cif": as_cif(made),
        },
        "colabfold": {
            f"{name}_unrelaxed_rank_001_{tail}.pdb": made.make_pdb_string(),
            f"{name}_relaxed_rank_001_{tail}.pdb": made.make_pdb_string(),
            f"{name}_scores_rank_001_{tail}.json": errors,
        },
        "boltz": {
            f"predictions/{name}/{name}_model_0.cif": as_cif(made),
            f"predictions/{name}/pae_{name}_model_0.npz": matrix.getvalue(),
            f"predictions/{name}/confidence_{name}_model_0.json": summary,
        },
    }[predictor]


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
