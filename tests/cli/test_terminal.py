"""The commands as a person meets them: in a pseudo-terminal."""

import io
import os
import re
import shutil
import subprocess
from pathlib import Path

import click
import pandas as pd
import pytest

import ppi
from benchmarks.harness import PPI
from ppi.cli.main import command
from tests.cli.screens import Terminal
from tests.examples import DATA, NETWORK, endless, quick
from tests.preloaded import preloaded_programs
from tests.sources.mirror import running_mirror
from tests.structures import made

pytestmark = pytest.mark.slow
MATRIX = "expression.tsv labels.tsv"
ENDLESS = (
    "infer interactions.tsv domains.tsv --method em --no-accelerate --tolerance 1e-300 "
    "--max-iterations 1000000000"
)
# A call of each command, and words that it must show.
CALLS = {
    "infer": ("interactions.tsv domains.tsv", "domain_a domain_b probability"),
    "update": ("m --structures planted.tsv", "domain_a domain_b probability"),
    "structures": ("folded 1abc.pdb", "protein_a protein_b touch"),
    "predict": ("m pairs.tsv", "protein_a protein_b probability"),
    "screen": ("m --new-only", "protein_a protein_b probability known"),
    "interfaces": ("m", "protein_a protein_b direct domain_a domain_b confidence"),
    "complex": ("m pulldown.tsv", "bait prey call direct bridge"),
    "variants": ("m ADA1 --without DOM056", "variant partner lost"),
    "evaluate": ("interactions.tsv domains.tsv --method association --folds 2", "roc_auc"),
    "simulate": ("--proteins 100", "protein_a protein_b"),
    "lookup": ("m KIN3", "protein direct known domain_a domain_b confidence"),
    "explain": ("m KIN3 HEL23", "KIN3"),
    "lookup-domain": ("m DOM011", "domain probability score"),
    "search": ("m kinase", "name protein"),
    "example": ("written", "written/domains.tsv"),
    "expression check": (MATRIX, "no sample is swapped"),
    "expression normalize": ("expression.tsv", "20 of 500 rows"),
    "expression select": (MATRIX, "gene difference higher_in q_value"),
    "expression classify": (f"{MATRIX} --genes 5", "sample predicted label"),
    "expression apply": ("classifier expression.tsv", "sample predicted"),
    "expression reduce": ("expression.tsv", "sample PC1 PC2"),
    "expression cluster": ("expression.tsv", "gene cluster"),
    "expression distances": ("expression.tsv --top 5", "gene_a gene_b distance"),
    "enrich": ("genes.txt --sets gene_sets.gmt", "term name q_value overlap"),
    "join clusters": ("expression.tsv --sets gene_sets.gmt", "list term name q_value"),
    "join selection": (f"{MATRIX} --sets gene_sets.gmt", "term name q_value direction"),
    "join partners": ("m SIM002 --sets gene_sets.gmt --id-map id_map.tsv", "term name q_value"),
    "join domains": ("genes.txt domains.tsv --id-map id_map.tsv", "term q_value"),
    "join interactions": (f"m {MATRIX} --id-map id_map.tsv", "gene_a gene_b known"),
    "models list": ("", "classifier"),
    "models show": ("m", "domain_a domain_b probability"),
    "models export": ("m copy.ppi", ""),
    "models import": ("m.ppi again", "Saved as again."),
    "models delete": ("spare", ""),
    "datasets add": ("sets --sets gene_sets.gmt", "Saved as sets."),
    "datasets list": ("", "name kind"),
    "datasets delete": ("spare", ""),
    "jobs submit": ("batch.toml", "queued infer em"),
    "jobs list": ("", "id state operation"),
    "jobs cancel": ("{job}", "cancelled"),
    "jobs clear": ("", "Cleared"),
    "store backup": ("backup", "Copied"),
    "store check": ("", "0 damaged"),
    "solvers": ("", "highs yes"),
}
# These have tests of their own below.
OTHERS = {"protos", "methods", "serve", "jobs wait", "download"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The example files, and a store with something of each kind."""
    folder = shutil.copytree(DATA, tmp_path_factory.mktemp("terminal") / "data")
    workspace = ppi.LocalWorkspace(folder / "home")
    workspace.infer(*NETWORK, proteins=DATA / "proteins.tsv", save="m")
    workspace.update("m", sequences=made.fasta(), save="folded")
    chains = {"A": made.sequences()["SIM002"], "B": made.sequences()["SIM011"]}
    made.structure(chains, made.side_by_side(40, 40)).write_pdb(str(folder / "1abc.pdb"))
    workspace.run(quick(save="spare"))
    workspace.classify(*(DATA / name for name in MATRIX.split()), genes=5, save="classifier")
    workspace.export_model("m", folder / "m.ppi")
    for name in ("spare", "kept"):
        workspace.add_dataset(name, NETWORK[0])
    workspace.submit([quick()])
    plan = 'interactions = "interactions.tsv"\ndomains = "domains.tsv"\n[each]\nmethod = ["em"]'
    (folder / "batch.toml").write_text(plan)
    return folder


@pytest.fixture(scope="module")
def preloaded():
    with preloaded_programs() as programs:
        yield programs / "ppi"


@pytest.fixture
def terminal(folder, preloaded):
    """Starts a command. One that is to get a signal must be the installed program itself."""
    started = []

    def start(line, program=preloaded, **settings):
        settings = {"PPI_HOME": str(folder / "home"), **settings}
        started.append(Terminal(line, folder, program=program, **settings))
        return started[-1]

    yield start
    for each in started:
        each.child.close(force=True)


def commands_under(group, prefix=""):
    for name in group.list_commands(None):
        found = group.get_command(None, name).make_context(name, [], resilient_parsing=True).command
        is_group = isinstance(found, click.Group)
        yield from commands_under(found, f"{prefix}{name} ") if is_group else [prefix + name]


def test_no_command_is_left_out_here():
    assert set(commands_under(command)) == CALLS.keys() | OTHERS


@pytest.mark.parametrize("name", CALLS)
def test_each_answer_fits_a_screen_or_two(terminal, folder, name):
    arguments, words = CALLS[name]
    if "{job}" in arguments:
        arguments = ppi.LocalWorkspace(folder / "home").submit([quick()])[0].id
    shown = terminal(f"{name} {arguments}").end()
    assert shown.status == 0 and words in shown.text, shown.text
    assert len(shown.lines) <= 48
    assert "\t" not in shown.raw and not re.search(r"\.\d{6}", shown.text)


def test_help_and_the_methods_are_listed_whole(terminal):
    assert "lookup-domain Rank a domain's partners." in terminal("--help").end().text
    listed = terminal("methods").end().text
    assert all(f" {method.name} " in listed for method in ppi.list_methods().methods)


def test_a_terminal_gets_names_and_rounded_figures_and_a_pipe_everything(terminal, folder):
    shown = terminal("lookup m KIN3").end()
    environment = os.environ | {"PPI_HOME": str(folder / "home")}
    piped = subprocess.check_output([PPI, "lookup", "m", "KIN3"], env=environment)
    table = pd.read_csv(io.BytesIO(piped), sep="\t")
    heading = next(row for row, line in enumerate(shown.lines) if line.startswith("protein "))
    rows = [line.split() for line in shown.lines[heading + 1 : heading + 21]]
    assert [row[0] for row in rows] == list(table["name"].fillna(table["protein"])[:20])
    assert [float(row[1]) for row in rows] == pytest.approx(table["direct"][:20], rel=0.05)
    assert f"20 of 50 rows and 8 of {table.shape[1]} columns" in shown.text


@pytest.mark.parametrize("line", ["lookup m KIN3", "infer interactions.tsv domains.tsv"])
def test_top_asks_for_more_rows(terminal, line):
    few, more = (len(terminal(line + top).end().lines) for top in ("", " --top 35"))
    assert more - few in (14, 15)  # the last line may be shorter


def test_every_file_that_was_written_is_named(terminal):
    files = "--summary facts.json --volcano volcano.svg --out genes.csv --top 7"
    shown = terminal(f"expression select {MATRIX} {files}").end()
    assert shown.lines[-1] == "Wrote 7 rows to genes.csv, facts.json, volcano.svg."


def test_explain_answers_in_sentences(terminal):
    shown = terminal("explain m KIN3 HEL23").end()
    assert shown.lines[-1].endswith(".") and "domain_a" not in shown.text


def test_how_a_file_was_read_comes_first_and_the_notes_last(terminal):
    lines = terminal("infer interactions.tsv domains.tsv --method association").end().lines
    assert lines[0].startswith("interactions.tsv: ") and "rows" in lines[0]
    assert "q ≤ 0.05" in " ".join(terminal(f"expression select {MATRIX}").end().lines[-3:])


@pytest.mark.parametrize("columns", [20, 40, 60])
def test_a_narrow_window_loses_columns_and_never_breaks_a_row(terminal, columns):
    lines = terminal("interfaces m --top 7", columns=columns).end().lines
    heading = next(row for row, line in enumerate(lines) if line.startswith("protein_a"))
    assert all(re.match(r"[A-Z]+\d+\b", line) for line in lines[heading + 1 : heading + 8])
    assert ("direct" in lines[heading]) == (columns > 20)


def test_a_name_cannot_command_the_terminal(terminal, folder):
    (folder / "odd.tsv").write_text("protein_a\tprotein_b\nKIN3\tHEL23\nKIN3\t[red]\x1b[2Jx\n")
    shown = terminal("predict m odd.tsv").end()
    assert "\x1b[2J" not in shown.raw and "[red]" in shown.text


def test_an_error_is_a_message(terminal):
    shown = terminal("lookup m NOBODY").end()
    assert shown.status == 2 and shown.text.startswith("Error: ")


@pytest.mark.parametrize("where", ["here", "on a server"])
def test_long_work_shows_its_bar_and_ctrl_c_leaves_nothing_of_it(terminal, where, request):
    flags = " ".join(request.getfixturevalue("remote")) if where != "here" else ""
    shown = terminal(f"{ENDLESS} {flags}", PPI).until("━").until("0:00:01")
    shown.child.sendintr()
    assert shown.end().status == 130
    assert shown.text.removeprefix("^C").strip() == "Interrupted."
    assert not shown.screen.cursor.hidden


def test_no_color_leaves_the_bar_without_colour(terminal):
    shown = terminal(ENDLESS, PPI, NO_COLOR="1").until("0:00:01")
    assert not re.search(r"\x1b\[(\d+;)*[349][0-8][;m]", shown.raw)


def test_a_dumb_terminal_gets_a_line_for_each_stage_and_no_escapes(terminal):
    working = terminal(ENDLESS, PPI, TERM="dumb").until("...")
    table = terminal("lookup m KIN3", TERM="dumb").end()
    assert "\x1b" not in working.raw + table.raw and "protein direct" in table.text


def test_a_batch_counts_its_jobs(terminal, client, remote):
    done, running = client.submit([quick(), endless()])
    shown = terminal(f"jobs wait {done.id} {running.id} {' '.join(remote)}").until("Job 2 of 2")
    assert "50%" in shown.text
    client.cancel_job(running.id)
    assert shown.end().status == 1 and f"{running.id} cancelled" in shown.text
    assert "domain_a domain_b" in terminal(f"jobs wait {done.id} {' '.join(remote)}").end().text


def test_a_download_ends_with_its_files_and_their_sources(terminal, tmp_path):
    with running_mirror() as mirror:
        settings = {"PPI_MIRROR": mirror.url, "PPI_HOME": str(tmp_path), "no_proxy": "*"}
        shown = terminal(f"download yeast --folder {tmp_path / 'yeast'}", **settings).end()
    assert shown.status == 0 and "file database release" in shown.text, shown.text


def test_the_server_starts_and_stops(terminal, home):
    shown = terminal("serve --address 127.0.0.1:0 --no-web", PPI, PPI_HOME=str(home)).until("Token")
    shown.child.sendintr()
    assert shown.end().status == 0


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab_completes_commands_flags_choices_models_and_files(terminal, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    path = f"{Path(PPI).parent}{os.pathsep}{os.environ['PATH']}"
    shown = terminal({"bash": "--norc", "zsh": "-f"}[shell], shell, PATH=path)
    start = "autoload -U compinit; compinit -uD; " * (shell == "zsh")
    shown.child.sendline(f'{start}eval "$(_PPI_COMPLETE={shell}_source ppi)"; echo rea""dy')
    shown.until("ready")
    for typed, completed in [
        ("ppi expression cla", "ppi expression classify"),
        ("ppi lookup m --new", "--new-only"),
        ("ppi infer --method asso", "--method association"),
        ("ppi expression apply cl", "apply classifier"),
        ("ppi predict m pai", "m pairs.tsv"),
    ]:
        shown.child.send(f"\x15{typed}\t")
        shown.until(completed)


def test_redirected_help_is_whole_under_the_usual_encoding_of_windows():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    help = subprocess.check_output([PPI, "infer", "--help"], env=environment).decode()
    assert "--request-id" in help and help.encode("cp1252", "ignore").decode("cp1252") != help


def test_a_fault_of_ours_shows_its_traceback_only_on_request(folder, preloaded):
    code = (
        "import sys, ppi.cli.main as m, ppi.cli.listing as listing;"
        "listing.solvers.callback = lambda **flags: 1 / 0;"
        "sys.argv = ['ppi', 'solvers']; m.main()"
    )
    for debug in ("", "1"):
        run = subprocess.run(
            [preloaded.with_name("run-python"), code],
            env=os.environ | {"PPI_DEBUG": debug},
            capture_output=True,
            text=True,
        )
        assert run.returncode == 1 and "ZeroDivisionError" in run.stderr
        assert ("Traceback" in run.stderr) == bool(debug)
