"""Show a student a message: as HTML in a notebook, and as text anywhere else."""

from typing import Any

from IPython.display import display

from ..checking.messages import Message


def say(headline: str) -> None:
    tell(Message("note", headline))


def tell(message: Message, metadata: dict[str, Any] | None = None) -> None:
    """`metadata` is saved with the output, and not shown."""
    display(_Displayed(message), metadata=metadata)


class _Displayed:
    def __init__(self, message: Message) -> None:
        self.message = message

    def __repr__(self) -> str:
        return str(self.message)

    def _repr_html_(self) -> str:
        return self.message.html()
