"""Open the built book in Chromium: served on localhost, under a sub-path, or from disk."""

import contextlib
import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / ".tools/axe/node_modules/axe-core/axe.min.js"
# The headless shell is Chromium without its windows, which are half the cost of a short test.
# On Ubuntu `chromium` may be a snap that cannot start, so Chrome is tried before it.
BROWSERS = ("chromium-headless-shell", "google-chrome", "chromium", "chromium-browser")
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1400, "height": 900}}
SUB_PATH = "/course"
# A browser asks for an icon beside a plain text file.
EXPECTED_MISSES = ("/favicon.ico", "/no-such-page.html")


class PagesHandler(SimpleHTTPRequestHandler):
    """Serves only under its server's prefix, and answers a miss with 404.html, as GitHub does."""

    def translate_path(self, path):
        inside = path.startswith(f"{self.server.prefix}/")
        return super().translate_path(path.removeprefix(self.server.prefix) if inside else "/none")

    def send_error(self, code, *_):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(Path(self.directory, "404.html").read_bytes())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("no Chromium on PATH: apt-get install chromium-headless-shell")
    playwright = pytest.importorskip("playwright.sync_api")
    # The other workers can keep every core busy for longer than the usual 5 s.
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=path, args=[OFFLINE, "--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def axe():
    if not AXE.is_file():
        pytest.skip("no axe-core: npm install --prefix .tools/axe axe-core@4.10.3")
    return AXE


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("everywhere"):
        metafunc.parametrize("served", ["http", "sub-path", "file"])


@pytest.fixture
def served():
    """How the book is opened. A test marked `everywhere` runs once for each way."""
    return "http"


@pytest.fixture(scope="session")
def serve():
    """Gives the address at which a folder is then served."""

    @functools.cache
    def start(folder, how):
        if how == "file":
            return folder.as_uri()
        handler = functools.partial(PagesHandler, directory=str(folder))
        server = servers.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        server.prefix = SUB_PATH if how == "sub-path" else ""
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}{server.prefix}"

    with contextlib.ExitStack() as servers:
        yield start


@pytest.fixture
def origin(browser, serve, site, served):
    return serve(site, served)


@pytest.fixture
def visit(browser, origin):
    """Opens a page. The test fails on any console error, failed load or outside request."""
    contexts, complaints = [], []

    def watch(request):
        if not request.url.startswith((f"{origin}/", "data:", "blob:")):
            complaints.append(f"outside request: {request.url}")

    def log(message):
        if message.type == "error" and not message.location["url"].endswith(EXPECTED_MISSES):
            complaints.append(f"console: {message.text} at {message.location['url']}")

    def open_page(path, phone=False, scheme="light"):
        context = browser.new_context(
            base_url=f"{origin}/", color_scheme=scheme, **(PHONE if phone else DESKTOP)
        )
        contexts.append(context)
        context.on("request", watch)
        page = context.new_page()
        page.on("console", log)
        page.on("pageerror", lambda error: complaints.append(f"{page.url}: {error}"))
        page.goto(origin + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not complaints
