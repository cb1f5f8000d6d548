"""Small inputs in each format, made up for the tests."""

import gzip
import io
import zipfile

from ppi.formats.source import File


def file(content, name="input"):
    return File(name, content.encode() if isinstance(content, str) else content)


def rows(read):
    return list(read.table.itertuples(index=False, name=None))


def left_out(read):
    return {reason: omission.count for reason, omission in read.account.left_out.items()}


def tsv(records, delimiter="\t"):
    return "".join(delimiter.join(map(str, record)) + "\n" for record in records)


def gzipped(content):
    return gzip.compress(content.encode() if isinstance(content, str) else content, 1)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(*sheets, first_title=None):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for records in sheets:
        sheet = book.create_sheet(None if book.sheetnames else first_title)
        for record in records:
            sheet.append(list(record))
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def mitab(first, second, width=15, **changes):
    cells = ["-"] * width
    cells[0], cells[1] = first, second
    cells[6] = 'psi-mi:"MI:0018"(two hybrid)'
    cells[9] = cells[10] = "taxid:9606(human)"
    cells[11] = 'psi-mi:"MI:0915"(physical association)'
    for column, value in changes.items():  # c36 is the specification's column 36.
        cells[int(column[1:]) - 1] = value
    return "\t".join(cells) + "\n"


MITAB_HEADER = "#ID(s) interactor A\tID(s) interactor B\tAlt. ID(s) interactor A\n"

BIOGRID = """\
#BioGRID Interaction ID,Systematic Name Interactor A,Systematic Name Interactor B,\
Official Symbol Interactor A,Official Symbol Interactor B,Experimental System,\
Experimental System Type,Organism ID Interactor A,Organism ID Interactor B,Score,\
SWISS-PROT Accessions Interactor A,SWISS-PROT Accessions Interactor B
1,YA,YB,A1,B1,Two-hybrid,physical,559292,559292,35.2,P00001,P00002
2,YA,YC,A1,C1,Negative Genetic,genetic,559292,559292,-4.1,P00001,P00003
3,YB,YD,B1,D1,Co-purification,physical,559292,559292,-,P00002|P00009,-
4,YB,-,B1,E1,Two-hybrid,physical,559292,9606,-,P00002,-
""".replace(",", "\t")

STRING = """\
protein1 protein2 experimental database textmining combined_score
4932.YA 4932.YB 800 0 300 850
4932.YB 4932.YA 800 0 300 850
4932.YA 4932.YC 0 1000 0 1000
"""

SIF = "A pp B C D\nA pd E\nlonely\nB pp C\n"

_MD5 = "0123456789abcdef0123456789abcdef"
INTERPROSCAN = tsv(
    [
        ["P1", _MD5, 300, "Pfam", "PF00069", "Kinase, core", 10, 200, "1e-30", "T", "01-01-2020",
         "IPR000719", "Kinase", "-", "-"],
        ["P1", _MD5, 300, "SMART", "SM00220", "-", 12, 210, "-", "T", "01-01-2020", "IPR000719"],
        ["P2", _MD5, 90, "Pfam", "PF00018", "", 5, 60, "1e-9", "?", "01-01-2020"],
        ["P2", _MD5, 90, "Coils", "Coil", "Coil", 61, 80, "-", "T", "01-01-2020", "-", "-"],
    ]
)  # fmt: skip

_HITS = [
    ("sp|P00001|A_YEAST", "-", 300, "Pkinase", "PF00069.17", 260, "2e-60", 10, 200),
    ("P2", "-", 90, "SH3_1", "PF00018.3", 48, "3e-9", 5, 60),
    ("P2", "-", 90, "Pkinase", "PF00069.17", 260, "4.5", 70, 80),
]


def domtblout(program):
    lines = ["#   --- full sequence ---", "# target name  accession  tlen query name", "#----- --"]
    for *names, evalue, start, end in _HITS:
        protein, model = names[:3], names[3:]
        ends = model + protein if program == "hmmscan" else protein + model
        numbers = f"1e-9 50.1 0.1 1 1 {evalue} {evalue} 49.0 0.1 1 40 {start} {end} 1 {end} 0.9"
        lines.append("   ".join(map(str, ends)) + f"  {numbers} Kinase, of some kind")
    return "\n".join([*lines, "#", f"# Program:         {program}", "# [ok]", ""])


PFAM_SCAN = """\
# pfam_scan.pl,  run at Mon Feb  4 16:16:14 2019
# <seq id> <alignment start> <alignment end> <envelope start> <envelope end> <hmm acc>

P1     10    200      8    202 PF00858.19  ASC      Family  1  439  439  277.4  1.7e-82  1 No_clan
P2      5     60      5     61 PF00018.3   SH3_1    Domain  1   48   48   40.0    1e-09  1 CL0010
P2     70     80     70     81 PF00069.17  Pkinase  Domain  1   10  260    4.0      2.0  0 CL0016
"""

PFAM_PROTEOME = """\
#Pfam-A regions from Pfam version 37.0
#<seq id> <alignment start> <alignment end>
P1,10,200,8,202,PF00858,ASC,Family,1,439,439,277.4,1.7e-82,No_clan
P2,5,60,5,61,PF00018,SH3_1,Domain,1,48,48,40.0,1e-09,CL0010
""".replace(",", "\t")

PROTEIN2IPR = tsv(
    [
        ["P1", "IPR001873", "Sodium channel, epithelial", "PF00858", 10, 200],
        ["P1", "IPR001873", "Sodium channel, epithelial", "PR01078", 20, 40],
        ["P2", "IPR001452", "SH3 domain", "PF00018", 5, 60],
    ]
)

UNIPROT_HEADERS = {
    "new": ["Entry", "Entry Name", "Gene Names", "Gene Names (ordered locus)", "Protein names",
            "Pfam", "InterPro"],
    "old": ["Entry", "Entry name", "Gene names", "Gene names  (ordered locus )", "Protein names",
            "Cross-reference (Pfam)", "Cross-reference (InterPro)"],
}  # fmt: skip
UNIPROT_ROWS = [
    ["P00001", "H3_YEAST", "HHT1 YBR010W; HHT2", "YBR010W; YNL031C", "Histone", "PF00001;PF00002;",
     "IPR000001;"],
    ["P00002", "B_YEAST", "", "YAL001C", "Unknown, small", "", ""],
]  # fmt: skip

FASTA = ">sp|P00001|A_YEAST A protein OS=Yeast\nMKV\nlaa*\n\n>B2 another\nMGG\n"

THREE_DID = """\
#=ID\tPkinase\tCyclin_N\t (PF00069.20@Pfam\tPF00134.18@Pfam)
#=3D\t1abc\tA:1-100\tA:120-200\t0.9\t1.3\t0:0
#=3D\t1fin\tA:4-286\tB:181-307\t0.9\t1.3\t0:0
K\tE\t10\t200\tss
//
#=ID\tSH2\tSH3_1\t (PF00017.19@Pfam\tPF00018.23@Pfam)
#=3D\t2src\tA:1-80\tA:90-140\t0.9\t1.3\t0:0
//
"""

DOMINE = "PF00001|PF00002|1|0|0|HC|0\nPF00001|PF00003|0|0|1|LC|0\nPF00004|PF00004|0|1|0|NA|0\n"

PFAM_CLANS = "PF00001\tCL0192\tGPCR_A\t7tm_1\t7 transmembrane\nPF00008\t\t\tEGF\tEGF-like\n"
