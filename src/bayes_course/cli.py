"""The `bayes-course` command. Each command imports what it needs, so that `--help` is instant."""

import click

from . import course


@click.group()
def main() -> None:
    """Study, hand out and grade the course on conditional probability and Naive Bayes."""


@main.command()
@click.argument("units", nargs=-1)
def build(units: tuple[str, ...]) -> None:
    """Make exercises/ from solutions/, proving every exercise on the way."""
    from .publishing import build
    from .publishing.units import Unit

    root = course.root()
    for name in course.choose(root / "solutions", units):
        unit = Unit(root / "solutions", name)
        build.install(build.generate(unit), root / "exercises", name)
        click.echo(f"{name}: {len(unit.exercises)} exercises proved")
