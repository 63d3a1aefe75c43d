"""Connect the book to Sphinx's events."""

import contextlib
import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from cudabook import __version__
from cudabook.book.drafts import draft_files
from cudabook.book.edition import for_students
from cudabook.errors import CudabookError
from cudabook.export.address import HOW_TO_SET
from cudabook.site import crawlers, search, sidebar, theme, wording
from cudabook.site.background import Pages, Preparation, begin
from cudabook.site.buttons import notebook_buttons
from cudabook.site.facts import Facts

_log = logging.getLogger(__name__)
_COLUMNS = re.compile(r"\||-----|^[^=\n].*\S {3,}\S", re.M)
_NO_LATEX = (
    "Cannot build LaTeX: the book's plots and diagrams are inline SVG, and it would drop them all. "
    "For a PDF, build the site with `cudabook build` and print its pages from a browser."
)


@contextlib.contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except CudabookError as error:
        raise SystemExit(str(error)) from None


def _configure(app: Sphinx, config: Config) -> None:
    """Pages reach myst-nb as notebooks that already hold their outputs."""
    config.nb_custom_formats = {".md": "myst_nb.core.read.standard_nb_read"}
    config.nb_execution_mode = "off"
    config.myst_linkify_fuzzy_links = False
    config.myst_dmath_allow_digits = False
    if only := os.environ.get("CUDABOOK_PREVIEW"):
        config.include_patterns = [f"{glob.escape(only)}.md"]
        config.suppress_warnings.append("myst.xref_missing")
    else:
        drafts = sorted(map(glob.escape, draft_files(Path(app.srcdir))))
        config.exclude_patterns = [*config.exclude_patterns, *drafts]


class _Build:
    preparation: Preparation
    pages: Pages

    def start(self, app: Sphinx) -> None:
        if app.builder.format == "latex":
            raise SystemExit(_NO_LATEX)
        root, site = Path(app.srcdir).resolve(), Path(app.outdir).resolve()
        self.preparation = begin(root, site.parent, os.environ.get("CUDABOOK_PREVIEW"))
        with _without_traceback():
            self.pages = self.preparation.pages(site if app.builder.format == "html" else None)
        if self.pages.address.site is None and not for_students():
            _log.info(HOW_TO_SET)
        crawlers.configure(app.config, self.pages.address.site)

    def outdated(self, app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
        """A page is read again when anything it shows has changed, in whatever file."""
        # Every page shows the contents, and sphinx-external-toc does not notice a new title there.
        site_map = getattr(app.config, "external_site_map", None)
        contents = site_map and site_map.as_json()
        now = {name: (stamp, contents) for name, stamp in self.pages.stamps.items()}
        before = getattr(env, "cudabook_pages", {})
        env.cudabook_pages = now  # type: ignore[attr-defined]
        return [name for name in now if before.get(name) != now[name] and name in env.found_docs]

    def read(self, app: Sphinx, name: str, source: list[str]) -> None:
        if name in self.pages.sources:
            source[0] = self.pages.sources[name]

    def buttons(self, app: Sphinx, name: str, _: str, context: dict[str, Any], __: object) -> None:
        theirs = [
            button
            for button in context.get("header_buttons", [])
            if button.get("label") not in ("launch-buttons", "download-buttons")
        ]
        ours = notebook_buttons(name, self.pages.address) if name in self.pages.with_code else []
        context["header_buttons"] = ours + theirs

    def describe(self, app: Sphinx, name: str, _: str, context: dict[str, Any], __: object) -> None:
        crawlers.describe(app, name, self.pages.facts.get(name, Facts()), context)

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error is None:
            if app.builder.name in ("html", "dirhtml"):
                search.write_pages(app, self.pages.facts)
                crawlers.write_sitemap(app, self.pages.facts)
            with _without_traceback():
                self.preparation.finish()


def _colour_cuda(app: Sphinx, doctree: nodes.document) -> None:
    for block in doctree.findall(nodes.literal_block):
        if block.astext().startswith("%%cuda"):
            block["language"] = "cuda"
        if block.get("language") == "cuda":
            block["force"] = True  # A program that is broken on purpose still gets its colours.


def _wrap_messages(app: Sphinx, doctree: nodes.document) -> None:
    """Output that is laid out in columns scrolls sideways instead."""
    for block in doctree.findall(nodes.literal_block):
        if "output" in block["classes"] and not _COLUMNS.search(block.astext()):
            block["classes"].append("cb-wrap")


def register(app: Sphinx) -> dict[str, Any]:
    build = _Build()
    app.setup_extension("myst_nb")
    theme.connect(app)
    sidebar.connect(app)
    crawlers.connect(app)
    app.connect("config-inited", _configure, priority=100)
    app.connect("builder-inited", build.start)
    app.connect("env-get-outdated", build.outdated)
    app.connect("source-read", build.read)
    app.connect("doctree-read", _colour_cuda)
    app.connect("doctree-read", _wrap_messages)
    app.connect("doctree-read", wording.remember)
    app.connect("doctree-read", search.skip_sphinx_index)
    app.connect("html-page-context", build.describe, priority=400)
    app.connect("html-page-context", build.buttons, priority=900)
    app.connect("build-finished", build.finish)
    return {
        "version": __version__,
        "env_version": 1,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
