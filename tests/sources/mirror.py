"""A loopback stand-in for the public databases, with made-up content in their formats."""

import gzip
import threading
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

UNIPROT = "/rest.uniprot.org/uniprotkb/search"
STRING = (
    "/stringdb-downloads.org/download/protein.physical.links.detailed.v12.0/"
    "4932.protein.physical.links.detailed.v12.0.txt.gz"
)
PFAM = "/ftp.ebi.ac.uk/pub/databases/Pfam/current_release"
INTERPRO = "/ftp.ebi.ac.uk/pub/databases/interpro/current_release"
GO = "/current.geneontology.org"
PAGE_SIZE = 2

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


def _entry(number, name, loci, pfam, string, partners):
    return {
        "accession": f"P0000{number}",
        "id": f"{name}_YEAST",
        "reviewed": "reviewed",
        "gene_primary": name,
        "gene_oln": loci,
        "protein_name": f"Protein {name}",
        "length": "100",
        "xref_pfam": pfam,
        "xref_interpro": pfam.replace("PF", "IPR0"),
        "xref_string": string,
        "cc_interaction": partners,
        "sequence": "M" * 99 + "ACDEF"[number - 1],
    }


ENTRIES = [
    _entry(1, "KIN1", "YA", "PF00001;", "4932.YA;", "P00002; P00001; Q99999"),
    _entry(2, "CYC1", "YB", "PF00002;PF00003;", "4932.YB;", "P00001; PRO_0000000001 [P00003]"),
    _entry(3, "HIS1", "YC; YD", "PF00003;", "", "P00004-2"),
    _entry(4, "ACT1", "YE", "PF00001;", "4932.YE;", ""),
    _entry(5, "UNK1", "YF", "", "", ""),
]
_LINKS = [("YA", "YB", 900), ("YA", "YC", 500), ("YA", "YD", 700), ("YC", "YD", 900),
          ("YB", "YE", 100), ("YA", "YE", 0), ("YA", "YZ", 900)]  # fmt: skip
_REGIONS = [("P00001", 5, 90, "PF00001"), ("P00002", 1, 40, "PF00002"),
            ("P00004", 5, 150, "PF00001"), ("Q99999", 1, 40, "PF00002")]  # fmt: skip
_TEXTS = {
    STRING: "protein1 protein2 experimental database textmining combined_score\n"
    + "".join(
        f"4932.{a} 4932.{b} {score} 0 900 950\n4932.{b} 4932.{a} {score} 0 900 950\n"
        for a, b, score in _LINKS
    ),
    f"{PFAM}/Pfam.version.gz": "Pfam release       : 99.1\nPfam-A families    : 3\n",
    f"{PFAM}/Pfam-A.clans.tsv.gz": "PF00001\tCL0001\tClan\tKinase\tA kinase\n",
    f"{PFAM}/proteomes/559292.tsv.gz": "#Pfam-A regions\n"
    + "".join(
        f"{protein}\t{start}\t{end}\t{start}\t{end}\t{domain}\tN\tDomain\t1\t9\t9\t50\t0\tCL1\n"
        for protein, start, end, domain in _REGIONS
    ),
    f"{PFAM}/Pfam-A.hmm.gz": "HMMER3/f\n//\n",
    f"{INTERPRO}/interpro.xml.gz": """<?xml version="1.0"?><interprodb>
        <release><dbinfo version="9" dbname="PFAM"/><dbinfo version="111.0" dbname="INTERPRO"/>
        </release><interpro id="IPR000001" short_name="Kin"><name>Kinase &amp; kin</name>
        <member_list><db_xref db="PFAM" dbkey="PF00001"/><db_xref db="SMART" dbkey="SM00001"/>
        </member_list></interpro></interprodb>""",
    f"{GO}/ontology/go-basic.obo": "format-version: 1.2\ndata-version: releases/2099-01-02\n",
    f"{GO}/annotations/gaf/YEAST-uniprot.gaf.gz": "!date-generated: 2099-01-03\n",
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
        self.files = {
            path: gzip.compress(text.encode()) if path.endswith(".gz") else text.encode()
            for path, text in _TEXTS.items()
        }
        self.requests = []
        # By path: answers to give in turn before the right one. None lets one request through.
        self.faults = defaultdict(list)

    def answer(self, path, query):
        self.requests.append((path, query))
        if self.faults[path] and (fault := self.faults[path].pop(0)):
            return fault
        if path == UNIPROT:
            return self._page(query)
        return Answer(body=self.files[path]) if path in self.files else Answer(404)

    def _page(self, query):
        entries = ENTRIES if "organism_id:559292" in query["query"] else []
        fields, start = query["fields"].split(","), int(query.get("cursor", 0))
        rows = [LABELS, *entries[start : start + PAGE_SIZE]]
        body = "".join("\t".join(row.get(name, "") for name in fields) + "\n" for row in rows)
        headers = {"X-Total-Results": len(entries), "X-UniProt-Release": "2099_01"}
        if start + PAGE_SIZE < len(entries):
            following = f"{self.url}{UNIPROT}?fields={query['fields']}&cursor={start + PAGE_SIZE}"
            headers["Link"] = f'<{following}>; rel="next"'
        return Answer(200, body.encode(), headers)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        answer = self.server.answer(url.path, query)
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(answer.body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(answer.body)

    def log_message(self, *arguments):
        pass


@contextmanager
def running_mirror():
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
