"""A small invented organism with names, positions, sequences and HMMs."""

import functools
import io

import numpy as np
import pandas as pd

import ppi

SCRIPT = "<script>alert(1)</script>"
SCRIPT_DESCRIPTION = '"><img src=x onerror=alert(2)>'
DOMAINS = [f"PF{number:05}" for number in range(1, 13)]
DOMAIN_NAMES = ["Kinase", "Cyclin", *(f"Fold_{letter}" for letter in "CDEFGHIJKL")]
PROTEINS = [f"Q{number:05}" for number in range(80)]
KINASE, CYCLIN, SCRIPTED, TWO_DOMAINS, TWIN, OTHER_TWIN = PROTEINS[:6]
UNSEEN, NO_DOMAINS, ONLY_NAMED = PROTEINS[-3:]
DOMAIN_LENGTH, LINKER_LENGTH = 60, 15

_random = np.random.default_rng(7)


def residues(length, random=_random):
    return "".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), length))


CONSENSUS = {domain: residues(DOMAIN_LENGTH) for domain in DOMAINS}
ARCHITECTURE = {
    protein: _random.choice(DOMAINS, _random.integers(1, 5)).tolist() for protein in PROTEINS[:-2]
} | {
    KINASE: DOMAINS[:1],
    CYCLIN: DOMAINS[1:2],
    TWO_DOMAINS: DOMAINS[2:4],
    TWIN: DOMAINS[4:5],
    OTHER_TWIN: DOMAINS[4:5],
}
SEQUENCES = {
    protein: "".join(residues(LINKER_LENGTH) + CONSENSUS[domain] for domain in domains)
    + residues(LINKER_LENGTH)
    for protein, domains in ARCHITECTURE.items()
}
SEQUENCES[OTHER_TWIN] = SEQUENCES[TWIN]
EDGES = {
    tuple(sorted(_random.choice(PROTEINS[:-3], 2, replace=False).tolist())) for _ in range(150)
}
EDGES |= {(KINASE, CYCLIN), (KINASE, SCRIPTED), (KINASE, NO_DOMAINS), (KINASE, TWO_DOMAINS)}


def tables():
    step = DOMAIN_LENGTH + LINKER_LENGTH
    regions = [
        (protein, domain, place * step + LINKER_LENGTH + 1, (place + 1) * step)
        for protein, domains in ARCHITECTURE.items()
        for place, domain in enumerate(domains)
    ]
    proteins = pd.DataFrame(
        [(p, f"GEN{n}", f"YAL{n:03}W", f"Invented protein {n}") for n, p in enumerate(PROTEINS)],
        index=PROTEINS,
        columns=["protein", "name", "aliases", "description"],
    )
    proteins.loc[KINASE] = KINASE, "CDK1", "YAL000W|SHARED", "Cyclin-dependent kinase"
    proteins.loc[CYCLIN] = CYCLIN, "CLN1", "YAL001W|SHARED|CDK1", "G1 cyclin, mitochondrial"
    proteins.loc[SCRIPTED] = SCRIPTED, SCRIPT, "", SCRIPT_DESCRIPTION
    names = [(domain, name, "") for domain, name in zip(DOMAINS, DOMAIN_NAMES, strict=True)]
    names += [
        ("IPR000001", "Kinase, catalytic", "PF00001"),
        ("IPR000002", "Both", "PF00003|PF00004"),
    ]
    interactions = pd.DataFrame(sorted(EDGES), columns=["protein_a", "protein_b"])
    return {
        "interactions": interactions.assign(strength=np.linspace(0.2, 0.9, len(EDGES))),
        "domains": pd.DataFrame(regions, columns=["protein", "domain", "start", "end"]),
        "proteins": proteins.reset_index(drop=True),
        "sequences": pd.DataFrame(SEQUENCES.items(), columns=["protein", "sequence"]),
        "domain_names": pd.DataFrame(names, columns=["domain", "name", "pfam_members"]),
    }


@functools.cache
def model(method="evidence"):
    return ppi.infer(**tables(), method=method)


def hmm_file(consensus=CONSENSUS, cut_off=25.0):
    """A HMMER3 file with a model of each sequence."""
    from pyhmmer import easel, plan7

    alphabet, stream = easel.Alphabet.amino(), io.BytesIO()
    for accession, sequence in consensus.items():
        digital = easel.TextSequence(name=f"hmm_{accession}", sequence=sequence).digitize(alphabet)
        hmm, _, _ = plan7.Builder(alphabet).build(digital, plan7.Background(alphabet))
        hmm.accession = f"{accession}.3"
        if cut_off:
            hmm.cutoffs.gathering = (cut_off, cut_off)
        hmm.write(stream)
    return stream.getvalue()
