import pandas as pd
import pytest

from ppi.core.errors import InputError
from ppi.formats.choices import choosing
from ppi.formats.enrichment.annotations import read_annotations
from ppi.formats.enrichment.gene_sets import read_gene_sets
from ppi.formats.enrichment.library import read_library
from ppi.formats.enrichment.obo import read_ontology
from ppi.formats.options import AnnotationOptions
from ppi.formats.source import File
from tests.enrichment.examples import sets_of

SETS = {"cell cycle": {"TP53", "SET", "NA"}, "death": {"TP53", "007"}}
OBO = r"""format-version: 1.2
data-version: today
default-namespace: things

[Term]
id: GO:0000001
name: root

[Term]
id: GO:0000002
name: a \"quoted\" name: with a colon
namespace: places
alt_id: GO:0000092
is_a: GO:0000001 {source="x"} ! root
relationship: regulates GO:0000004 ! not followed
relationship: has_part GO:0000003 ! not followed

[Term]
id: GO:0000003
name: part
def: "Mentions is_a: GO:0000004." []
intersection_of: part_of GO:0000004
relationship: part_of GO:0000002 ! followed

[Term]
id: GO:0000004
name: regulated
is_a: GO:0000077 ! outside this slim

[Term]
id: GO:0000005
name: obsolete thing
alt_id: GO:0000095
is_obsolete: true
replaced_by: GO:0000003

[Term]
id: GO:0000006
is_obsolete: true
consider: GO:0000004

[Typedef]
id: part_of
is_a: GO:0000004
"""


def typed(text):
    return File("file.txt", text.encode())


def gaf_row(gene, term, qualifier="enables", evidence="IDA", taxon="taxon:9606"):
    cells = ["DB", f"P{gene}", gene, qualifier, f"GO:{term:07}", "ref", evidence, "", "P"]
    return (
        "\t".join([*cells, 'the "A" chain', f"Y{gene}|old", "protein", taxon, "20200101", "DB"])
        + "\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "cell cycle\tna\tTP53\tSET\tNA\ndeath\tna\tTP53\t007\n",
        "\ufeffcell cycle\t\tTP53,1.0\tSET,0.5\tNA,1.0\t\r\n\r\ndeath\t\tTP53\t\t007\t007\r\n",
        "My sets,,,,\ncell cycle,na,TP53,SET,NA\ndeath,na,TP53,007,\nempty,na,,,\n",
        "set;description;genes\ncell cycle;na;TP53;SET;NA\ndeath;na;TP53;007\n",
        "Gene,Pathway\nTP53,cell cycle\nSET,cell cycle\nNA,cell cycle\nTP53,death\n007,death\n",
        "cell cycle\tTP53\ncell cycle\tSET\ncell cycle\tNA\ndeath\tTP53\ndeath\t007\n",
        "source,target,weight\ncell cycle,TP53,1\ncell cycle,SET,1\ncell cycle,NA,-1\n"
        "death,TP53,1\ndeath,007,1\n",
        "term\tgenes\ncell cycle\tTP53, SET, NA\ndeath\tTP53;007\n",
    ],
)
def test_gene_sets_read_the_same_however_they_are_saved(text):
    assert sets_of(read_library(sets=typed(text))) == SETS


def test_gene_sets_from_a_workbook_and_a_frame(tmp_path):
    rows = [[term, "na", *sorted(genes), ""][:5] for term, genes in SETS.items()]
    pd.DataFrame(rows).to_excel(tmp_path / "sets.xlsx", header=False, index=False)
    assert sets_of(read_library(sets=tmp_path / "sets.xlsx")) == SETS
    pairs = pd.DataFrame([(term, gene) for term, genes in SETS.items() for gene in genes])
    assert sets_of(read_library(sets=pairs)) == SETS
    columns = pd.DataFrame({term: pd.Series(sorted(genes)) for term, genes in SETS.items()})
    assert sets_of(read_library(sets=columns)) == SETS


def test_two_sets_of_one_name_stay_apart():
    others = "".join(f"set{number}\tabout it\tA\n" for number in range(4))
    library = read_library(sets=typed(others + "twin\tR-1\tA\tB\ntwin\tR-2\tC\n"))
    assert library.sets[["term", "name"]].to_numpy().tolist()[3:] == [
        ["set3", "about it"],
        ["twin (R-1)", "R-1"],
        ["twin (R-2)", "R-2"],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TP53\nMYC\n", "Expected a GMT file, or two columns"),
        (OBO, "This is an ontology"),
        ("!gaf-version: 2.2\n" + gaf_row("A", 1), "These are GO annotations"),
        ("Death,Cycle\nTP53,CDK1\nBAX,CDK2\n,MYC\n", "set=header"),
        ("Death,TP53,BAX,MYC\nCycle,MYC,CDK2,TP53\n", "MYC is a gene of another.*name=none"),
        ("a\tb\tC\nd\te\tF\n\tg\tH\n", "line 3: A set has no name"),
        ("death\tTP53\tx\ndeath\tBAX\tx\ndeath\tBID\tx\n", "set=NAME,gene=NAME"),
    ],
)
def test_what_is_no_gene_sets_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_gene_sets(typed(text))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_obo_terms(ending):
    with choosing() as seen:
        ontology = read_ontology(typed(OBO.replace("\n", ending)))
    read = seen.reads["ontology"]
    assert ontology.terms.to_numpy().tolist()[:2] == [
        ["GO:0000001", "root", "things"],
        ["GO:0000002", 'a "quoted" name: with a colon', "places"],
    ]
    assert (ontology.version, read.account.taken, read.account.left_out["obsolete"].count) == (
        "today",
        4,
        2,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("set\tgene\na\tb\n", "must be in the OBO format"),
        ("format-version: 1.2\n[Typedef]\nid: part_of\n", "no current"),
        ("[Term]\nid: GO:1\n\n[Term]\nname: lost\n", "line 4: This term has no id"),
    ],
)
def test_what_is_no_ontology_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_ontology(typed(text))


def test_a_gaf_with_an_ontology():
    rows = [
        gaf_row("A", 3),
        "!a second file's header\n",
        gaf_row("B", 92),
        gaf_row("C", 95),
        gaf_row("D", 6),
    ]
    rows += [
        gaf_row("E", 4, "NOT"),
        gaf_row("A", 4, "NOT|enables"),
        gaf_row("F", 4, ""),
        gaf_row("G", 55),
    ]
    gaf = typed("!gaf-version: 2.2\n" + "".join(rows))
    with choosing() as seen:
        library = read_library(ontology=typed(OBO), annotations=gaf)
    assert sets_of(library) == {
        "GO:0000001": {"PA", "PB", "PC"},
        "GO:0000002": {"PA", "PB", "PC"},
        "GO:0000003": {"PA", "PC"},
        "GO:0000004": {"PF"},
    }
    assert [library.matcher.match(name) for name in ("b", "YB", "old")] == ["PB", "PB", None]
    assert list(seen.reads["annotations"].account.left_out) == ["negated by NOT"]
    assert [entry["examples"] for entry in library.summary["memberships"]["left_out"].values()] == [
        ["GO:0000006"],
        ["GO:0000055"],
    ]


def test_evidence_and_taxa():
    human = [gaf_row(f"H{number}", 1, taxon="taxon:9606|taxon:10090") for number in range(20)]
    text = "".join(
        [gaf_row("virus", 1, taxon="taxon:11676"), *human, gaf_row("guess", 1, evidence="IEA")]
    )
    read = read_annotations(typed(text), AnnotationOptions(exclude_evidence=("iea",)))
    assert len(read.table) == 20 and set(read.account.left_out) == {
        "not of taxon 9606",
        "excluded evidence code",
    }


def test_gene2go_of_several_species_needs_a_choice():
    file = typed(
        "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
        "9606\t7157\tGO:0000003\tIDA\t-\tpart\t-\tProcess\n"
        "9606\t4609\tGO:0000003\tIDA\tNOT involved_in\tpart\t-\tProcess\n"
        "10090\t22059\tGO:0000003\tIDA\t-\tpart\t-\tProcess\n"
    )
    assert read_annotations(file, AnnotationOptions(organism="human")).table["gene"].tolist() == [
        "7157"
    ]
    with pytest.raises(InputError, match="several species: '9606', '10090'"):
        read_annotations(file)
    with pytest.raises(InputError, match="Every row was left out: not of taxon 4932"):
        read_annotations(file, AnnotationOptions(organism="4932"))


def test_annotations_in_two_columns():
    library = read_library(
        ontology=typed(OBO), annotations=typed("A\tGO:0000001;GO:0000004\nB\tGO:0000001\n")
    )
    assert sets_of(library) == {"GO:0000001": {"A", "B"}, "GO:0000004": {"A"}}


def test_pfam2go_for_domains_and_for_their_proteins():
    mapping = typed("!version date: today\nPfam:PF00001 7tm_1 > GO:a; b > c ; GO:0000004\n")
    domains = typed("protein\tdomain\nP1\tPF00001.21\nP1\tPF00001\nP2\tPF00002\n")
    assert sets_of(read_library(ontology=typed(OBO), annotations=mapping)) == {
        "GO:0000004": {"PF00001"}
    }
    assert sets_of(read_library(ontology=typed(OBO), annotations=mapping, domains=domains)) == {
        "GO:0000004": {"P1"}
    }
    with pytest.raises(InputError, match="Domains go with pfam2go"):
        read_library(ontology=typed(OBO), annotations=typed(gaf_row("A", 1)), domains=domains)
    named = read_library(domains=domains, domain_names=typed("domain\tname\nPF00002\t7tm_2\n"))
    assert sets_of(named) == {"PF00001": {"P1"}, "PF00002": {"P2"}}
    assert named.sets["name"].tolist() == ["", "7tm_2"]


def test_real_samples(real_data):
    folder = real_data / "formats"
    for name in ("reactome_head100.gmt", "wikipathways-20180810-gmt-Homo_sapiens.gmt"):
        rows = [line.rstrip().split("\t") for line in (folder / name).read_text().splitlines()]
        assert sets_of(read_library(sets=folder / name)) == {row[0]: set(row[2:]) for row in rows}
    gaf = read_annotations(folder / "goa_yeast_NOT_excerpt.gaf")
    assert (gaf.account.taken, gaf.account.left_out["negated by NOT"].count) == (834, 29)
    assert read_annotations(folder / "gene2go.gz").format == "gene2go"
    assert len(read_annotations(real_data / "ontology/pfam2go_2016-06.txt.gz").table) == 10_616
    for path in (folder / "go_excerpt.obo", real_data / "ontology/goslim_generic_2026-01-23.obo"):
        text = path.read_text().split("[Typedef]")[0]
        assert len(read_ontology(path).terms) == text.count("[Term]") - text.count(
            "is_obsolete: true"
        )


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("DEATH\tCYCLE\nna\tna\nTP53\tCDK1\nBAX\tCDK2\n\tMYC\n", ""),
        ("DEATH\tCYCLE\nhttp://a.example\tof the cell\nTP53\tCDK1\nBAX\tCDK2\n\tMYC\n", ""),
        ("Death,Cycle\nTP53,CDK1\nBAX,CDK2\n,MYC\n", "set=header"),
        ("Death,TP53,BAX\nCycle,CDK1,CDK2,MYC\n", "name=none"),
        ("Death,WP12,TP53,BAX\nCycle,WP345,CDK1,CDK2,MYC\n", ""),
        ("TP53,Death\nBAX,Death\nCDK1,Cycle\nCDK2,Cycle\nMYC,Cycle\n", "set=2,gene=1"),
    ],
)
def test_sets_in_columns_and_on_rows_without_descriptions(text, columns):
    with choosing(columns):
        table = read_gene_sets(File("sets", text.encode())).table
    sets = table.groupby(table["term"].str.lower())["gene"].agg(list).to_dict()
    assert sets == {"death": ["TP53", "BAX"], "cycle": ["CDK1", "CDK2", "MYC"]}


def test_a_gafs_complexes_and_rnas_are_no_proteins_unless_it_has_nothing_else():
    kinds = {"A": "protein", "B": "protein_complex", "C": "snoRNA", "D": "gene"}
    rows = [gaf_row(gene, 1).replace("protein", kind) for gene, kind in kinds.items()]
    assert read_annotations(typed("".join(rows))).table["gene"].tolist() == ["PA", "PD"]
    assert read_annotations(typed(rows[2])).table["gene"].tolist() == ["PC"]


def test_eggnog_mappers_table_annotates_its_queries():
    text = "## emapper\n#query\tPFAMs\tGOs\nA\tSH2\tGO:0000001,GO:0000004\nB\tPDZ\t-\n"
    found = read_annotations(typed(text)).table
    assert found.to_numpy().tolist() == [["A", "GO:0000001"], ["A", "GO:0000004"]]
