"""A loopback stand-in for the public databases, with made-up content in their formats.

README.md lists what each service's behaviour is taken from. What a service no longer has,
such as Pfam's tables of proteomes, is absent here too.
"""

import gzip
import hashlib
import io
import json
import re
import ssl
import threading
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

import h5py
import numpy as np
import trustme

UNIPROT = "/rest.uniprot.org/uniprotkb/search"
_UNIPROT_FILES = "/ftp.uniprot.org/pub/databases/uniprot"
_KNOWLEDGEBASE = f"{_UNIPROT_FILES}/current_release/knowledgebase"
PROTEOMES = f"{_KNOWLEDGEBASE}/reference_proteomes/README"
ISOFORMS = (
    f"{_KNOWLEDGEBASE}/reference_proteomes/Eukaryota/UP000000803/"
    "UP000000803_7227_additional.fasta.gz"
)
SWISS_PROT_EMBEDDINGS = f"{_KNOWLEDGEBASE}/embeddings/uniprot_sprot/per-protein.h5"
ECOLI_EMBEDDINGS = f"{_KNOWLEDGEBASE}/embeddings/UP000000625_83333/per-protein.h5"
MATCHES = "/www.ebi.ac.uk/interpro/matches/api/matches"
PFAM = "/ftp.ebi.ac.uk/pub/databases/Pfam/current_release"
INTERPRO = "/ftp.ebi.ac.uk/pub/databases/interpro/current_release"
GO = "/current.geneontology.org"
THREE_DID = "/3did.irbbarcelona.org/download/current/3did_flat.gz"
INTERACTOME3D = (
    "/interactome3d.irbbarcelona.org/user_data/{}/download/representative/interactions.dat"
)
ELM_CLASSES, ELM_BINDERS = "/elm.eu.org/elms/elms_index.tsv", "/elm.eu.org/interactiondomains.tsv"
CHANGED = "Sun, 04 Jan 2099 10:00:00 GMT"


def string_file(taxon, kind="physical.links.detailed"):
    name = f"protein.{kind}.v12.5"
    return f"/stringdb-downloads.org/download/{name}/{taxon}.{name}.txt.gz"


STRING = string_file(4932)

LABELS = {
    "accession": "Entry",
    "id": "Entry Name",
    "reviewed": "Reviewed",
    "gene_primary": "Gene Names (primary)",
    "gene_names": "Gene Names",
    "gene_oln": "Gene Names (ordered locus)",
    "gene_orf": "Gene Names (ORF)",
    "protein_name": "Protein names",
    "length": "Length",
    "xref_pfam": "Pfam",
    "xref_interpro": "InterPro",
    "xref_string": "STRING",
    "cc_interaction": "Interacts with",
    "sequence": "Sequence",
}
_SPECIES = {559292: "YEAST", 7227: "DROME", 83333: "ECOLI"}


def entry(taxon, accession, name, pfam="", length=100, **more):
    """Accessions that start with P are reviewed. Each has a sequence of its own."""
    start = "M" + accession[-5:].translate(str.maketrans("0123456789", "ACDEFGHIKL"))
    return {
        "taxon": taxon,
        "in_reference_proteome": True,
        "accession": accession,
        "id": f"{name.upper() if accession[0] == 'P' else accession}_{_SPECIES[taxon]}",
        "reviewed": "reviewed" if accession[0] == "P" else "unreviewed",
        "gene_primary": name,
        "protein_name": f"Protein {name}",
        "length": str(length),
        "xref_pfam": pfam,
        "xref_interpro": pfam.replace("PF", "IPR0"),
        "sequence": start.ljust(length, "S"),
    } | more


def _yeast(number, name, loci, pfam, string, partners):
    more = {"gene_oln": loci, "xref_string": string, "cc_interaction": partners}
    return entry(559292, f"P0000{number}", name, pfam, **more)


_ENTRIES = [
    _yeast(1, "KIN1", "YA", "PF00001;", "4932.YA;", "P00002; P00001; Q99999"),
    _yeast(2, "CYC1", "YB", "PF00002;PF00003;", "4932.YB;", "P00001; PRO_0000000001 [P00003]"),
    _yeast(3, "HIS1", "YC; YD", "PF00003;", "", "P00004-2"),
    _yeast(4, "ACT1", "YE", "PF00001;", "4932.YE;", ""),
    _yeast(5, "UNK1", "YF", "", "", ""),
    # One gene in three entries, of which STRING's protein is not the canonical one.
    entry(7227, "P10001", "dsh", "PF00001;", gene_orf="CG1"),
    entry(7227, "Q10002", "dsh", "PF00001;", 150, xref_string="7227.FBpp01;", gene_orf="CG1"),
    entry(7227, "Q10003", "Dmel\\CG1", "PF00003;", cc_interaction="Q10004"),
    entry(7227, "Q10004", "arm", "PF00002;"),
    entry(7227, "Q10005", "arm", "PF00002;", 120),
    # Two genes of one name.
    entry(7227, "Q10006", "twin", "PF00003;", gene_orf="CG6"),
    entry(7227, "Q10007", "twin", "PF00003;", gene_orf="CG7"),
    # Reviewed, but sequenced from another strain than the reference proteome.
    entry(7227, "P10008", "wg", "PF00002;", in_reference_proteome=False),
    entry(7227, "Q10009", "wg", "PF00002;"),
    entry(7227, "Q10010", "stray", "PF00002;", in_reference_proteome=False),
    entry(83333, "P20001", "dnaA", "PF00001;", gene_oln="b1"),
    entry(83333, "P20002", "dnaB", "PF00002;", gene_oln="b2"),
]


def _match(accession, library, places, interpro=None, source=None):
    member = {"accession": interpro, "name": "N", "description": "D", "type": "Domain"}
    return {
        "signature": {
            "accession": accession,
            "name": None,
            "description": None,
            "type": "Domain",
            "signatureLibraryRelease": {
                "library": library,
                "version": "37.3" if source else "99.1",
            },
            "entry": member | {"parent": None} if interpro else None,
        },
        "model-ac": accession,
        "source": source or library,
        "locations": [_location(*place) for place in places],
    }


def _location(*ends):
    """The first and last residue of each fragment."""
    kinds = ["CONTINUOUS"] if len(ends) == 2 else ["C_TERMINAL_DISC", "N_TERMINAL_DISC"]
    fragments = [
        {"start": start, "end": end, "dc-status": kind}
        for start, end, kind in zip(ends[::2], ends[1::2], kinds, strict=True)
    ]
    return {"start": ends[0], "end": ends[-1], "location-fragments": fragments}


# A sequence that is not here is not in UniParc.
_MATCHES = {
    "P00001": [
        _match("PF00001", "Pfam", [(5, 90)], "IPR000001"),
        _match("SM00001", "SMART", [(3, 60), (93, 99)], "IPR000001"),
        _match("PF00009", "Pfam", [(1, 30)], source="InterPro-N"),
        _match("mobidb-lite", "MobiDB-lite", [(91, 100)]),
    ],
    "P00002": [_match("PF00002", "Pfam", [(1, 40), (45, 70)], "IPR000002")],
    "P00005": [],
    "P10001": [_match("PF00001", "Pfam", [(2, 30, 61, 80)], "IPR000001")],
}


def _links(taxon, links):
    return "protein1 protein2 experimental database textmining combined_score\n" + "".join(
        f"{taxon}.{a} {taxon}.{b} {score} 0 900 950\n{taxon}.{b} {taxon}.{a} {score} 0 900 950\n"
        for a, b, score in links
    )


def _aliases(taxon, aliases):
    rows = "".join(f"{taxon}.{row.replace(' ', chr(9))}\n" for row in aliases)
    return f"#string_protein_id\talias\tsource\n{rows}"


def _embeddings(proteins):
    stream = io.BytesIO()
    with h5py.File(stream, "w") as store:
        for protein in proteins:
            store[protein] = np.full(16, int(protein[-1]) / 4, np.float16)
    return stream.getvalue()


_TEXTS = {
    STRING: _links(4932, [("YA", "YB", 900), ("YA", "YC", 500), ("YA", "YD", 700),
                          ("YC", "YD", 900), ("YB", "YE", 100), ("YA", "YE", 0),
                          ("YA", "YZ", 900)]),
    string_file(4932, "aliases"): _aliases(4932, ["YA P00001 UniProt_AC", "YZ 1ABC Ensembl_PDB"]),
    string_file(7227): _links(7227, [("FBpp01", "FBpp02", 900), ("FBpp01", "FBpp03", 800),
                                     ("FBpp01", "FBpp04", 700), ("FBpp01", "FBpp05", 600),
                                     ("FBpp01", "FBpp06", 500)]),
    string_file(7227, "aliases"): _aliases(7227, [
        'FBpp02 "odd KEGG_NAME',
        "FBpp02 Q10005 UniProt_AC", "FBpp02 Q77777 UniProt_AC", "FBpp02 wg UniProt_GN_Name",
        "FBpp03 Q88888 UniProt_AC", "FBpp03 wg UniProt_GN_Name",
        "FBpp04 Q10006 UniProt_AC", "FBpp04 Q10007 UniProt_AC", "FBpp04 CG7 UniProt_GN_ORFNames",
        "FBpp05 twin UniProt_GN_Name",
        "FBpp06 arm UniProt_DE_RecName_Short",
    ]),
    string_file(511145): _links(511145, [("b1", "b2", 900)]),
    string_file(511145, "aliases"): _aliases(511145, ["b1 P20001 UniProt_AC"]),
    PROTEOMES: "Release 2099_01, 01-Jan-2099\n\n"
    "Proteome_ID\tTax_ID\tOSCODE\tSUPERREGNUM\t#(1)\t#(2)\t#(3)\tSpecies Name\n"
    "UP000000803\t7227\tDROME\teukaryota\t5\t4\t8\tDrosophila melanogaster (Fruit fly)\n"
    "UP000002311\t559292\tYEAST\teukaryota\t5\t0\t5\tSaccharomyces cerevisiae\n"
    "UP000000625\t83333\tECOLI\tbacteria\t2\t0\t2\tEscherichia coli (strain K12)\n",
    ISOFORMS: ">sp|P10001-2|DSH_DROME Isoform of P10001, Isoform B of Protein dsh\nMK\n"
    ">tr|Q10002|Q10002_DROME Isoform of P10001, Protein dsh OS=Drosophila\nMK\n"
    ">tr|Q10003|Q10003_DROME Isoform of P10001, Protein dsh OS=Drosophila\nMK\n"
    ">tr|Q10005|Q10005_DROME Isoform of Q10004, Protein arm OS=Drosophila\nMK\n",
    f"{PFAM}/Pfam.version.gz": "Pfam release       : 99.1\nPfam-A families    : 3\n",
    f"{PFAM}/Pfam-A.clans.tsv.gz": "PF00001\tCL0001\tClan\tKinase\tA kinase\n",
    f"{PFAM}/Pfam-A.hmm.gz": "HMMER3/f\n//\n",
    f"{INTERPRO}/interpro.xml.gz": """<?xml version="1.0"?><interprodb>
        <release><dbinfo version="9" dbname="PFAM"/><dbinfo version="111.0" dbname="INTERPRO"/>
        </release><interpro id="IPR000001" short_name="Kin"><name>Kinase &amp; kin</name>
        <member_list><db_xref db="PFAM" dbkey="PF00001"/><db_xref db="SMART" dbkey="SM00001"/>
        </member_list></interpro></interprodb>""",
    f"{GO}/ontology/go-basic.obo": "format-version: 1.2\ndata-version: releases/2099-01-02\n",
    f"{GO}/annotations/gaf/YEAST-uniprot.gaf.gz": "!date-generated: 2099-01-03\n",
    **{
        INTERACTOME3D.format(organism): "PROT1\tPROT2\tTYPE\tPDB_ID\n"
        f"{a}\t{b}\tStructure\t9xyz\n{b}\t{b}\tModel\t9abc\n"
        for organism, a, b in [
            ("yeast", "P00001", "P00002"),
            ("fly", "P10001", "Q10004"),
            ("ecoli", "P20001", "P20002"),
        ]
    },
    THREE_DID: "#=ID\tCyclin\tKinase\t (PF00002.3@Pfam\tPF00001.9@Pfam)\n"
    "#=3D\t9xyz\tA:1-40\tB:5-90\t0.99\t1.4\t0:0\nK\tE\t10\t20\tss\n//\n"
    "#=ID\tCyclin\tHistone\t (PF00002.3@Pfam\tPF00003.1@Pfam)\n"
    "#=3D\t9xyz\tA:1-40\tA:75-99\t0.99\t1.4\t0:0\nK\tE\t10\t80\tms\n//\n",
    ELM_CLASSES: "#ELM_Classes_Download_Version: 1.4\n"
    "#ELM_Classes_Download_Date: 2099-01-05 10:00:00.0\n"
    '"Accession"\t"ELMIdentifier"\t"FunctionalSiteName"\t"Description"\t"Regex"\t"Probability"\n'
    '"ELME1"\t"DOC_KIN_1"\t"A dock"\t"Made up."\t"SS.S$"\t"0.0001"\n',
    ELM_BINDERS: '"ELM identifier"\t"Interaction Domain Id"\t"Interaction Domain Description"\t'
    '"Interaction Domain Name"\n"DOC_KIN_1"\t"PF00001"\t"Kinase"\t"A kinase"\n',
}  # fmt: skip
_FILES = {
    path: gzip.compress(text.encode()) if path.endswith(".gz") else text.encode()
    for path, text in _TEXTS.items()
} | {
    SWISS_PROT_EMBEDDINGS: _embeddings(["P00001", "P00002", "P00003", "P00004", "P20001"]),
    ECOLI_EMBEDDINGS: _embeddings(["P20001", "P20002"]),
}


@dataclass
class Answer:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.entries = dict(_FILES), list(_ENTRIES)
        self.matches, self.page_size = dict(_MATCHES), 2
        self.requests, self.ranges = [], []
        # By path: answers to give in turn before the right one. None lets one request through.
        self.faults = defaultdict(list)

    def answer(self, method, path, query, headers):
        self.requests.append((path, query))
        if self.faults[path] and (fault := self.faults[path].pop(0)):
            return fault
        if (method == "POST") != (path == MATCHES):
            return Answer(405)
        if path == MATCHES:
            return self._matches(query.get("md5", []))
        if path == UNIPROT:
            return self._page(query)
        path = path.replace("/ftp.ebi.ac.uk/pub/databases/uniprot", _UNIPROT_FILES)
        if path not in self.files:
            return Answer(404, b"<html>Not found</html>", {"Content-Type": "text/html"})
        body = self.files[path]
        if "Range" in headers and headers["If-Range"] == CHANGED:
            start = int(re.fullmatch(r"bytes=(\d+)-", headers["Range"])[1])
            self.ranges.append(start)
            rest = {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}
            return Answer(206, body[start:], rest | {"Last-Modified": CHANGED})
        return Answer(200, body, {"Last-Modified": CHANGED})

    def _page(self, query):
        fields, start = query["fields"].split(","), int(query.get("cursor", 0))
        if int(query["size"]) > 500 or not set(fields) <= set(LABELS):
            return Answer(400)
        taxon = int(re.search(r"organism_id:(\d+)", query["query"])[1])
        by_keyword = "OR keyword:KW-1185" in query["query"]
        entries = [
            each
            for each in self.entries
            if each["taxon"] == taxon
            and (each["reviewed"] == "reviewed" or (by_keyword and each["in_reference_proteome"]))
        ]
        end = start + self.page_size
        rows = [LABELS, *entries[start:end]]
        body = "".join("\t".join(row.get(name, "") for name in fields) + "\n" for row in rows)
        headers = {"X-Total-Results": len(entries), "X-UniProt-Release": "2099_01"}
        if end < len(entries):
            following = urlencode(query | {"cursor": end}, safe=",")
            headers["Link"] = f'<{self.url}{UNIPROT}?{following}>; rel="next"'
        return Answer(200, body.encode(), headers)

    def _matches(self, digests):
        if not 1 <= len(digests) <= 100 or any(len(digest) != 32 for digest in digests):
            return Answer(422, b'{"detail": []}')
        known = {
            hashlib.md5(each["sequence"].encode()).hexdigest().upper(): found
            for each in self.entries
            if (found := self.matches.get(each["accession"])) is not None
        }
        results = [
            {"md5": digest, "matches": known.get(digest, []), "found": digest in known}
            for digest in dict.fromkeys(map(str.upper, digests))
        ]
        body = json.dumps({"results": results}).encode()
        return Answer(200, body, {"Content-Type": "application/json"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = parse_qs(urlsplit(self.path).query)
        self._send({name: values[0] for name, values in query.items()})

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self._send(json.loads(body) if self.headers["Content-Type"] == "application/json" else {})

    def _send(self, query):
        answer = self.server.answer(self.command, urlsplit(self.path).path, query, self.headers)
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(answer.body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(answer.body)

    def log_message(self, *arguments):
        pass


class SocksProxy(Mirror):
    """The mirror behind a SOCKS5 greeting (RFC 1928). It connects to nothing."""

    def __init__(self):
        super().__init__()
        self.tunnels = 0

    def finish_request(self, request, client_address):
        request.recv(3)
        request.sendall(b"\x05\x00")
        request.recv(262)
        request.sendall(b"\x05\x00\x00\x01" + bytes(6))
        self.tunnels += 1
        super().finish_request(request, client_address)


class SecureMirror(Mirror):
    """The mirror over HTTPS, with a certificate from an `authority` of its own."""

    def __init__(self):
        super().__init__()
        self.authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.authority.issue_cert("127.0.0.1").configure_cert(context)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = self.url.replace("http", "https")


@contextmanager
def running_mirror(kind=Mirror):
    with kind() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
