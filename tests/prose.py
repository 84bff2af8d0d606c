"""Finds numbers in a notebook's prose that its cells don't bear out.

A number is borne out if an output or a literal in a nearby code cell rounds to it, or if it was
borne out earlier in the notebook. A cell that states facts from elsewhere, or does arithmetic by
hand, declares them: `<!-- given: 1912; 0.181; 19 = 11 + 8; 7.8% = 25/322 -->`.
"""

import ast
import re

NUMBER = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(\\?%)?(?!\w|\.\d)")
ANY_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?")
GIVEN = re.compile(r"<!-- given:(.*?)-->", re.S)
NOT_CLAIMS = re.compile(
    r"<!--.*?-->|\[[^\]]*\]\([^)]*\)|```.*?```|\b[Uu]nits? \d\d(?: (?:and|to) \d\d)?"
    r"|^# .*?$|\d+(?:–| to )?\d* minutes|\b\d+ points|^\s*\d+\. ",
    re.S | re.M,
)
BEFORE, AFTER = 3, 2  # code cells on either side


def claims(text):
    for match in NUMBER.finditer(NOT_CLAIMS.sub(" ", text.replace("{,}", ","))):
        whole, decimals, percent = (part or "" for part in match.groups())
        if decimals or percent or int(whole.replace(",", "")) > 10:
            yield whole.replace(",", "") + decimals + percent.lstrip("\\")


def rounds_to(value, claim):
    digits = claim.rstrip("%")
    half = 0.5000001 * 10.0 ** -len(digits.partition(".")[2])
    values = (value, 100 * value) if claim.endswith("%") else (value,)
    return any(abs(v - float(digits)) <= half for v in values)


def strings_shown(source):
    """Alt text that was typed, not computed."""
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call):
            alts = [k.value for k in call.keywords if k.arg == "alt"]
            alts += call.args[:1] if getattr(call.func, "id", "") == "show" else []
            yield from (alt.value for alt in alts if isinstance(alt, ast.Constant))


def evidence(cell):
    text = "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)
    for typed in strings_shown(cell.source):
        text = text.replace(typed, "")
    text += "\n" + re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    constants = [n.value for n in ast.walk(ast.parse(cell.source)) if isinstance(n, ast.Constant)]
    literals = [float(c) for c in constants if isinstance(c, int | float)]
    return [float(n) for n in ANY_NUMBER.findall(text)] + literals


def declared(text):
    for entry in ";".join(GIVEN.findall(text)).split(";"):
        claim, _, arithmetic = (part.strip() for part in entry.partition("="))
        claim = claim.replace(",", "")
        if not arithmetic or rounds_to(eval(arithmetic, vars(__import__("math"))), claim):
            yield claim


def unsupported(nb):
    found = [evidence(cell) for cell in nb.cells if cell.cell_type == "code"]
    known, passed, problems = {"100%", "0%", "100"}, 0, []
    for cell in nb.cells:
        is_code = cell.cell_type == "code"
        passed += is_code
        text = " ".join(strings_shown(cell.source)) if is_code else cell.source
        near = [n for numbers in found[max(0, passed - BEFORE) : passed + AFTER] for n in numbers]
        known.update(declared(text))
        for claim in claims(text):
            if claim in known or any(rounds_to(value, claim) for value in near):
                known.add(claim)
            else:
                problems.append(f"{claim} in cell {cell.id}")
    return problems
