"""What a diagnosis consists of."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Cause:
    """One mistake, and why we think so."""

    name: str  # short, and the same for everyone who makes it, so that a class can be counted
    advice: str
    line: str = ""  # of the student's own
    section: str = ""  # of the lesson; empty for a slip in Python, which no lesson treats
    mend: str = ""  # a change that was tried and found to help. It is kept for `hint`.


@dataclass(frozen=True)
class Diagnosis:
    example: int  # the number of the smallest case that shows the fault
    causes: list[Cause] = field(default_factory=list)  # two at most
    remarks: list[str] = field(default_factory=list)  # facts that may help, and claim no cause
    other_mend: str = ""  # one that works, but that doesn't show what the mistake was

    @property
    def section(self) -> str:
        return next((cause.section for cause in self.causes if cause.section), "")

    @property
    def mends(self) -> list[str]:
        return list(filter(None, [*(cause.mend for cause in self.causes), self.other_mend]))

    def without_mends(self) -> "Diagnosis":
        return Diagnosis(self.example, [replace(c, mend="") for c in self.causes], self.remarks)
