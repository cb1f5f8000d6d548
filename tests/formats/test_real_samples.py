"""Each real sample, against counts made with nothing but str.split."""

import gzip

import pytest

from ppi.core.errors import InputError
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domains
from ppi.formats.interactions import read_interactions
from ppi.formats.network import read_network
from ppi.formats.proteins import read_proteins
from ppi.formats.sequences import read_sequences
from ppi.formats.structures import read_domain_pairs


def records(path, delimiter):
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    lines = data.decode("utf-8-sig").splitlines()
    return [line.split(delimiter) for line in lines if line.strip() and line[0] != "#"]


def is_protein_pair(cells):
    physical = "colocalization" not in cells[11]
    return physical and "chebi" not in cells[0] + cells[1] and cells[35:36] != ["true"]


def is_physical_in_biogrid(cells):
    return cells[12] == "physical" and "RNA" not in cells[11]


def is_best_hit(cells):
    """Ig_2 is the sample's one hit that overlaps a better one, of Ig_3."""
    return float(cells[12]) <= 0.01 and cells[0] != "Ig_2"


# The reader, the delimiter, and how many rows of the result each line gives.
SAMPLES = {
    "formats/intact_mitab25.txt": (read_interactions, "\t", is_protein_pair),
    "formats/intact_mitab25_extended.txt": (read_interactions, "\t", is_protein_pair),
    "formats/intact_mitab27.txt": (read_interactions, "\t", is_protein_pair),
    "formats/intact_mitab27_negative.txt": (read_interactions, "\t", is_protein_pair),
    "formats/intact_mitab27_noheader.txt": (read_interactions, "\t", is_protein_pair),
    "formats/dip_mitab25_2007.txt": (read_interactions, "\t", is_protein_pair),
    "formats/biogrid_tab3.txt": (read_interactions, "\t", is_physical_in_biogrid),
    "formats/string_physical_links.txt": (read_interactions, " ", lambda c: c[-1].isdigit()),
    "formats/string_physical_links_full.txt": (read_interactions, " ", lambda c: c[-1].isdigit()),
    "formats/galFiltered.sif": (read_interactions, None, lambda c: (c[1:2] == ["pp"]) * len(c[2:])),
    "human/mentha.tsv.gz": (read_interactions, "\t", lambda c: c[0] != "protein_a"),
    "formats/hmmscan.domtblout": (read_domains, None, is_best_hit),
    "formats/hmmsearch.domtblout": (read_domains, None, lambda c: float(c[12]) <= 0.01),
    "formats/interproscan.tsv": (read_domains, "\t", lambda c: c[3] == "Pfam"),
    "formats/pfam_proteome_9606.tsv": (read_domains, "\t", lambda c: 1),
    "formats/pfam_scan.txt": (read_domains, None, lambda c: c[13] == "1"),
    "formats/protein2ipr.dat": (read_domains, "\t", lambda c: c[3].startswith("PF")),
    "formats/uniprot_export_CONVERTED.tsv": (read_domains, "\t", lambda c: c[10].count(";")),
    "formats/uniprot_export_pfam_interpro.csv": (read_domains, ",", lambda c: c[1].count(";")),
    "formats/uniprot_export_2024_no_domains.tsv": (read_proteins, "\t", lambda c: c[0] != "Entry"),
    "yeast/proteins.tsv.gz": (read_proteins, "\t", lambda c: c[0] != "protein"),
    "formats/uniprot_yeast.fasta": (read_sequences, None, lambda c: c[0][0] == ">"),
    "formats/Pfam-A.clans.tsv": (read_domain_names, "\t", lambda c: 1),
    "formats/domine_INTERACTION.txt": (read_domain_pairs, "|", lambda c: "1" in c[2:4]),
    "structures/contacts.tsv.gz": (read_domain_pairs, "\t", lambda c: c[6] == "1"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_real_sample_gives_as_many_rows_as_a_plain_count(real_data, name):
    reader, delimiter, count = SAMPLES[name]
    expected = sum(map(count, records(real_data / name, delimiter)))
    assert len(reader(real_data / name).table) == expected > 0


def test_a_real_export_without_domains_says_so(real_data):
    with pytest.raises(InputError, match="xref_pfam"):
        read_domains(real_data / "formats/uniprot_export_2024_no_domains.tsv")


def test_orf_names_meet_accessions_through_the_yeast_protein_table(real_data):
    yeast, network = real_data / "yeast", real_data / "formats/string_physical_links.txt"
    tables = read_network([(network, yeast / "domains.tsv.gz")], proteins=yeast / "proteins.tsv.gz")
    assert tables.screens[0].interactions.iloc[0].tolist() == [
        "P00401",
        "P10834",
        0.292,
    ]  # COX1 and PET54
    with pytest.raises(InputError, match="No protein in common"):
        read_network([(network, yeast / "domains.tsv.gz")])
