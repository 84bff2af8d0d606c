"""Say what is missing, on a computer where PyTorch could not be installed."""

from importlib.util import find_spec

_ADVICE = (
    "This needs PyTorch and pomegranate, which are not installed here. Units 09 and 13 use them, "
    "and no other does, so you can go on with the rest.\n"
    "To get them, see “Without PyTorch” in docs/studying.md."
)


class PyTorchMissing(ModuleNotFoundError):
    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [str(self)]


def is_missing() -> bool:
    return not (find_spec("torch") and find_spec("pomegranate"))


def need_pytorch() -> None:
    """Stop here, with an explanation, unless PyTorch and pomegranate are installed."""
    if is_missing():
        raise PyTorchMissing(_ADVICE)
