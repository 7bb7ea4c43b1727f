"""An invented fortnight of work on an invented web shop, written as Claude Code transcripts."""

import json
import time
from pathlib import Path
from typing import Any

from zouroboros.core.clock import DAY, iso

PROJECT = "/invented/shop"

# The request, the file, the conclusion, the commit's subject, and which slips the agent makes.
SESSIONS = (
    ("Totals in cart.py are a cent off when tax applies", "cart.py", "round_total in cart.py rounded each line. It now rounds once.", "Round tax once per order", "name"),
    ("Customers can use a coupon twice, see coupons.py", "coupons.py", "redeem_coupon in coupons.py now locks the row first.", "Stop double redemption of a coupon", "variable"),
    ("Receipts from mailer.py garble accented names", "mailer.py", "send_receipt in mailer.py now encodes its headers.", "Encode names in receipt headers", ""),
    ("The product list is slow with a big catalogue", "catalogue.py", "list_products in catalogue.py ran a query for each row.", "Speed up the product list", "name flag"),
    ("A coupon should never push the total below zero", "cart.py", "round_total now stops at zero after redeem_coupon.", "Clamp discounted totals at zero", "variable"),
    ("Retry send_receipt when the mail server is down", "mailer.py", "Receipts wait in an outbox, and mailer.py retries them.", "Queue outgoing email", "unfinished"),
    ("Hide sold-out items from the front page", "catalogue.py", "list_products now skips items that have no stock.", "Hide sold-out items", "name"),
    ("People abroad are quoted the domestic postage", "shipping.py", "quote_rate in shipping.py ignored the country.", "Charge international delivery correctly", "flag"),
    ("Orders over fifty euros should ship for free", "shipping.py", "quote_rate now takes the figure from round_total.", "Add a free shipping threshold", "variable"),
    ("Expired codes are still accepted at checkout", "coupons.py", "coupons.py compared dates in local time. It now uses UTC.", "Reject expired coupon codes", ""),
    ("Refunds should put the goods back on the shelf", "refunds.py", "issue_refund in refunds.py now restores the quantity.", "Restock inventory after returns", "name"),
    ("Send a note to the buyer after issue_refund", "refunds.py", "refunds.py now calls send_receipt with the amount.", "Email the buyer about refunds", ""),
)  # fmt: skip


def write_history(folder: Path) -> Path:
    folder.mkdir()
    for number, (request, file, conclusion, subject, slips) in enumerate(SESSIONS):
        session = _Session(f"invented-{number}", time.time() - (len(SESSIONS) - number) * DAY)
        session.say("user", request)
        session.call("Skill", "Launching skill: fix-bug", skill="fix-bug")
        if "name" in slips:
            session.call("Read", "File does not exist.", True, file_path=f"{PROJECT}/config.yml")
            session.call("Read", "currency: EUR", file_path=f"{PROJECT}/config.yaml")
        session.call("Edit", "Done.", file_path=f"{PROJECT}/{file}")
        if "variable" in slips:
            session.call("Bash", "Exit code 1\nKeyError: 'DATABASE_URL'", True, command="make migrate")
            session.call("Bash", "Up to date.", command="DATABASE_URL=sqlite:///dev.db make migrate")
        if "flag" in slips:
            session.call("Bash", "Exit code 129\nerror: unknown option `stats'", True, command="git diff --stats")
            session.call("Bash", "1 file changed", command="git diff --stat")
        session.call("Bash", "1 file reformatted", command="ruff format .")
        tests = (
            "FAILED tests/test_mailer.py::test_retry\n1 failed in 0.31s"
            if "unfinished" in slips
            else "24 passed in 0.42s"
        )
        session.call("Bash", tests, command="pytest | tail -5")
        session.say("assistant", [{"type": "text", "text": conclusion}])
        session.say("user", "yes, go on")
        session.call(
            "Bash", f"[main 1a2b3c{number:x}] {subject}\n 1 file changed", command=f"git commit -am '{subject}'"
        )
        (folder / f"{session.id}.jsonl").write_text("".join(session.lines))
    return folder


class _Session:
    def __init__(self, id: str, start: float) -> None:
        self.id, self.start = id, start
        self.lines: list[str] = []

    def say(self, role: str, content: Any) -> None:
        place = {"sessionId": self.id, "uuid": f"{self.id}-{len(self.lines)}", "cwd": PROJECT}
        said = {"type": role, "timestamp": iso(self.start + 20 * len(self.lines)), "message": {"content": content}}
        self.lines.append(json.dumps(place | said) + "\n")

    def call(self, tool: str, output: str, failed: bool = False, **arguments: str) -> None:
        id = f"{self.id}-call-{len(self.lines)}"
        self.say("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": arguments}])
        self.say("user", [{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}])
