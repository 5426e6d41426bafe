"""The command that verifies a pack and lists its doubtful pages."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from paragraph_py.cli.find import page_words
from paragraph_py.cli.output import counted, say

if TYPE_CHECKING:
    from paragraph_py.indexing.checking.report import Finding, Report
    from paragraph_py.pack.store import Store


def _verdict(report: Report) -> str:
    checked = f"Checked {counted(report.pages, 'page')}"
    if not (report.weak or report.look_alikes):
        return f"{checked}: none is weak, and none looks like another."
    return (
        f"{checked}: {len(report.weak):,} weak, {counted(len(report.look_alikes), 'look-alike')}."
    )


def summary(store: Store) -> str:
    """Check a pack, and give the outcome in one line."""
    from paragraph_py.indexing.checking.report import check_pages

    report = check_pages(store)
    more = " `paragraph check` says which, and why." if report.weak or report.look_alikes else ""
    return _verdict(report) + more


def _as_json(finding: Finding) -> dict[str, object]:
    like = [
        asdict(other.name) | {"share": round(other.share, 3), "identical": other.identical}
        for other in finding.like
    ]
    said = {"problem": finding.problem, "reason": finding.reason, "remedy": finding.remedy}
    return asdict(finding.name) | said | ({"like": like} if like else {})


def _print(report: Report) -> None:
    from paragraph_py.indexing.checking.report import REMEDIES

    found = report.weak + report.look_alikes + report.no_text
    for problem, remedy in REMEDIES.items():
        findings = [each for each in found if each.problem == problem]
        for finding in findings:
            say(f"{page_words(finding.name)}: {finding.reason}")
            for other in finding.like:
                how = "the same as" if other.identical else f"{other.share:.0%} like"
                say(f"    {how} {page_words(other.name)}")
        if findings:
            say(f"What to do: {remedy}")
            say("")


def _check(args: argparse.Namespace) -> int:
    from paragraph_py.indexing.checking.report import check_pages, verify_pack
    from paragraph_py.pack.store import Store

    verify_pack(store := Store.open(args.pack))
    report = check_pages(store)
    if args.json:
        lists = {"weak": report.weak, "look_alikes": report.look_alikes, "no_text": report.no_text}
        found = {name: [*map(_as_json, findings)] for name, findings in lists.items()}
        print(json.dumps({"pages": report.pages} | found))
    else:
        _print(report)
        say(f"{args.pack}: the file is whole. {_verdict(report)}")
    return 0


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    """Add `check`."""
    check = commands.add_parser("check", help="verify a pack; list weak and look-alike pages")
    check.add_argument("pack", metavar="PACK")
    check.add_argument("--json", action="store_true", help="print one JSON object")
    check.set_defaults(run=_check)
