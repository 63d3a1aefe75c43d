"""Commands that build the site and try its notebooks."""

import gc
import os
import shutil
import sys
from pathlib import Path

import click

from cudabook.cli.common import PATHS, current_book, progress
from cudabook.errors import CudabookError


def _jupyter_book(root: Path, output: Path, *arguments: str) -> None:
    """Builds into `output`/_build."""
    from importlib.util import find_spec

    from cudabook.site.background import begin

    if find_spec("jupyter_book") is None:
        raise CudabookError(
            "Building needs Jupyter Book: pip install 'jupyter-book>=1.0.4,<2' wheel"
        )
    # A build keeps most of what it allocates, so frequent garbage collection only slows it.
    gc.set_threshold(1_000_000)
    # JupyterLab installs this, and jsonschema then spends seconds loading it. No build needs it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    begin(root.resolve(), (output / "_build").resolve(), os.environ.get("CUDABOOK_PREVIEW"))
    from jupyter_book.cli.main import build

    try:
        build.main([str(root), "--path-output", str(output), *arguments], standalone_mode=False)
    except RuntimeError as error:
        # Jupyter Book has printed the cause itself, if there is one.
        failed = "The build failed; the messages above say why."
        raise CudabookError(failed if error.__cause__ else str(error)) from None
    gc.freeze()


@click.command()
@click.option("--publish", is_flag=True, help="Refuse unsigned pages, stale runs, false claims.")
@click.option(
    "--edition",
    type=click.Choice(["full", "student"]),
    default="full",
    help="The student edition leaves out every solution.",
)
def build(publish: bool, edition: str = "full") -> None:
    """Build the site into _build/html, with warnings as errors."""
    root = Path.cwd()
    if not (root / "_config.yml").is_file():
        current_book()
    if publish:
        from cudabook.book.problem import raise_if_any
        from cudabook.checks import publishing_problems

        raise_if_any(publishing_problems(current_book()), "Not published")
    os.environ["CUDABOOK_EDITION"] = edition
    if not publish and edition == "full":
        _jupyter_book(root, root, "-W", "--keep-going")
        return

    # The site takes the earlier one's place only once it is whole, and keeps nothing of it.
    staging, site = root / "_build/publishing", root / "_build/html"
    shutil.rmtree(staging, ignore_errors=True)
    try:
        _jupyter_book(root, staging, "-W", "--keep-going")
        for stale in (site, root / "_build/.doctrees", root / "_build/jupyter_execute"):
            shutil.rmtree(stale, ignore_errors=True)
        (root / "_build/executed/notebooks.json").unlink(missing_ok=True)
        (staging / "_build/html").rename(site)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    made = "book" if edition == "full" else f"{edition} edition"
    click.echo(f"The {'published ' * publish}{made} is in _build/html.")


@click.command()
@click.argument("page", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def preview(page: Path) -> None:
    """Build one page alone, whatever state the others are in. Missing runs are marked."""
    import yaml

    book = current_book(drafts=True)
    names = [n for n, known in book.pages.items() if book.root / known.file == page.resolve()]
    if not names:
        why = (str(p) for p in book.unreadable if book.root / p.file == page.resolve())
        raise CudabookError(next(why, f"{page} is not a page under book/."))
    output = book.root / "_build/preview" / names[0].removeprefix("book/").replace("/", "-")
    output.mkdir(parents=True, exist_ok=True)
    (output / "_toc.yml").write_text(yaml.safe_dump({"format": "jb-book", "root": names[0]}))
    os.environ["CUDABOOK_PREVIEW"] = names[0]
    _jupyter_book(book.root, output, "-q", "--toc", str(output / "_toc.yml"))
    click.echo(output / "_build/html" / f"{names[0]}.html")


@click.command()
@PATHS
@click.option("--jobs", default=1, type=click.IntRange(1), help="Above 1, timings are disturbed.")
def notebooks(paths: tuple[Path, ...], jobs: int) -> None:
    """Run exported notebooks top to bottom, each in an empty folder: PATHS, or all of them."""
    from cudabook.book.problem import raise_if_any
    from cudabook.export.trial import try_notebooks

    problems = try_notebooks(paths or [Path("_build/html/notebooks")], jobs, progress)
    raise_if_any(problems, "Notebooks failed")
    click.echo("Every notebook ran to its end.")


COMMANDS = [build, notebooks, preview]
